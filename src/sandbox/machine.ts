import { createHash } from 'node:crypto';
import { messageOf } from '../lib/errors.js';
import { Fault, isCleanExit, NOTHING_OUTSIDE } from './faults.js';
import { CALL_STACK_BYTES, WASM_PAGE_BYTES } from './limits.js';
import { METER_EXPORTS } from './meter/module.js';
import { newOutput, type Output } from './output.js';

/** What any call of an import costs, besides its price by size. */
const PRICE_OF_A_CALL = 1_000;

// biome-ignore lint/suspicious/noExplicitAny: a module says itself what its imports take, so each has to check.
export type Import = (...args: any[]) => unknown;
/** Gives what a machine's module gets for an import's name. */
export type Linker = (machine: Machine) => (name: string, kind: string) => Import | WebAssembly.Global;

/** All that the host remembers of one bot's battle. It is plain data, so it can be put aside with the bot's memory. */
export interface Surroundings {
  /** How many instructions have run. Every clock that the bot can read follows from this. */
  instructions: number;
  /** Its random bytes follow from this secret, and from how often it has drawn some. */
  dice: string;
  draws: number;
  output: Output;
  /** Where it reads next in the one file that it may have. */
  readAt: number;
}

export function newSurroundings(dice: string, maxOutputBytes: number, instructions = 0): Surroundings {
  return { instructions, dice, draws: 0, output: newOutput(maxOutputBytes), readAt: 0 };
}

/**
 * An instance of a metered module. Assume that a bot controls all of its memory, and calls its imports with anything:
 * `bytes` is the one way in, and only numbers ever cross.
 */
export class Machine {
  readonly exports: Record<string, unknown>;
  readonly memory: WebAssembly.Memory;
  readonly #fuel: WebAssembly.Global<bigint>;
  readonly #stack: WebAssembly.Global;
  readonly #grown: WebAssembly.Global;
  /** The count of instructions at which the present run is out of fuel. */
  #deadline = 0;
  #ending: { fault: Fault; instructions: number } | undefined;

  constructor(
    module: WebAssembly.Module,
    linker: Linker,
    public surroundings: Surroundings,
  ) {
    const link = linker(this);
    const imports: Record<string, Record<string, unknown>> = {};
    for (const { module: from, name, kind } of WebAssembly.Module.imports(module)) {
      imports[from] ??= Object.create(null);
      (imports[from] as Record<string, unknown>)[name] = link(name, kind);
    }
    this.exports = new WebAssembly.Instance(module, imports).exports;
    this.memory = this.exports[METER_EXPORTS.memory] as WebAssembly.Memory;
    this.#fuel = this.exports[METER_EXPORTS.fuel] as WebAssembly.Global<bigint>;
    this.#stack = this.exports[METER_EXPORTS.stack] as WebAssembly.Global;
    this.#grown = this.exports[METER_EXPORTS.grown] as WebAssembly.Global;
  }

  /** During a run, how many instructions the bot has used in its battle. */
  get instructions(): number {
    return this.#deadline - Math.max(0, Number(this.#fuel.value));
  }

  /** Whether the memory was full when the bot last asked for more, in its latest run. */
  get isFull(): boolean {
    return this.#grown.value === -1;
  }

  /** Lets `work` call into the module, for so many instructions. Whatever goes wrong is thrown as a `Fault`. */
  run<Result>(fuel: number, work: () => Result): Result {
    this.#deadline = this.surroundings.instructions + fuel;
    this.#fuel.value = BigInt(fuel);
    this.#stack.value = CALL_STACK_BYTES;
    this.#grown.value = 0;
    this.#ending = undefined;
    try {
      const result = work();
      this.charge(0);
      this.surroundings.instructions = this.instructions;
      return result;
    } catch (error) {
      const { fault, instructions } = this.#end(error);
      this.surroundings.instructions = instructions;
      throw fault;
    }
  }

  /** Calls an export that takes and gives numbers. */
  call(name: string, ...args: number[]): number {
    return (this.exports[name] as (...args: number[]) => number)(...args);
  }

  /** A view of the bot's memory, which holds only until the module runs again. */
  bytes(at: number, length: number): Buffer {
    const { buffer } = this.memory;
    if ((at >>> 0) + (length >>> 0) > buffer.byteLength)
      throw new Fault('crash', 'an address outside its memory');
    return Buffer.from(buffer, at >>> 0, length >>> 0);
  }

  /** Takes the price of the host's work from the bot's fuel. Call it before the work. */
  charge(instructions: number): void {
    const left = Number(this.#fuel.value) - Math.ceil(instructions);
    this.#fuel.value = BigInt(Math.max(left, -1));
    if (left < 0) throw new Fault('time');
  }

  /** The bot's next random bytes. It has no other chance, so the host knows whether it has drawn any. */
  draw(length: number): Buffer {
    const { surroundings } = this;
    const hash = createHash('shake256', { outputLength: length });
    return hash.update(`${surroundings.dice} ${surroundings.draws++}`).digest();
  }

  /** Makes an import of `work`. Each call is charged, and an error ends the run even if the module catches it. */
  guarded(work: Import): Import {
    return (...args) => {
      try {
        this.charge(PRICE_OF_A_CALL);
        return work(...args);
      } catch (error) {
        throw this.#end(error).fault;
      }
    };
  }

  /** For an interpreter whose memory is grown by an import. */
  growTo(bytes: number): boolean {
    const pages = Math.max(0, Math.ceil((bytes - this.memory.buffer.byteLength) / WASM_PAGE_BYTES));
    try {
      this.#grown.value = this.memory.grow(pages);
    } catch {
      this.#grown.value = -1;
      return false;
    }
    this.charge(pages * WASM_PAGE_BYTES);
    return true;
  }

  /** The first cause counts. With no fuel left, any handler in the module stops at once. */
  #end(error: unknown): { fault: Fault; instructions: number } {
    this.#ending ??= { fault: this.#faultOf(error), instructions: this.instructions };
    this.#fuel.value = -1n;
    return this.#ending;
  }

  #faultOf(error: unknown): Fault {
    if (this.#fuel.value < 0n) return new Fault('time', '', functionIn(error));
    if (this.isFull && !isCleanExit(error)) return new Fault('memory');
    // The thread's own stack is the larger one, but a frame can be made to outgrow the meter's estimate.
    if (this.#stack.value < 0 || /call stack size/.test(messageOf(error)))
      return new Fault('stack', '', functionIn(error));
    return error instanceof Fault ? error : crashBy(error);
  }
}

function crashBy(error: unknown): Fault {
  if (!(error instanceof Error)) return new Fault('crash', 'an exception that it did not catch');
  if (error.message === 'unreachable')
    return new Fault(
      'crash',
      'an abort, a panic or a failed assertion',
      functionIn(error),
      `Its output may say why. ${NOTHING_OUTSIDE}`,
    );
  const advice = /out of bounds/.test(error.message)
    ? 'Look for a bad pointer or index, or a recursion without end.'
    : '';
  return new Fault('crash', `the error "${error.message}"`, functionIn(error), advice);
}

/** The innermost function that was running, if the module has kept its functions' names. */
function functionIn(error: unknown): string {
  const name =
    error instanceof Error && /^ +at (?:\S+\.wasm\.)?(.{1,200}) \(wasm:/m.exec(String(error.stack))?.[1];
  return name ? `in ${name}` : '';
}
