import type { FaultName } from './faults.js';
import type { Linker, Machine } from './machine.js';

/**
 * A language whose bots run in an interpreter. The build starts that once, loads its runner from `runners/`, and keeps
 * an image of its memory, from which every bot then begins.
 *
 * A runner is one function from a request to a reply, both texts:
 *
 * | Request | Reply |
 * |---|---|
 * | `{"source"}` | `null`, once the bot's top level has run |
 * | `{"view", "moves", "seat", "clock"}` | The move, as JSON |
 * | `{}`, after the bot was stopped | The line at which it stands, or `null` |
 *
 * A reply of `!` and `[kind, detail, line]` is a fault. A bot can tamper with its runner, so no reply is trusted.
 */
export interface Interpreter {
  /** Names its files in the build. */
  name: string;
  /** The module's exports that `boot` and `ask` call. */
  exports: string[];
  link: Linker;
  /** Starts the interpreter, and gives the address of the runner's function. */
  boot(machine: Machine, runner: string): number;
  ask(machine: Machine, runner: number, request: Buffer): Buffer;
  /** The interpreter's errors that we can explain better than it does. */
  errors: [pattern: RegExp, FaultName | { advice: string }][];
}

/** Copies bytes into memory that the interpreter has set aside for them, with the NUL that ends a text in C. */
export function copyIn(machine: Machine, bytes: Buffer | string): number {
  const text = Buffer.concat([Buffer.from(bytes), Buffer.alloc(1)]);
  machine.charge(text.length);
  const at = machine.call('malloc', text.length);
  if (at === 0) throw new Error('no memory');
  text.copy(machine.bytes(at, text.length));
  return at;
}
