import { MAX_MOVE_BYTES } from '../games/moves/checked.js';
import { asLine } from '../lib/printable.js';
import { KIB, MAX_MEMO_BYTES, MAX_MEMORY_BYTES, MIB } from './limits.js';

const PRINT_ELSEWHERE =
  'Standard output is for the move and the memo, so print everything else to standard error.';
export const NOTHING_OUTSIDE = 'A bot has no files, network, threads or processes.';

/** What went wrong, and what its author can do about it. `*` stands for a fault's detail. */
const FAULTS = {
  time: ['The bot ran out of time', 'Have it stop thinking when its clock runs low.'],
  memory: [
    `The bot ran out of its ${MAX_MEMORY_BYTES / MIB} MiB of memory`,
    'Have it keep less, for example in a table of a fixed size.',
  ],
  stack: ['The bot recursed or nested too deeply', 'Check that its recursion comes to an end.'],
  outside: ['The bot tried to reach outside its sandbox, through *', NOTHING_OUTSIDE],
  crash: ['The bot crashed with *', ''],
  threw: ['The bot failed with *', ''],
  exit: ['The bot exited with the status *', 'It should give its move, and end normally.'],
  unfit: ['The module *', ''],
  noFunction: ['The bot has no function to call for its moves', 'Write "*".'],
  unsettled: ['The bot waits for a promise that nothing will ever settle', ''],
  noMove: [
    'The bot returned * in place of a move',
    'Check that every path through its function returns one.',
  ],
  notJson: [
    "The bot's move is not JSON: *",
    'A move can only hold finite numbers, texts, lists and plain objects.',
  ],
  largeMove: [`The bot's move is over ${MAX_MOVE_BYTES / KIB} KiB of JSON`, ''],
  printedNoMove: ['The bot printed * in place of one line of JSON', PRINT_ELSEWHERE],
  printedTooMuch: [
    `The bot printed more than a move and a memo of ${MAX_MEMO_BYTES / KIB} KiB`,
    PRINT_ELSEWHERE,
  ],
} as const;

export type FaultName = keyof typeof FAULTS;
export const isFaultName = (name: string): name is FaultName => Object.hasOwn(FAULTS, name);

/** Ends a bot's battle. Its message may quote the bot, so only the bot's owner should see it. */
export class Fault extends Error {
  constructor(
    readonly kind: FaultName,
    readonly detail = '',
    /** Such as `line 12`. */
    readonly place = '',
    advice: string = FAULTS[kind][1],
  ) {
    const what = FAULTS[kind][0].replace('*', () => asLine(detail).replace(/\.$/, ''));
    super(`${what}${place && ` (${asLine(place)})`}. ${advice.replace('*', () => asLine(detail))}`.trim());
  }
}

/** A program may end in this way, as well as by returning from its main function. */
export const isCleanExit = (error: unknown) =>
  error instanceof Fault && error.kind === 'exit' && error.detail === '0';
