import { asLine } from '../guards.js';
import { MAX_MEMORY_BYTES, MAX_MOVE_BYTES, MAX_SOURCE_BYTES, WALL_LIMIT_MS } from './limits.js';

/** The bot's name in the engine's stack traces. */
export const FILE_NAME = 'bot.js';
const FRAME = /[ (]bot\.js:(\d{1,6})\b/;
const HOW_TO_EXPORT = 'write "export default function move({ view, moves }) { ... }"';

const FAULTS = {
  largeSource: `The bot's source is over ${MAX_SOURCE_BYTES / 1024} KiB`,
  noExport: `The bot has no function as its default export: ${HOW_TO_EXPORT}`,
  commonJs: `A bot is an ES module: in place of module.exports, ${HOW_TO_EXPORT}`,
  imports: `A bot cannot import or require anything: put all its code in one file, and ${HOW_TO_EXPORT}`,
  clock: 'A bot has no clock or timer: ask fuel() how much of the move is left',
  awaits: 'The bot awaits at its top level, but no promise runs in a bot',
  promise: 'The bot returned a promise, but no promise runs in a bot: return the move itself, without async',
  noMove: 'The bot returned undefined in place of a move',
  notJson:
    "The bot's move is not JSON: it is or holds NaN, Infinity, a function, a symbol, a BigInt or itself",
  largeMove: `The bot's move is over ${MAX_MOVE_BYTES / 1024} KiB of JSON`,
  fuel: 'The bot ran out of fuel',
  memory: `The bot ran out of its ${MAX_MEMORY_BYTES / 1024 / 1024} MiB of memory`,
  stack: 'The bot recursed or nested too deeply',
  time: `The bot took over ${WALL_LIMIT_MS / 1000} s, in built-in functions or other work that uses little fuel`,
  crash: 'The bot crashed the JavaScript engine',
  threw: 'The bot threw a value that cannot be shown',
};
export type FaultName = keyof typeof FAULTS;

/** The engine's errors that we can explain better than it does. */
const KNOWN_ERRORS: [RegExp, FaultName][] = [
  [/^InternalError: out of memory/, 'memory'],
  [/^(Internal|Syntax)Error: stack overflow/, 'stack'],
  [/^ReferenceError: '(module|exports)' is not defined/, 'commonJs'],
  [/^ReferenceError: ('require' is not defined|could not load module)/, 'imports'],
  [/^ReferenceError: '(Date|performance|setTimeout|setInterval)' is not defined/, 'clock'],
];

export interface Fault {
  /** One sentence for the bot's author. It may quote the bot, so nobody else should see it. */
  readonly fault: string;
  /** Only the limit on time sets this. It is the one fault that a busy machine can cause. */
  readonly timedOut: boolean;
}

/** What a bot threw, as it describes it. */
export interface Thrown {
  readonly message: string;
  readonly stack: string;
}

export function faultOf(name: FaultName, thrown?: Thrown): Fault {
  // An interrupt knows only the line of the function's last call, or of its start.
  const place = name === 'fuel' ? 'near line' : 'line';
  return { fault: sentence(FAULTS[name], thrown, place), timedOut: name === 'time' };
}

export function nameOf({ message }: Thrown): FaultName | undefined {
  return KNOWN_ERRORS.find(([pattern]) => pattern.test(message))?.[1];
}

export function faultFrom(thrown: Thrown): Fault {
  const name = nameOf(thrown);
  if (name) return faultOf(name, thrown);
  return { fault: sentence(`The bot failed with ${asLine(thrown.message)}`, thrown), timedOut: false };
}

function sentence(text: string, thrown?: Thrown, place = 'line'): string {
  const line = FRAME.exec(thrown?.stack ?? '')?.[1];
  return line ? `${text} (${place} ${line}).` : `${text}.`;
}
