import { hash } from 'node:crypto';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { UnfitModule } from '../../src/sandbox/meter/binary.js';
import { METER_EXPORTS, meter } from '../../src/sandbox/meter/module.js';
import { modules } from './modules.js';
import { assembled } from './support.js';

const KEPT = ['run', 'steps', 'memory'];
const FUEL = 10_000_000;

const instanceOf = (bytes) => new WebAssembly.Instance(new WebAssembly.Module(bytes)).exports;

function outcomeOf(work, { memory, steps }) {
  let result;
  try {
    result = work();
  } catch (error) {
    result = error.message ?? 'an exception';
  }
  return {
    result,
    steps: steps?.value,
    memory: memory?.buffer && hash('sha1', new Uint8Array(memory.buffer)),
  };
}

function runMetered(bytes, { fuel = FUEL, stack = 100_000, argument = 7 } = {}) {
  const exports = instanceOf(meter(bytes, KEPT).bytes);
  const [left, room] = [exports[METER_EXPORTS.fuel], exports[METER_EXPORTS.stack]];
  [left.value, room.value] = [BigInt(fuel), stack];
  const outcome = outcomeOf(() => [exports[METER_EXPORTS.start]?.(), exports.run?.(argument)][1], exports);
  const limit = left.value < 0n ? 'fuel' : room.value < 0 ? 'stack' : undefined;
  return { outcome, limit, used: fuel - Number(left.value) };
}

/** Says which of the three things that may happen to a module did. */
function judge(bytes) {
  let metered;
  try {
    metered = runMetered(bytes);
  } catch (error) {
    if (error instanceof UnfitModule) return 'refused';
    // Such as data that does not fit its memory, which the module without a meter fails on too.
    expect(() => instanceOf(bytes)).toThrow(error.constructor);
    return 'refused';
  }
  if (metered.limit) return metered.limit;
  const exports = instanceOf(bytes);
  expect(metered.outcome).toEqual(outcomeOf(() => exports.run?.(7), exports));
  return typeof metered.outcome.result === 'number' ? 'returned' : 'threw';
}

function tally(arbitrary, numRuns, verdictOn) {
  const counts = {};
  const property = fc.property(arbitrary, (value) => {
    const verdict = verdictOn(value);
    counts[verdict] = (counts[verdict] ?? 0) + 1;
  });
  fc.assert(property, { seed: 34, numRuns });
  return counts;
}

