import { describe, expect, it } from 'vitest';
import { run } from './answers.js';
import { assembled, compiled, hasClang, inWat, wasm } from './support.js';

const printing = (text, length = text.replaceAll(/\\./g, '.').length) =>
  inWat(`(call $print (i32.const 1) (i32.const 0) (i32.const ${length}))`, { data: text });

it.each(['[1]', '[1]\\n', ' [ 1 ]\\r\\n', '[1]\\nmemo\\n'])('takes the answer %s', (text) => {
  expect(run(printing(text)).moves).toEqual([[1]]);
});

it.each([
  ['prints nothing', inWat(''), /printed nothing in place of one line of JSON/],
  [
    'prints its thoughts',
    printing('thinking\\n4\\n'),
    /printed "thinking" .* print everything else to standard error/,
  ],
  ['prints three lines', printing('4\\na\\nb\\n'), /more than a move and a memo/],
  ['prints a long memo', printing('4\\n', 65_539), /more than a move and a memo of 64 KiB/],
  [
    'divides by zero',
    inWat('(drop (i32.div_s (i32.const 1) (local.get $i)))'),
    /crashed with the error "divide by zero" \(in main\)/,
  ],
  [
    'is a library',
    wasm(assembled('(module (func (export "move")))')),
    /^The module does not export _start\. Build it as a program/,
  ],
  [
    'needs a browser',
    inWat('', { imports: '(import "env" "abort" (func))' }),
    /imports env.abort, .* wasm32-wasi/,
  ],
  [
    'is a native program',
    wasm(Buffer.from('\x7fELF and so on')),
    /^The module is damaged, or is no WebAssembly module\.$/,
  ],
  ['has data outside its memory', inWat('', { more: '(data (i32.const 999999) "x")' }), /cannot be started/],
])('explains a program that %s', (_name, source, fault) => {
  expect(run(source).fault).toMatch(fault);
});

describe.skipIf(!hasClang)('a bot in C++', () => {
  it('reads its turn, has its memo back, and keeps nothing else', () => {
    const source = compiled(`#include <iostream>
      #include <string>
      int runs;
      int main() {
        std::string turn;
        std::getline(std::cin, turn);
        std::cerr << "run " << ++runs << std::endl;
        std::cout << turn << "\\n" << "é \\"memo\\"" << std::endl;
      }`);
    const { moves, output } = run(source, { turns: 2 });
    const turn = { view: { cards: [1, 2] }, moves: [1, 2, 3], seat: 1 };
    expect(moves).toEqual([
      { ...turn, clock: { seconds: 5.1, increment: 0.1 }, memo: null },
      { ...turn, clock: { seconds: expect.closeTo(5.2), increment: 0.1 }, memo: 'é "memo"' },
    ]);
    expect(output).toBe('run 1\nrun 1\n');
  });

  it("has the bot's clock and dice, sleeps, finds no file, and may exit", () => {
    const source = compiled(`#include <chrono>
      #include <cstdio>
      #include <cstdlib>
      #include <random>
      #include <unistd.h>
      int main() {
        auto began = std::chrono::steady_clock::now();
        usleep(2000000);
        long slept = std::chrono::duration_cast<std::chrono::milliseconds>(std::chrono::steady_clock::now() - began).count();
        std::printf("[%ld, %u, %d, %d]\\n", slept, std::random_device()(), !std::fopen("/etc/passwd", "r"), !std::getenv("PATH"));
        std::exit(0);
      }`);
    const played = run(source, { turns: 3 });
    expect(played).toEqual({
      moves: Array(2).fill([2000, expect.any(Number), 1, 1]),
      fault: expect.stringMatching('ran out of time'),
      output: '',
      instructions: 5.3e10,
    });
    expect(played.moves[0][1]).not.toBe(played.moves[1][1]);
    expect(run(source, { turns: 3 })).toEqual(played);
    expect(run(source, { dice: 'other' }).moves[0][1]).not.toBe(played.moves[0][1]);
  });

  it('is told of a failed assertion, with its line', () => {
    expect(run(compiled('#include <cassert>\nint main() {\n  assert(1 > 2);\n}'))).toMatchObject({
      fault: expect.stringMatching('crashed with an abort, a panic or a failed assertion'),
      output: expect.stringMatching(/1 > 2 .*: 3\)/),
    });
  });
});
