import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { Fault } from '../../src/sandbox/faults.js';
import { builtFile } from '../../src/sandbox/image.js';
import { Machine, newSurroundings } from '../../src/sandbox/machine.js';
import { emscriptenImports } from '../../src/sandbox/python.js';
import { INTERPRETERS, imageOf } from '../../src/sandbox/script.js';
import { wasiImports } from '../../src/sandbox/wasi.js';
import { codeIn, rowsOf } from '../docs/markdown.js';
import { run } from './answers.js';
import { inJavaScript, inPython, inWat } from './support.js';

const WASI = Object.keys(wasiImports());
const EDGES = [0, 1, 2, 3, 8, 1024, 65_535, 131_064, 131_071, 131_072, 2 ** 31 - 1, -(2 ** 31), -1, -8];
const wild = fc.oneof(fc.constantFrom(...EDGES), fc.integer(), fc.nat(2_000_000));

it.each(WASI)('a program that calls %s with wild numbers harms only itself', (name) => {
  const argument = fc.oneof(
    { arbitrary: wild.map((value) => ['i32', value]), weight: 6 },
    fc.tuple(fc.constantFrom('i64', 'f64'), wild),
  );
  const call = fc.tuple(fc.array(argument, { maxLength: 5, size: 'max' }), fc.array(wild, { maxLength: 12 }));
  fc.assert(
    fc.property(call, ([args, words]) => {
      const imports = `(import "wasi_snapshot_preview1" "${name}" (func $wild (param ${args.map(([type]) => type).join(' ')})))`;
      const stores = words.map(
        (word, index) => `(i32.store (i32.const ${8 + 4 * index}) (i32.const ${word}))`,
      );
      const calling = `(call $wild ${args.map(([type, value]) => `(${type}.const ${value})`).join(' ')})`;
      const source = inWat(`${stores.join(' ')} (try (do ${calling}) (catch_all))`, { imports });
      // `run` throws for anything but a fault of the bot's.
      const { fault, instructions, output } = run(source, { clock: { seconds: 0.01, increment: 0 } });
      expect(fault).toMatch(/^The bot (printed|crashed|exited|ran out of time)/);
      expect(instructions).toBeLessThanOrEqual(1e8);
      expect(output.length).toBeLessThan(500_000);
      expect(output.replace(/\\u00..|\[\d+ bytes.*\]/g, '')).not.toMatch(/[a-z]{6}/);
    }),
    { seed: 34, numRuns: 60 },
  );
});

it.each([
  ['javascript', inJavaScript('return [roll(1000), fuel()];')],
  ['python', inPython('return [turn.roll(1000), turn.fuel()]')],
])(
  'an interpreter for %s that calls each import with wild numbers harms only its own bot',
  (language, witness) => {
    const undisturbed = run(witness);
    const image = imageOf(language);
    const module = new WebAssembly.Module(readFileSync(builtFile(`${language}.wasm`)));
    const names = WebAssembly.Module.imports(module).flatMap(({ name, kind }) =>
      kind === 'function' ? name : [],
    );
    expect(names.length).toBeGreaterThan(10);
    const calls = fc.array(fc.oneof({ arbitrary: wild, weight: 6 }, fc.bigInt(), fc.constant(null)), {
      maxLength: 5,
      size: 'max',
    });
    for (const [seed, name] of names.entries()) {
      const machine = image.take(newSurroundings('dice', 1024));
      const imported = INTERPRETERS[language].link(machine)(name, 'function');
      for (const args of fc.sample(calls, { seed, numRuns: 25 })) {
        try {
          const result = machine.run(1e7, () => imported(...args));
          expect(result === null || typeof result !== 'object', name).toBe(true);
          expect(typeof result, name).not.toBe('function');
        } catch (error) {
          if (!(error instanceof Fault)) throw error;
        }
      }
      image.release(machine);
    }
    expect(run(witness)).toEqual(undisturbed);
  },
);

it('a module cannot import what an object of the host has by nature', () => {
  const imports = '(import "wasi_snapshot_preview1" "constructor" (func $made (result externref)))';
  expect(
    run(inWat('(drop (call $made)) (call $print (i32.const 1) (i32.const 0) (i32.const 2))', { imports }))
      .moves,
  ).toEqual([1]);
  const foreign = '(import "__proto__" "polluted" (func))';
  expect(run(inWat('', { imports: foreign })).fault).toMatch('imports __proto__.polluted');
  expect(Machine).not.toHaveProperty('polluted');
});

it('the manual lists every function that a bot can call', () => {
  const listed = rowsOf('docs/sandbox.md', 'Function').flatMap(([names]) => codeIn(names));
  const own = ['host_call', 'host_get_timezone_offset', '_PyEM_TrampolineCall_JS'];
  expect([...new Set(listed)].sort()).toEqual(
    [...new Set([...WASI, ...Object.keys(emscriptenImports()), ...own])].sort(),
  );
});
