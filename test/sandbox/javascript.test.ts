import { expect, it } from 'vitest';
import { moveOf, run } from './answers.js';
import { inJavaScript, javascript } from './support.js';

it('has the language, a console and timers, and nothing else', () => {
  const names = moveOf(inJavaScript('return Object.getOwnPropertyNames(globalThis);'));
  const allowed = `Array ArrayBuffer AsyncDisposableStack BigInt Boolean DOMException DataView Date DisposableStack
    FinalizationRegistry Function Infinity Iterator JSON Map Math NaN Number Object Promise Proxy Reflect RegExp Set
    SharedArrayBuffer String Symbol WeakMap WeakRef WeakSet atob btoa clearTimeout console decodeURI decodeURIComponent
    encodeURI encodeURIComponent escape eval globalThis isFinite isNaN parseFloat parseInt performance queueMicrotask
    setTimeout undefined unescape`;
  expect(names.filter((name) => !/Error$|\d.*Array$/.test(name)).sort()).toEqual(allowed.split(/\s+/).sort());
  const reach = "return [roll, console.log].map((f) => f.constructor('return typeof process')());";
  expect(moveOf(inJavaScript(reach))).toEqual(['undefined', 'undefined']);
});

it('may await, in its function and at its top level', () => {
  const source =
    'const one = await Promise.resolve(1);\nexport default async ({ moves }) => moves[await one];';
  expect(run(javascript(source), { turns: 2 }).moves).toEqual([2, 2]);
});

it('calls 1,000 deep', () => {
  expect(moveOf(inJavaScript('const down = (n) => (n ? 1 + down(n - 1) : 0); return down(1000);'))).toBe(
    1000,
  );
});

it.each([
  [
    'in a closure',
    'const table = new Int32Array(1 << 20); const look = (n) => (n ? look(n - 1) : table[0]); return look(3);',
  ],
  [
    'in a field',
    'class Node { cells = new Uint8Array(4 << 20); first = () => this.cells[0]; } return new Node().first();',
  ],
])('frees large garbage that refers to itself %s', (_name, body) => {
  expect(run(inJavaScript(body), { turns: 200 }).moves).toEqual(Array(200).fill(0));
});

it('wraps a BigInt to 64 bits', () => {
  expect(moveOf(inJavaScript('return String(BigInt.asUintN(64, -1n));'))).toBe('18446744073709551615');
});

it('pays for the work of built-in functions', () => {
  const costOf = (length) => run(inJavaScript(`return Array(${length}).fill(0).indexOf(1);`)).instructions;
  expect(costOf(200_000) - costOf(1)).toBeGreaterThan(200_000 * 10);
});

it('prints values as they are, safe for a terminal', () => {
  const printed = (call) => run(inJavaScript(`${call}; return 1;`)).output;
  expect(
    printed(
      'console.log({ score: -Infinity }, new Map([[1, "a"]]), new Set([2n]), Int8Array.of(1), null, undefined)',
    ),
  ).toBe('{ score: -Infinity } Map { 1 => "a" } Set { 2n } [1] null undefined\n');
  expect(printed("const a = []; a.push(a); console.error(a, Error('no'), '\\0\\x1b\\t.')")).toBe(
    '[[Circular]] Error: no \\u0000\\u001b\t.\n',
  );
  const others = `console.table([[1], [2]]); console.assert(true); console.assert(false, 'x'); console.count(); console.count();
    console.group('g'); console.dir({}); console.groupEnd(); console.trace('t'); console.time('a'); console.timeEnd('a')`;
  expect(printed(others)).toMatch(
    /^\[1]\n\[2]\nAssertion failed x\ndefault: 1\ndefault: 2\ng\n\{}\nt\na: 0\.\d+ ms\n$/,
  );
});

it('lifts no bound by replacing built-in functions', () => {
  const tamper =
    "const huge = 'x'.repeat(1e6); JSON.stringify = String.prototype.slice = globalThis.String = () => huge;";
  expect(run(inJavaScript(`${tamper} console.log(huge); return moves;`))).toMatchObject({
    fault: expect.stringMatching('over 4 KiB'),
    output: expect.stringMatching(/^.{65000,66000}$/s),
  });
  expect(run(inJavaScript(`${tamper} throw Error(huge);`)).fault.length).toBeLessThan(600);
});

it.each([
  ['\n\nlet 1;', /SyntaxError: .* \(line 3\)\.$/],
  ['\nnull.x;', /TypeError: .* \(line 2\)\.$/],
  ['', /no function to call for its moves\. Write "export default function move/],
  ['export default 1;', /no function to call/],
  ['\nmodule.exports = () => 1;', /line 2.*"export default function move" in place of module.exports/],
  ["const fs = require('fs');", /line 1.*cannot import or require .* one file/],
  ["import fs from 'node:fs';", /cannot import/],
  ['await new Promise(() => {});', /promise that nothing will ever settle/],
])('says why a bot does not load: %#', (source, fault) => {
  expect(run(javascript(source), { turns: 0 }).fault).toMatch(fault);
});

it.each([
  ['\nview.no.such;', /^The bot failed with TypeError: .* \(line 3\)\.$/],
  ['for (i = 0; i < 3; i++);', /i is not defined \(line 2\)\. .*declare it with let/],
  ['roll(0);', /roll\(n\) needs a whole number .*line 2/],
  ['return Promise.reject(Error("late"));', /Error: late \(line 2\)/],
  ['return;', /returned undefined/],
  ['return [0 / 0];', /not JSON: it holds NaN/],
  ['return move;', /not JSON: it holds a function/],
  ['return 1n;', /not JSON: it holds a bigint/],
])('explains %s', (body, fault) => {
  expect(run(inJavaScript(body)).fault).toMatch(fault);
});
