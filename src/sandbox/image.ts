// An interpreter's memory just after its start. Every bot begins from it, and a used machine is reset to it.
import { readFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import { packageFile } from '../lib/package-file.js';
import type { Interpreter } from './interpreter.js';
import { KIB, WASM_PAGE_BYTES } from './limits.js';
import { Machine, type Surroundings } from './machine.js';
import { METER_EXPORTS } from './meter/module.js';

/** The memory is compared, and restored, in blocks of this size. */
const BLOCK_BYTES = 16 * KIB;
/** A resting bot's memory is put aside in smaller pieces, since an interpreter changes a few bytes in many blocks. */
const PIECE_BYTES = KIB;
const BLANK = Buffer.alloc(BLOCK_BYTES);
/** A thread plays one battle at a time. */
const MAX_IDLE_MACHINES = 2;

export const builtFile = (name: string) => packageFile(`dist/sandbox/built/${name}`);

/** What the build notes beside the memory. */
interface Boot {
  runner: number;
  instructions: number;
  variables: number[];
}

/** How a machine differs from its image. */
export interface Changes {
  memoryBytes: number;
  variables: number[];
  /** The addresses of the pieces that differ, whose bytes follow each other in `contents`. */
  pieces: Uint32Array;
  contents: Uint8Array<ArrayBuffer>;
}

export function variablesOf({ exports }: Machine): WebAssembly.Global[] {
  return Object.keys(exports).flatMap((name) =>
    name.startsWith(METER_EXPORTS.variable) ? (exports[name] as WebAssembly.Global) : [],
  );
}

export class Image {
  readonly boot: Boot;
  readonly #module: WebAssembly.Module;
  readonly #blocks: Buffer[] = [];
  readonly #idle: Machine[] = [];

  constructor(readonly interpreter: Interpreter) {
    const read = (ending: string) => readFileSync(builtFile(`${interpreter.name}.${ending}`));
    this.boot = JSON.parse(read('json').toString());
    this.#module = new WebAssembly.Module(read('wasm'));
    const memory = gunzipSync(read('memory.gz'));
    for (let at = 0; at < memory.length; at += BLOCK_BYTES) {
      const block = memory.subarray(at, at + BLOCK_BYTES);
      this.#blocks.push(block.equals(BLANK) ? BLANK : Buffer.from(block));
    }
  }

  /** A machine that is exactly as the image is, but for `changes`. */
  take(surroundings: Surroundings, changes?: Changes): Machine {
    const machine = this.#idle.pop() ?? this.#newMachine(surroundings);
    machine.surroundings = surroundings;
    if (changes) growTo(machine, changes.memoryBytes);
    const memory = new Uint8Array(machine.memory.buffer);
    changes?.pieces.forEach((at, index) => {
      memory.set(changes.contents.subarray(index * PIECE_BYTES, (index + 1) * PIECE_BYTES), at);
    });
    const values = (changes ?? this.boot).variables;
    for (const [index, variable] of variablesOf(machine).entries()) variable.value = values[index] as number;
    return machine;
  }

  /** Takes a machine back, and wipes out whatever its bot has done. */
  release(machine: Machine, blocks?: number[]): void {
    // A memory cannot shrink, and a bot can tell its size.
    const hasGrown = machine.memory.buffer.byteLength > this.#blocks.length * BLOCK_BYTES;
    if (hasGrown || this.#idle.length === MAX_IDLE_MACHINES) return;
    this.#restore(machine, blocks);
    this.#idle.push(machine);
  }

  /** Releases a machine, and gives what `take` needs to go on with its bot. */
  putAside(machine: Machine): Changes {
    const blocks = this.#changedBlocks(machine);
    const memory = Buffer.from(machine.memory.buffer);
    const pieces: number[] = [];
    for (const block of blocks)
      for (let at = block * BLOCK_BYTES, end = at + BLOCK_BYTES; at < end; at += PIECE_BYTES)
        if (this.#differs(memory, at, PIECE_BYTES)) pieces.push(at);
    const contents = new Uint8Array(pieces.length * PIECE_BYTES);
    for (const [index, at] of pieces.entries())
      memory.copy(contents, index * PIECE_BYTES, at, at + PIECE_BYTES);
    const variables = variablesOf(machine).map(({ value }) => value);
    this.release(machine, blocks);
    return { memoryBytes: memory.length, variables, pieces: Uint32Array.from(pieces), contents };
  }

  #newMachine(surroundings: Surroundings): Machine {
    const machine = new Machine(this.#module, this.interpreter.link, surroundings);
    growTo(machine, this.#blocks.length * BLOCK_BYTES);
    this.#restore(machine);
    return machine;
  }

  #restore(machine: Machine, blocks = this.#changedBlocks(machine)): void {
    for (const block of blocks)
      machine.bytes(block * BLOCK_BYTES, BLOCK_BYTES).set(this.#blocks[block] as Buffer);
  }

  /** Every byte is compared, since a bot may have written anywhere. */
  #changedBlocks({ memory: { buffer } }: Machine): number[] {
    const memory = Buffer.from(buffer);
    const changed: number[] = [];
    for (let block = 0, at = 0; at < memory.length; block++, at += BLOCK_BYTES)
      if (this.#differs(memory, at, BLOCK_BYTES)) changed.push(block);
    return changed;
  }

  #differs(memory: Buffer, at: number, length: number): boolean {
    const [original = BLANK, offset] = [this.#blocks[Math.floor(at / BLOCK_BYTES)], at % BLOCK_BYTES];
    return memory.compare(original, offset, offset + length, at, at + length) !== 0;
  }
}

function growTo({ memory }: Machine, bytes: number): void {
  if (bytes > memory.buffer.byteLength) memory.grow((bytes - memory.buffer.byteLength) / WASM_PAGE_BYTES);
}
