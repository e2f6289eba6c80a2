import { createHash } from 'node:crypto';
import type { QuickJSContext, QuickJSHandle } from 'quickjs-emscripten-core';
import { type Fault, type FaultName, FILE_NAME, faultFrom, faultOf, nameOf, type Thrown } from './faults.js';
import type { Instance } from './instance.js';
import { TICKS_A_MOVE } from './limits.js';
import type { Memory } from './memory.js';
import { FAULT_MARK, PRELUDE } from './prelude.js';

type Result = ReturnType<QuickJSContext['evalCode']>;

export interface Turn {
  /** JSON. */
  readonly view: string;
  /** JSON, and `null` if the game lists no moves. */
  readonly moves: string;
  readonly seat: 0 | 1;
}

/**
 * Runs one bot at a time under fuel, and can be reset for the next. It knows nothing of time.
 *
 * Only the handles of a move are disposed of. Those of the constructor are part of the saved memory, and
 * all others go with the reset.
 */
export class Engine {
  /** All that the bot has printed, of which the prelude lets only so much through. */
  printed = '';
  readonly #context: QuickJSContext;
  readonly #memory: Memory;
  readonly #prelude: Record<'seed' | 'adopt' | 'play' | 'describe', QuickJSHandle>;
  readonly #gauge: QuickJSHandle;
  #ticksLeft = 0;
  #wasInterrupted = false;
  /** Stays set if a run is cut short, which leaves state outside the memory, such as the stack pointer. */
  #isMidRun = false;

  constructor({ context, memory, onTick }: Instance) {
    this.#context = context;
    this.#memory = memory;
    this.#gauge = context.newObject();
    const print = context.newFunction('print', (quoted) => {
      this.printed += JSON.parse(context.getString(quoted));
    });
    const setUp = context.evalCode(PRELUDE, 'prelude', { type: 'global' }).unwrap();
    const prelude = context.callFunction(setUp, context.undefined, print, this.#gauge).unwrap();
    const get = (name: string) => context.getProp(prelude, name);
    this.#prelude = { seed: get('seed'), adopt: get('adopt'), play: get('play'), describe: get('describe') };
    onTick(() => this.#tick());
    memory.save();
  }

  /** The limit that the bot has passed, whatever it did about the error. */
  get passedLimit(): 'memory' | 'fuel' | undefined {
    if (this.#memory.isExhausted) return 'memory';
    return this.#ticksLeft < 0 ? 'fuel' : undefined;
  }

  /** Runs the module's top level. Gives an empty text if all is well. */
  load(source: string, dice: string): string | Fault {
    const context = this.#context;
    // A bot that works out its generator's state from its rolls finds only a hash.
    const hash = createHash('sha256').update(dice).digest();
    const words = [0, 4, 8, 12].map((offset) => hash.readInt32LE(offset));
    return this.#run(() => {
      this.#call('seed', context.newString(JSON.stringify(words)));
      const exports = context.evalCode(source, FILE_NAME, { type: 'module' });
      if (exports.error) return this.#read(exports);
      if (context.getPromiseState(exports.value).type === 'pending') return faultOf('awaits');
      return this.#read(this.#call('adopt', exports.value));
    });
  }

  /** Gives the move as JSON. */
  play({ view, moves, seat }: Turn): string | Fault {
    const context = this.#context;
    return this.#run(() =>
      this.#read(
        this.#call('play', context.newString(view), context.newString(moves), context.newNumber(seat)),
      ),
    );
  }

  /** Makes the engine what it was before the bot. False if that cannot be done. */
  reset(): boolean {
    if (this.#isMidRun || !this.#memory.canBeRestored) return false;
    this.#memory.restore();
    this.printed = '';
    this.#ticksLeft = 0;
    this.#wasInterrupted = false;
    return true;
  }

  #run(work: () => string | Fault): string | Fault {
    this.#isMidRun = true;
    try {
      this.#setFuel(TICKS_A_MOVE);
      const outcome = work();
      this.#isMidRun = false;
      return outcome;
    } catch (error) {
      // A RangeError is the end of the thread's own stack.
      return faultOf(this.passedLimit ?? (error instanceof RangeError ? 'stack' : 'crash'));
    }
  }

  #tick(): boolean {
    // An interrupt shows the line, and `catch` cannot stop it. A promise can, so the second time is final.
    if (this.#wasInterrupted) throw new Error('The bot went on after an interrupt.');
    if (this.#ticksLeft === 0) this.#ticksLeft = -1;
    if (this.passedLimit) this.#wasInterrupted = true;
    else this.#setFuel(this.#ticksLeft - 1);
    return this.#wasInterrupted;
  }

  /** The bot reads its fuel from within. A call to the host would take far more time than fuel. */
  #setFuel(ticks: number): void {
    this.#ticksLeft = ticks;
    this.#context.newNumber(ticks).consume((number) => this.#context.setProp(this.#gauge, 'ticks', number));
  }

  #call(name: 'seed' | 'adopt' | 'play' | 'describe', ...args: QuickJSHandle[]): Result {
    const result = this.#context.callFunction(this.#prelude[name], this.#context.undefined, args);
    for (const arg of args) arg.dispose();
    return result;
  }

  #read(result: Result): string | Fault {
    const limit = this.passedLimit;
    if (result.error) {
      const thrown = this.#describe(result.error);
      if (!limit) return thrown ? faultFrom(thrown) : faultOf('threw');
      // If the bot caught its lack of memory, this error comes from some other line.
      return faultOf(limit, thrown && (limit === 'fuel' || nameOf(thrown) === limit) ? thrown : undefined);
    }
    if (limit) return faultOf(limit);
    const text = result.value.consume(this.#context.getString);
    if (this.passedLimit) return faultOf(this.passedLimit);
    return text.startsWith(FAULT_MARK) ? faultOf(text.slice(FAULT_MARK.length) as FaultName) : text;
  }

  #describe(error: QuickJSHandle): Thrown | undefined {
    const result = this.#call('describe', error);
    if (result.error) return undefined;
    const [message, stack] = JSON.parse(this.#context.getString(result.value));
    return { message, stack };
  }
}
