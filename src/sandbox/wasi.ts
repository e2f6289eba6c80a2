// The functions of WASI preview 1 that a bot can call: https://wasi.dev/interfaces
import { Fault } from './faults.js';
import { INSTRUCTIONS_A_SECOND } from './limits.js';
import type { Import, Machine } from './machine.js';
import { print } from './output.js';

export const Errno = { none: 0, badFile: 8, noEntry: 44, notSupported: 52, noSeek: 70 };
export const Fd = { input: 0, output: 1, error: 2 };

const PRICES = { ofAVector: 1_000, ofAByte: 20, ofADraw: 50_000 };
const INSTRUCTIONS_A_NANOSECOND = INSTRUCTIONS_A_SECOND / 1e9;
/** Every battle begins on the first of January 2000. */
const EPOCH_NS = 946_684_800_000_000_000n;
const REAL_TIME = 0;
const CHARACTER_DEVICE = 2;
const SIZES = { vector: 8, fileStatus: 24, subscription: 48, event: 32 };

/** What lies behind a language's file descriptors. */
export interface Streams {
  /** Fills as much of `target` as it can, and gives that count. */
  read(fd: number, target: Buffer): number;
  write(fd: number, bytes: Buffer): void;
}

export function printTo(machine: Machine, bytes: Buffer): void {
  print(machine.surroundings.output, bytes);
}

export function nanosecondsOn(machine: Machine, clock: number): bigint {
  return (
    BigInt(Math.floor(machine.instructions / INSTRUCTIONS_A_NANOSECOND)) +
    (clock === REAL_TIME ? EPOCH_NS : 0n)
  );
}

export function wasiImports(
  machine: Machine,
  streams: Streams,
  environment: readonly string[] = [],
): Record<string, Import> {
  function put(at: number, value: number | bigint): number {
    if (typeof value === 'bigint') machine.bytes(at, 8).writeBigUInt64LE(value);
    else machine.bytes(at, 4).writeUInt32LE(value);
    return Errno.none;
  }

  function items(at: number, count: number, size: number): Buffer[] {
    machine.charge((count >>> 0) * PRICES.ofAVector);
    return Array.from({ length: Math.min(count >>> 0, 1024) }, (_, index) =>
      machine.bytes(at + index * size, size),
    );
  }
  const vectors = (at: number, count: number) =>
    items(at, count, SIZES.vector).map((vector) =>
      machine.bytes(vector.readUInt32LE(0), vector.readUInt32LE(4)),
    );

  /** The two calls by which a program asks for its arguments, or for its environment. */
  function texts(all: readonly string[]): [sizes: Import, contents: Import] {
    const block = Buffer.from(all.map((text) => `${text}\0`).join(''));
    return [
      (countAt, sizeAt) => put(countAt, all.length) + put(sizeAt, block.length),
      (listAt, blockAt) => {
        block.copy(machine.bytes(blockAt, block.length));
        for (let index = 0, offset = 0; index < all.length; index++, offset = block.indexOf(0, offset) + 1)
          put(listAt + 4 * index, (blockAt >>> 0) + offset);
        return Errno.none;
      },
    ];
  }
  const [args_sizes_get, args_get] = texts(['bot']);
  const [environ_sizes_get, environ_get] = texts(environment);

  return {
    args_sizes_get,
    args_get,
    environ_sizes_get,
    environ_get,
    clock_res_get: (_clock, at) => put(at, 1n),
    clock_time_get: (clock, _precision, at) => put(at, nanosecondsOn(machine, clock)),
    fd_close: () => Errno.none,
    fd_seek: () => Errno.noSeek,
    // This is how a C library learns that it has been given no folder.
    fd_prestat_get: () => Errno.badFile,
    sched_yield: () => Errno.none,

    fd_fdstat_get(fd, at) {
      if (fd >>> 0 > Fd.error) return Errno.badFile;
      machine.bytes(at, SIZES.fileStatus).fill(0)[0] = CHARACTER_DEVICE;
      return Errno.none;
    },

    fd_read(fd, listAt, count, doneAt) {
      let done = 0;
      for (const target of vectors(listAt, count)) done += streams.read(fd, target);
      machine.charge(done);
      return put(doneAt, done);
    },

    fd_write(fd, listAt, count, doneAt) {
      if (fd !== Fd.output && fd !== Fd.error) return Errno.badFile;
      let done = 0;
      for (const bytes of vectors(listAt, count)) {
        machine.charge(bytes.length * PRICES.ofAByte);
        streams.write(fd, bytes);
        done += bytes.length;
      }
      return put(doneAt, done);
    },

    random_get(at, length) {
      const target = machine.bytes(at, length);
      machine.charge(PRICES.ofADraw + 2 * target.length * PRICES.ofAByte);
      machine.draw(target.length).copy(target);
      return Errno.none;
    },

    /** Sleeping only spends the bot's time. Of several things to wait for, the first is the one that happens. */
    poll_oneoff(listAt, eventAt, count, doneAt) {
      const [wish] = items(listAt, count, SIZES.subscription);
      if (!wish) return Errno.notSupported;
      const [type, clock, nanoseconds, isAbsolute] = [
        wish.readUInt8(8),
        wish.readUInt32LE(16),
        wish.readBigUInt64LE(24),
        wish.readUInt8(40) & 1,
      ];
      const event = Buffer.alloc(SIZES.event);
      wish.copy(event, 0, 0, 8);
      event.writeUInt8(type, 10);
      const sleep = type === 0 ? nanoseconds - (isAbsolute ? nanosecondsOn(machine, clock) : 0n) : 0n;
      machine.charge(Math.max(0, Number(sleep)) * INSTRUCTIONS_A_NANOSECOND);
      event.copy(machine.bytes(eventAt, SIZES.event));
      return put(doneAt, 1);
    },

    proc_exit(status) {
      throw new Fault('exit', String(status | 0));
    },
  };
}
