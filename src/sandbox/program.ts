// A bot that was compiled to WASI. It is run anew for each move, and remembers only its memo.
import { LRUCache } from 'lru-cache';
import { MAX_MOVE_BYTES } from '../games/moves/checked.js';
import { messageOf } from '../lib/errors.js';
import { Fault, isCleanExit } from './faults.js';
import type { Source } from './languages.js';
import { MAX_MEMO_BYTES, MIB } from './limits.js';
import { type Linker, Machine, type Surroundings } from './machine.js';
import { UnfitModule } from './meter/binary.js';
import { METER_EXPORTS, meter } from './meter/module.js';
import { Errno, Fd, printTo, type Streams, wasiImports } from './wasi.js';

const WASI = 'wasi_snapshot_preview1';
const MAIN = '_start';
/** WASI has 46 functions. Each import is compiled a wrapper of its own. */
const MAX_IMPORTS = 100;
const PRICE_OF_AN_INSTANCE = 1_000_000;
const MAX_ANSWER_BYTES = MAX_MOVE_BYTES + MAX_MEMO_BYTES + '\r\n\r\n'.length;

interface Program {
  module: WebAssembly.Module;
  startPrice: number;
  bytes: number;
}

/** By their hashes. */
const programs = new LRUCache<string, Program>({ maxSize: 64 * MIB, sizeCalculation: ({ bytes }) => bytes });

export function programOf({ hash, bytes }: Source): Program {
  try {
    const program = programs.get(hash) ?? compile(bytes);
    programs.set(hash, program);
    return program;
  } catch (error) {
    throw new Fault(
      'unfit',
      error instanceof UnfitModule ? error.message : `cannot be compiled: ${messageOf(error)}`,
    );
  }
}

function compile(source: Uint8Array): Program {
  const { bytes, startPrice } = meter(source, [MAIN]);
  const module = new WebAssembly.Module(bytes);
  const imports = WebAssembly.Module.imports(module);
  const foreign = imports.find(({ module: from, kind }) => from !== WASI || kind !== 'function');
  if (foreign)
    throw new UnfitModule(
      `imports ${foreign.module}.${foreign.name}, but a bot has only WASI preview 1. Build it for the target wasm32-wasi`,
    );
  if (imports.length > MAX_IMPORTS) throw new UnfitModule(`has over ${MAX_IMPORTS} imports`);
  if (!WebAssembly.Module.exports(module).some(({ name, kind }) => name === MAIN && kind === 'function'))
    throw new UnfitModule(
      `does not export ${MAIN}. Build it as a program with a main function, not as a library`,
    );
  return { module, startPrice: PRICE_OF_AN_INSTANCE + startPrice, bytes: bytes.length };
}

/** Runs the program once on `input`, and gives its first two lines. */
export function runProgram(
  { module, startPrice }: Program,
  surroundings: Surroundings,
  fuel: number,
  input: string,
): { move: string; memo: string | null } {
  let [unread, answer] = [Buffer.from(`${input}\n`), ''];
  const linker: Linker = (machine) => {
    const streams: Streams = {
      read(fd, target) {
        const count = fd === Fd.input ? unread.copy(target) : 0;
        unread = unread.subarray(count);
        return count;
      },
      write(fd, bytes) {
        if (fd === Fd.error) return printTo(machine, bytes);
        if (answer.length + bytes.length > MAX_ANSWER_BYTES) throw new Fault('printedTooMuch');
        answer += bytes.toString('latin1');
      },
    };
    const imports = new Map(Object.entries(wasiImports(machine, streams)));
    return (name) => machine.guarded(imports.get(name) ?? (() => Errno.notSupported));
  };

  const machine = instanceOf(module, linker, surroundings);
  try {
    machine.run(fuel, () => {
      machine.charge(startPrice + unread.length);
      if (METER_EXPORTS.start in machine.exports) machine.call(METER_EXPORTS.start);
      machine.call(MAIN);
    });
  } catch (error) {
    if (!isCleanExit(error)) throw error;
  }
  const [move = '', memo = null, third] = Buffer.from(answer, 'latin1')
    .toString()
    .replace(/\r?\n$/, '')
    .split(/\r?\n/);
  if (third !== undefined || Buffer.byteLength(memo ?? '') > MAX_MEMO_BYTES)
    throw new Fault('printedTooMuch');
  return { move, memo };
}

function instanceOf(...parts: ConstructorParameters<typeof Machine>): Machine {
  try {
    return new Machine(...parts);
  } catch (error) {
    // A RangeError means that the server is short of memory, which is not the bot's fault.
    throw error instanceof RangeError ? error : new Fault('unfit', `cannot be started: ${messageOf(error)}`);
  }
}