describe('the meter', () => {
  it('leaves a generated module as it was, or stops it at a limit', () => {
    const counts = tally(modules, 400, (text) => {
      const bytes = assembled(text);
      const { outcome, used, limit } = runMetered(bytes);
      if (limit === 'fuel') expect(outcome.steps).toBeLessThan(FUEL / 4);
      if (!limit && typeof outcome.result === 'number') {
        expect(used).toBeGreaterThanOrEqual(4 * outcome.steps);
        expect(runMetered(bytes, { fuel: used })).toEqual({ outcome, used, limit });
        expect(runMetered(bytes, { fuel: used - 1 }).limit).toBe('fuel');
      }
      return judge(bytes);
    });
    expect(Object.keys(counts).sort()).toEqual(['fuel', 'returned', 'stack', 'threw']);
    expect(Math.min(...Object.values(counts))).toBeGreaterThan(10);
  });

  it('refuses a damaged module, or does the same with it', () => {
    const originals = fc.sample(modules, { seed: 1, numRuns: 40 }).map(assembled);
    const wounds = fc.array(fc.tuple(fc.nat(), fc.nat(255)), { minLength: 1, maxLength: 2 });
    const damaged = fc
      .tuple(fc.constantFrom(...originals), fc.noBias(wounds), fc.nat(19))
      .map(([original, all, cut]) => {
        const bytes = Buffer.from(original);
        for (const [at, byte] of all) bytes[at % bytes.length] = byte;
        return cut === 0 ? bytes.subarray(0, all[0][0] % bytes.length) : bytes;
      });
    const { refused, returned, threw } = tally(damaged, 4000, judge);
    expect(Math.min(refused, returned, threw)).toBeGreaterThan(20);
  });

  const running = (body, more = '') =>
    assembled(
      `(module (memory 2) (table $table 100 funcref) ${more} (func $run (export "run") (param i32) ${body}))`,
    );
  const priceOf = (body, argument) => runMetered(running(body), { argument, fuel: 1e9 }).used;

  it.each([
    ['a loop', '(loop (br_if 0 (local.tee 0 (i32.sub (local.get 0) (i32.const 1)))))', 5],
    ['memory.fill', '(memory.fill (i32.const 0) (i32.const 0) (local.get 0))', 1],
    ['memory.copy', '(memory.copy (i32.const 0) (i32.const 9) (local.get 0))', 1],
    ['memory.grow', '(drop (memory.grow (local.get 0)))', 65_536],
    ['table.fill', '(table.fill $table (i32.const 0) (ref.null func) (local.get 0))', 1000],
    ['table.copy', '(table.copy (i32.const 0) (i32.const 1) (local.get 0))', 1000],
  ])('charges %s by its size', (_name, body, each) => {
    expect(priceOf(body, 90) - priceOf(body, 10)).toBe(80 * each);
  });

  it("charges for a function's locals", () => {
    expect(priceOf(`(local ${'i64 '.repeat(500)})`, 0) - priceOf('', 0)).toBe(500);
  });

  it.each([
    ['a loop', '(loop (br 0))', 'fuel'],
    ['a loop that catches all', '(loop (try (do (loop (br 0))) (catch_all)) (br 0))', 'fuel'],
    ['a recursion', '(call $run (local.get 0))', 'stack'],
    [
      'a recursion that catches all',
      '(try (do (call $run (local.get 0))) (catch_all (call $run (local.get 0))))',
      'stack',
    ],
    [
      'a tree of calls',
      '(if (local.get 0) (then (call $run (local.tee 0 (i32.sub (local.get 0) (i32.const 1)))) (call $run (local.get 0))))',
      'fuel',
    ],
  ])('stops %s', (_name, body, limit) => {
    expect(runMetered(running(body), { argument: 60 }).limit).toBe(limit);
  });

  it('holds back a start function until there is fuel, and counts it', () => {
    expect(runMetered(running('', '(func $start (loop (br 0))) (start $start)')).limit).toBe('fuel');
  });

  it('lets no memory grow past 128 MiB, and no table at all', () => {
    const resultOf = (body) => runMetered(running(`(result i32) ${body}`), { fuel: 1e9 }).outcome.result;
    expect([2046, 2047].map((pages) => resultOf(`(memory.grow (i32.const ${pages}))`))).toEqual([2, -1]);
    expect(resultOf('(table.grow $table (ref.null func) (i32.const 1))')).toBe(-1);
  });

  it('takes a module that has nothing in it', () => {
    expect(Object.keys(instanceOf(meter(assembled('(module)'), []).bytes))).toContain(METER_EXPORTS.fuel);
  });

  it.each([
    ['code that names the counter', '(func (global.set 0 (i64.const 99)))', /damaged/],
    ["code that names the counter's copy", '(func (local.set 0 (i64.const 99)))', /damaged/],
    ['shared memory', '(memory 1 1 shared)', /shared memory/],
    ['threads', '(memory 1) (func (drop (i32.atomic.load (i32.const 0))))', /threads/],
    ['two memories', '(memory 1) (memory 1)', /several memories/],
    ['an imported memory', '(import "env" "memory" (memory 1))', /the import memory/],
    ['a memory of 64 bits', '(memory i64 1)', /64 bits/],
    ['too much memory', '(memory 2049)', /over 128 MiB/],
    ['a huge table', '(table 1000000 funcref)', /tables of over/],
    [
      'relaxed SIMD',
      '(func (param v128) (drop (i32x4.relaxed_trunc_f32x4_s (local.get 0))))',
      /relaxed SIMD/,
    ],
    ['a huge function', `(func ${'(drop (f64.const 0))'.repeat(53_000)})`, /function of over 512 KiB/],
    [
      'many locals times many branches',
      `(func (local ${'i32 '.repeat(2000)}) ${'(block)'.repeat(2000)})`,
      /too many variables/,
    ],
    ['too many loops', `(func ${'(loop)'.repeat(1100)})`, /too many variables/],
    ['too many calls', `(func ${'(call 0)'.repeat(45_000)})`, /too many variables/],
    [
      'a high stack times many branches',
      `(func ${'(i32.const 0)'.repeat(2000)} ${'(block)'.repeat(2000)} (return))`,
      /too many variables/,
    ],
  ])('refuses %s', (_name, text, reason) => {
    expect(() => meter(assembled(`(module ${text})`), [])).toThrow(reason);
  });

  it('refuses garbage-collected types, on a Node that knows them too', () => {
    const withStruct = Buffer.concat([assembled('(module)').subarray(0, 8), Buffer.from([1, 3, 1, 0x5f, 0])]);
    expect(() => meter(withStruct, [])).toThrow(/garbage-collected/);
  });
});
