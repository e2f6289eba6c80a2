// What holds alike for bots in JavaScript and in Python.
import { describe, expect, it } from 'vitest';
import { Bot } from '../../src/sandbox/bot.js';
import { moveOf, run, SIGHT, setupOf } from './answers.js';
import { inJavaScript, inPython, javascript, python } from './support.js';

const BOTS = {
  javascript: {
    whole: javascript,
    echoes: inJavaScript('return { view, moves, seat, increment: clock.increment, text: "é\\0😀" };'),
    changesView: inJavaScript('view.cards.push(moves.pop()); return view;'),
    counts: 'let count = 0;\nexport default () => ++count;',
    litters: inJavaScript('globalThis.left = Object.prototype.left = 1; JSON.parse = null; return 1;'),
    grows: inJavaScript('return new Uint8Array(100 << 20).fill(1).length >> 20;'),
    rolls: inJavaScript(
      'const counts = [0, 0, 0]; for (let i = 0; i < 9000; i++) counts[roll(3)]++; return [counts, Math.random()];',
    ),
    burns: inJavaScript(
      'const first = fuel(); let n = 0; while (fuel() > 0) n++; return [first, n, clock.seconds, typeof left];',
    ),
    times: inJavaScript(
      'const [date, began] = [Date.now(), performance.now()]; while (performance.now() - began < 30); return Date.now() - date;',
    ),
    sleeps: javascript(
      'export default async () => { await new Promise((done) => setTimeout(done, 30)); return 1; };',
    ),
    loadsSlowly: 'while (performance.now() < 30);\nexport default ({ clock }) => clock.seconds;',
    remembers:
      'const seen = [];\nexport default ({ roll }) => { seen.push(new Uint8Array(1 << 20).fill(roll(99))); console.log(seen.length); return seen.map((a) => a[7]); };',
    printsAndCrashes: inJavaScript(
      "for (let i = 0; i < 30000; i++) console.log('line', i);\nthrow Error('no');",
    ),
    returns: (text) => inJavaScript(`return ${text};`),
    failsOnLine3: ['//', 'export default () => {', '  throw Error("a\\x1b\\nb");', '};'],
  },
  python: {
    whole: python,
    echoes: inPython(
      'return dict(view=turn.view, moves=turn.moves, seat=turn.seat, increment=turn.clock["increment"], text="é\\0😀")',
    ),
    changesView: inPython('turn.view["cards"].append(turn.moves.pop())\nreturn turn.view'),
    counts: 'count = 0\ndef move(turn):\n  global count\n  count += 1\n  return count',
    litters: inPython('import builtins, json\nbuiltins.left = 1\njson.loads = None\nreturn 1'),
    grows: inPython('return len(bytearray(90 << 20)) + (10 << 20) >> 20'),
    rolls: inPython(
      'import random\ncounts = [0, 0, 0]\nfor _ in range(9000): counts[turn.roll(3)] += 1\nreturn [counts, random.random()]',
    ),
    burns: inPython(
      'first, n = turn.fuel(), 0\nwhile turn.fuel() > 0: n += 1\nreturn [first, n, turn.clock.seconds, "left" in __builtins__]',
    ),
    times: inPython(
      'import time\ndate, began = time.time(), time.monotonic()\nwhile time.perf_counter() - began < 0.03: pass\nreturn round(1000 * (time.time() - date))',
    ),
    sleeps: inPython('import time\ntime.sleep(0.03)\nreturn 1'),
    loadsSlowly: 'import time\ntime.sleep(0.03)\ndef move(turn): return turn.clock.seconds',
    remembers:
      'seen = []\ndef move(turn):\n  seen.append(bytes([turn.roll(99)]) * (4 << 20))\n  print(len(seen))\n  return [a[7] for a in seen]',
    printsAndCrashes: inPython('for i in range(30000): print("line", i)\nraise ValueError("no")'),
    returns: (text) => inPython(`return ${text}`),
    failsOnLine3: ['#', 'def move(turn):', '  raise ValueError("a\\x1b\\nb")'],
  },
};

