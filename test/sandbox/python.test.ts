import { expect, it } from 'vitest';
import { moveOf, run } from './answers.js';
import { inPython, python } from './support.js';

it('imports the usual modules for next to nothing, and the rest of the standard library at a price', () => {
  const costOf = (modules) => run(inPython(`import ${modules}\nreturn 1`)).instructions;
  expect(
    costOf(
      'collections, copy, dataclasses, enum, functools, heapq, itertools, math, random, re, time, typing',
    ),
  ).toBeLessThan(5e6);
  expect(moveOf(inPython('import hashlib, subprocess\nreturn hashlib.md5(b"").hexdigest()[:4]'))).toBe(
    'd41d',
  );
  expect(costOf('csv')).toBeGreaterThan(5e6);
});

it('runs a file as students write it, without its main block', () => {
  const source = `from __future__ import annotations
from dataclasses import dataclass
import datetime, logging, sys

@dataclass(frozen=True)
class Choice:
    column: int

def move(turn) -> int:
    logging.warning("größe")
    print(datetime.datetime.now().year, file=sys.stderr, end="")
    return max({Choice(column) for column in turn.moves}, key=lambda choice: choice.column).column

if __name__ == "__main__":
    input()
`;
  expect(run(python(source))).toMatchObject({ moves: [3], output: 'WARNING:root:größe\n2000' });
});

it("has the same hashes and system randomness for the same dice, and others' for other dice", () => {
  const source = inPython(
    'import os, random\nreturn [list({"a", "b", "c"}), os.urandom(8).hex(), random.Random().random()]',
  );
  const [one, again, other] = ['one', 'one', 'two'].map((dice) => moveOf(source, { dice }));
  expect(again).toEqual(one);
  expect(other.map((value, index) => String(value) === String(one[index]))).toEqual([true, false, false]);
});

it('may pass with None where the game lists null as a move', () => {
  expect(moveOf(inPython('return None'), { sight: { view: '{}', moves: '[1,null]' } })).toBe(null);
});

it.each([
  ['\n\ndef move(turn)\n  pass', /SyntaxError: expected ':' \(line 3\)\.$/],
  ['def move(turn):\nreturn 1', /IndentationError: .* \(line 2\)/],
  [
    '\nimport numpy as np',
    /No module named 'numpy' \(line 2\)\. A bot can import only from Python's standard library/,
  ],
  ['def play(turn): pass', /no function to call for its moves\. Write "def move\(turn\):"/],
  ['while True:\n  line = input()', /EOFError.* \(line 2\)\. A bot has no input/],
])('says why a bot does not load: %#', (source, fault) => {
  expect(run(python(source), { turns: 0 }).fault).toMatch(fault);
});

it.each([
  ['import json\nreturn json.loads("{")', /JSONDecodeError: .* \(line 3\)\.$/],
  ['return turn["moves"]', /TypeError: .* \(line 2\)/],
  ['turn.roll(0)', /roll\(n\) needs a whole number .*line 2/],
  ['pass', /returned None in place of a move/],
  ['return {1}', /not JSON: Object of type set/],
  ['return [float("inf")]', /not JSON: Out of range/],
  ['exit()', /SystemExit.*line 2.*does not exit/],
])('explains %s', (body, fault) => {
  expect(run(inPython(body)).fault).toMatch(fault);
});
