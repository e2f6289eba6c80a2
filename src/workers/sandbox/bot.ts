import { printableLog } from '../../lib/printable.js';
import { watched as underWatchdog } from '../guards.js';
import { realNowMs } from '../purity.js';
import { Engine, type Turn } from './engine.js';
import { type Fault, faultOf } from './faults.js';
import { newInstance } from './instance.js';
import { MAX_MOVE_BYTES, MAX_OUTPUT_BYTES, MAX_SOURCE_BYTES, WALL_LIMIT_MS } from './limits.js';

/** For this long `watched` begins new steps under one watchdog. */
const SLICE_MS = 50;
const MAX_IDLE_ENGINES = 8;

export type Answer = { readonly move: unknown } | Fault;

/** A stranger's code, for one battle. */
export interface Bot {
  /** A fault is final, and every later move gives it again. To try once more, start the bot anew. */
  move(turn: Turn): Answer;
  /** What it has printed so far in this battle: the first 4 KiB, with control characters spelt out. */
  readonly output: string;
  /** Gives its instance back for reuse. */
  close(): void;
}

/** The watchdog has struck: in a move of `bot`, or in the caller's own code if that is undefined. */
export type Strike = (Fault & { readonly bot: Bot }) | { readonly bot: undefined };

const idle: Engine[] = [];
let isWatched = false;
let running: SandboxedBot | undefined;

/**
 * Runs the module's top level, under one move's fuel. `Math.random` and `roll` follow from `dice`, which the
 * bot cannot read.
 *
 * @example
 * const bot = await startBot('export default ({ moves }) => moves[0]', seed);
 * if ('fault' in bot) return bot;
 * bot.move({ view: '{}', moves: '[3,4]', seat: 0 }); // { move: 3 }
 * bot.close();
 */
export async function startBot(
  source: string,
  dice: string,
): Promise<Bot | (Fault & { readonly output: string })> {
  if (Buffer.byteLength(source) > MAX_SOURCE_BYTES) return { ...faultOf('largeSource'), output: '' };
  const bot = new SandboxedBot(idle.pop() ?? new Engine(await newInstance()));
  // The engine knows a shebang line only at the very start.
  const loaded = bot.run((engine) => engine.load(source.replace(/^\uFEFF/, '').toWellFormed(), dice));
  if (typeof loaded === 'string') return bot;
  bot.close();
  return { ...loaded, output: bot.output };
}

/**
 * Calls `step` again and again, for as long as it returns true. A move on its own starts a watchdog, which
 * is a thread; here many moves share one. A step should make one move, since it is the step that is sure of
 * its second.
 *
 * A strike ends the step where it stands, with no `catch` or `finally`, so that `move` never returns. Close
 * the bots outside. What the step throws is passed on. Do not call this under another watchdog.
 *
 * @example
 * const strike = watched(() => {
 *   const answer = bots[battle.seat].move(battle.turn);
 *   return battle.take(answer) === 'goes on';
 * });
 * if (strike?.bot) battle.forfeit(bots.indexOf(strike.bot), strike.fault);
 */
export function watched(step: () => boolean): Strike | undefined {
  let goesOn = true;
  let failure: { error: unknown } | undefined;
  function slice(): void {
    const endMs = realNowMs() + SLICE_MS;
    try {
      do goesOn = step();
      while (goesOn && realNowMs() < endMs);
    } catch (error) {
      failure = { error };
    }
  }
  while (goesOn) {
    isWatched = true;
    const ending = underWatchdog(SLICE_MS + WALL_LIMIT_MS, slice);
    const bot = running;
    isWatched = false;
    running = undefined;
    if (failure) throw failure.error;
    if (ending !== 'done' && goesOn) return bot ? { ...bot.strike(), bot } : { bot };
  }
  return undefined;
}

class SandboxedBot implements Bot {
  #engine: Engine | undefined;
  #fault: Fault | undefined;
  #printedInAll = '';

  constructor(engine: Engine) {
    this.#engine = engine;
  }

  get output(): string {
    const text = printableLog((this.#engine?.printed ?? this.#printedInAll).toWellFormed());
    return text.slice(0, new TextEncoder().encodeInto(text, new Uint8Array(MAX_OUTPUT_BYTES)).read);
  }

  move(turn: Turn): Answer {
    const move = this.run((engine) => {
      const text = engine.play(turn);
      return typeof text === 'string' && Buffer.byteLength(text) > MAX_MOVE_BYTES
        ? faultOf('largeMove')
        : text;
    });
    return typeof move === 'string' ? { move: JSON.parse(move) } : move;
  }

  close(): void {
    const engine = this.#engine;
    if (!engine) return;
    this.#engine = undefined;
    this.#printedInAll = engine.printed;
    if (idle.length < MAX_IDLE_ENGINES && engine.reset()) idle.push(engine);
  }

  run(work: (engine: Engine) => string | Fault): string | Fault {
    const engine = this.#engine;
    if (!engine) throw new Error('The bot is closed.');
    if (this.#fault) return this.#fault;
    let outcome: string | Fault | undefined;
    const step = () => {
      running = this;
      outcome = work(engine);
      running = undefined;
      return false;
    };
    if (isWatched) step();
    else if (watched(step)) outcome = undefined;
    outcome ??= this.strike();
    if (typeof outcome !== 'string') this.#fault = outcome;
    return outcome;
  }

  /** A bot that had passed another limit by then gets no second try for being slow as well. */
  strike(): Fault {
    this.#fault = faultOf(this.#engine?.passedLimit ?? 'time');
    return this.#fault;
  }
}