describe.each(Object.entries(BOTS))('a bot in %s', (_language, bots) => {
  const clock = { seconds: 1, increment: 0.01 };

  it('is given its turn, as a copy of its own', () => {
    expect(moveOf(bots.echoes)).toEqual({
      view: { cards: [1, 2] },
      moves: [1, 2, 3],
      seat: 1,
      increment: 0.1,
      text: 'é\0😀',
    });
    expect(run(bots.changesView, { turns: 2 }).moves).toEqual(Array(2).fill({ cards: [1, 2, 3] }));
  });

  it('keeps its variables for one battle, apart from the others that are open', () => {
    const open = Array.from({ length: 4 }, () => new Bot(setupOf(bots.whole(bots.counts))));
    for (const bot of open) bot.load();
    for (const move of ['1', '2']) expect(open.map((bot) => bot.move(SIGHT, 0))).toEqual(Array(4).fill(move));
    for (const bot of [...open, ...open]) bot.close();
    expect(() => open[0].move(SIGHT, 0)).toThrow('closed');
    expect(run(bots.whole(bots.counts), { turns: 2 }).moves).toEqual([1, 2]);
  });

  it('runs the very same instructions, whatever ran before it', () => {
    const first = run(bots.burns, { clock, turns: 2 });
    for (const earlier of [bots.litters, bots.grows, bots.sleeps]) {
      run(earlier, { clock: { seconds: 0.02, increment: 0 } });
      run(earlier);
      expect(run(bots.burns, { clock, turns: 2 })).toEqual(first);
    }
  });

  it('may use 100 MiB', () => {
    expect(moveOf(bots.grows)).toBe(100);
  });

  it('rolls evenly, by its dice alone', () => {
    const [counts, random] = moveOf(bots.rolls, { dice: 'one' });
    expect(counts.map((count) => Math.round(count / 300))).toEqual([10, 10, 10]);
    expect(moveOf(bots.rolls, { dice: 'one' })).toEqual([counts, random]);
    expect(moveOf(bots.rolls, { dice: 'two' })[1]).not.toBe(random);
  });

  it('has the increment as its fuel, and keeps the time that it does not use', () => {
    const { moves, instructions } = run(bots.burns, { clock, turns: 3 });
    expect(moves.map(([fuel, , seconds]) => [fuel.toFixed(1), seconds.toFixed(2)])).toEqual(
      Array(3).fill(['1.0', '1.01']),
    );
    expect(instructions / 1e10).toBeCloseTo(0.03, 2);
    expect(moveOf(bots.whole(bots.loadsSlowly), { clock, turns: 5 })).toBeCloseTo(1 - 0.03 + 5 * 0.01, 2);
  });

  it('reads its own clock wherever it asks the time, and spends it by sleeping', () => {
    expect(moveOf(bots.times)).toBe(30);
    expect(run(bots.sleeps, { clock: { seconds: 0.05, increment: 0.01 }, turns: 9 })).toMatchObject({
      moves: [1, 1],
      fault: expect.stringMatching('ran out of time'),
      instructions: 0.08e10,
    });
  });

  it('goes on after a rest as if it had had none, also once its memory has grown', () => {
    const setup = setupOf(bots.whole(bots.remembers));
    let bot = new Bot(setup);
    bot.load();
    const moves = [1, 2, 3, 4].map(() => {
      const resting = structuredClone(bot.rest());
      run(bots.litters);
      bot = new Bot(setup, resting);
      return JSON.parse(bot.move(SIGHT, 1));
    });
    bot.close();
    expect({ moves, output: bot.output, instructions: bot.instructions }).toEqual(
      run(setup.source, { turns: 4 }),
    );
    expect(bot.output).toBe('1\n2\n3\n4\n');
  });

  it('keeps the first and the last of what it prints before a crash', () => {
    const { output, fault } = run(bots.printsAndCrashes);
    expect(fault).toMatch(/Error: no \(line 3\)\.$/);
    expect(output).toMatch(
      /^line 0\nline 1\n.*\n\[253354 bytes of output are left out here\]\n.*line 29999\n$/s,
    );
    expect(output.length).toBeLessThan(65_600);
  });

  it('may move up to 4 KiB exactly', () => {
    expect(moveOf(bots.returns(`"${'é'.repeat(2047)}"`))).toHaveLength(2047);
    expect(run(bots.returns(`"${'é'.repeat(2047)}x"`)).fault).toMatch('over 4 KiB');
  });

  it.each([
    ['a byte order mark', (text) => `\uFEFF${text}`],
    ['CRLF', (text) => text.replaceAll('\n', '\r\n')],
    ['UTF-16', (text) => Buffer.from(`\uFEFF${text}`, 'utf16le')],
    ['a shebang line', (text) => text.replace(/.*/, '\uFEFF#!/usr/bin/env something')],
  ])('loads with %s, and keeps its line numbers', (_name, saved) => {
    expect(run(bots.whole(saved(bots.failsOnLine3.join('\n')))).fault).toMatch(
      /^The bot failed with \w*Error: a\\u001b \(line 3\)\.$/,
    );
  });
});
