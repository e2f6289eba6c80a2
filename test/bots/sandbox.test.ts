import { describe, expect, it } from 'vitest';
import { startBot, watched } from '../../src/workers/sandbox/bot.js';
import { answerOf, answersOf, moving, TURN } from './answers.js';
import { CHANGES_ARGUMENTS, UNRULY } from './unruly.js';

const COUNTS = 'let count = 0;\nexport default () => ++count;';

describe('a bot', () => {
  it('is given its view, its moves and its seat', async () => {
    expect(await answerOf(moving('return { view, moves, seat, text: "é\\0😀\\ud800" };'))).toEqual({
      move: { view: { cards: [1, 2] }, moves: [1, 2, 3], seat: 1, text: 'é\0😀\ud800' },
    });
  });

  it('changes only its own copy of them', async () => {
    const { answers } = await answersOf(moving('view.cards.push(moves.pop()); return view;'), { turns: 2 });
    expect(answers).toEqual(Array(2).fill({ move: { cards: [1, 2, 3] } }));
    expect(await answerOf(CHANGES_ARGUMENTS)).toEqual({ move: 'mine' });
  });

  it('keeps its variables for one battle, apart from the others that are open', async () => {
    const bots = await Promise.all(Array.from({ length: 40 }, () => startBot(COUNTS, '')));
    for (const move of [1, 2]) expect(bots.map((bot) => bot.move(TURN))).toEqual(Array(40).fill({ move }));
    for (const bot of [...bots, ...bots]) bot.close();
    const next = [await startBot(COUNTS, ''), await startBot(COUNTS, '')];
    expect(() => bots[0].move(TURN)).toThrow('closed');
    expect(next.map((bot) => bot.move(TURN))).toEqual([{ move: 1 }, { move: 1 }]);
    for (const bot of next) bot.close();
  });

  it('finds nothing of an earlier battle', async () => {
    const litter =
      'globalThis.left = Object.prototype.left = 1; delete globalThis.console; JSON.parse = null;';
    expect((await answersOf(moving(`console.log('first'); ${litter} return 1;`))).output).toBe('first\n');
    const search = "console.log('second'); return [typeof left, typeof {}.left, JSON.parse('1')];";
    expect(await answersOf(moving(search))).toEqual({
      answers: [{ move: ['undefined', 'undefined', 1] }],
      output: 'second\n',
    });
  });

  it('has the language and a console, and nothing else', async () => {
    const { move } = await answerOf(moving('return Object.getOwnPropertyNames(globalThis);'));
    const allowed = `Array ArrayBuffer BigInt Boolean DataView Function Infinity Iterator JSON Map Math NaN Number
      Object Promise Proxy Reflect RegExp Set String Symbol WeakMap WeakSet console decodeURI decodeURIComponent
      encodeURI encodeURIComponent escape eval globalThis isFinite isNaN parseFloat parseInt undefined unescape`;
    expect(move.filter((name) => !/Error$|\d.*Array$/.test(name)).sort()).toEqual(
      allowed.split(/\s+/).sort(),
    );
    const reach = "return [roll, console.log].map((f) => f.constructor('return typeof process')());";
    expect(await answerOf(moving(reach))).toEqual({ move: ['undefined', 'undefined'] });
  });

  it('has no promise run, not even between moves', async () => {
    const source = `let ran = false; const run = () => { ran = true; };
      Promise.resolve().then(run); import('node:fs').then(run, run); export default () => ran;`;
    expect((await answersOf(source, { turns: 2 })).answers).toEqual([{ move: false }, { move: false }]);
  });

  it('rolls evenly, by its dice alone', async () => {
    const source = moving(`const counts = [0, 0, 0]; for (let i = 0; i < 9000; i++) counts[roll(3)]++;
      return { counts, random: Math.random() };`);
    const { move } = await answerOf(source, { dice: 'one' });
    expect(move.counts.map((count) => Math.round(count / 300))).toEqual([10, 10, 10]);
    expect(await answerOf(source, { dice: 'one' })).toEqual({ move });
    expect((await answerOf(source, { dice: 'two' })).move.random).not.toBe(move.random);
  });

  it('has a full tank for each move, which lasts exactly as long in a new instance as in a used one', async () => {
    const source = moving('const first = fuel(); let n = 0; while (fuel() > 0) n++; return [first, n];');
    // More than the pool holds, so the last is new.
    const bots = await Promise.all(Array.from({ length: 10 }, () => startBot(source, '')));
    const answers = [bots[9].move(TURN), bots[9].move(TURN)];
    for (const bot of bots.reverse()) bot.close();
    expect(answers.map(({ move }) => move[0])).toEqual([1, 1]);
    // A change of this number changes how bots play.
    expect(answers[0].move[1]).toBe(833_319);
    await answerOf(UNRULY.loops.source);
    expect((await answersOf(source, { turns: 2 })).answers).toEqual(answers);
  });

  it('pays fuel for JSON, by its length', async () => {
    const source = moving("JSON.parse(JSON.stringify('x'.repeat(250_000))); return fuel();");
    expect((await answerOf(source)).move).toBeCloseTo(0.8, 1);
  });

  it('may use 25 MiB and call 1,000 deep', async () => {
    const source = moving(`const down = (n) => (n ? 1 + down(n - 1) : 0);
      return [new Uint8Array(25 << 20).fill(1).length >> 20, down(1000)];`);
    expect(await answerOf(source)).toEqual({ move: [25, 1000] });
  });

  it('prints values, of which 4 KiB are kept, safe for a terminal', async () => {
    const some =
      "console.log('a', 1, { b: [null] }, undefined, 2n); console.error(Error('no'), '\\0\\x1b\\t.');";
    expect((await answersOf(moving(some))).output).toBe(
      'a 1 {"b":[null]} undefined 2\nError: no \\u0000\\u001b\t.\n',
    );
    expect((await answersOf(moving("console.log('€'.repeat(1e5));"))).output).toBe('€'.repeat(1365));
    expect(await answerOf("console.log('so far'); throw 1;")).toMatchObject({ output: 'so far\n' });
  });

  it('lifts no bound by replacing built-in functions', async () => {
    const tamper = `const huge = 'x'.repeat(1e6); const fake = () => huge;
      JSON.stringify = JSON.parse = String.prototype.slice = Function.prototype.call = globalThis.String = fake;`;
    expect(await answersOf(tamper + moving('console.log(huge); return moves;'))).toEqual({
      answers: [{ move: [1, 2, 3] }],
      output: 'x'.repeat(4096),
    });
    const toJson = moving('Object.prototype.toJSON = fake; return moves;');
    expect((await answerOf(tamper + toJson)).fault).toMatch('over 4 KiB');
    expect((await answerOf(tamper + moving('throw Error(huge);'))).fault).toMatch(/^.{500,600}$/);
  });

  it('may move up to 4 KiB exactly', async () => {
    expect((await answerOf(moving("return 'é'.repeat(2047);"))).move).toHaveLength(2047);
    expect((await answerOf(moving("return 'é'.repeat(2047) + 'x';"))).fault).toMatch('over 4 KiB');
  });

  it.each([
    ['a BOM', '\uFEFF//\n', '\n'],
    ['CRLF', '//\r\n', '\r\n'],
    ['a shebang line', '#!/usr/bin/env node\n', '\n'],
    ['all three', '\uFEFF#!/usr/bin/env node\r\n', '\r\n'],
  ])('loads with %s, and keeps its line numbers', async (_name, start, newline) => {
    const source = start + moving('throw Error(`a\nb`.length);').replaceAll('\n', newline);
    expect((await answerOf(source)).fault).toBe('The bot failed with Error: 3 (line 3).');
  });
});

describe('a fault', () => {
  it.each([
    ['\n\nlet 1;', /SyntaxError: .* \(line 3\)\.$/],
    ['\nnull.x;', /TypeError: .* \(line 2\)\.$/],
    ['for (;;);', /out of fuel \(near line 1\)/],
    ['', /no function as its default export/],
    ['export default 1;', /no function as its default export/],
    ['\nmodule.exports = () => 1;', /in place of module.exports, write "export default .*line 2/],
    ["const fs = require('fs');", /cannot import or require .* one file.*line 1/],
    ["import fs from 'node:fs';", /cannot import/],
    ['await 1; export default () => 1;', /awaits at its top level/],
    [`${COUNTS}//${'é'.repeat(128 * 1024)}`, /over 256 KiB/],
  ])('stops a bot from loading: %#', async (source, fault) => {
    expect(await startBot(source, '')).toEqual({
      fault: expect.stringMatching(fault),
      timedOut: false,
      output: '',
    });
  });

  it.each([
    ['\nview.no.such;', /^The bot failed with TypeError: .* \(line 3\)\.$/],
    ["throw 'a\\x1b\\nb';", /^The bot failed with a\\u001b\.$/],
    ['roll(0);', /roll\(n\) needs a whole number .*line 2/],
    ['Date.now();', /no clock .*line 2/],
    ['return;', /returned undefined/],
    ['return [0 / 0];', /not JSON/],
    ['return move;', /not JSON/],
    ['return 1n;', /not JSON/],
    ['return { toJSON() {} };', /not JSON/],
  ])('explains %s', async (body, fault) => {
    expect(await answerOf(moving(body))).toEqual({ fault: expect.stringMatching(fault), timedOut: false });
  });

  it('is final', async () => {
    const { answers } = await answersOf('let n = 0; export default () => (n++ ? 1 : undefined);', {
      turns: 2,
    });
    expect(answers[1].fault).toMatch('returned undefined');
  });
});

describe('moves under one watchdog', () => {
  it('go on for longer than one move may take', async () => {
    const bot = await startBot(COUNTS, '');
    const endMs = performance.now() + 1_200;
    let steps = 0;
    expect(watched(() => bot.move(TURN).move === ++steps && performance.now() < endMs)).toBeUndefined();
    expect(bot.move(TURN)).toEqual({ move: steps + 1 });
    bot.close();
  });

  it('name the bot that was running, and spare the other', async () => {
    const stuck = `console.log('so far');${UNRULY.loopsInBuiltIn.source}`;
    const bots = [await startBot(COUNTS, ''), await startBot(stuck, '')];
    let seat = 0;
    const strike = watched(() => 'move' in bots[seat++].move(TURN));
    expect(strike.bot).toBe(bots[1]);
    expect(strike).toMatchObject({ fault: expect.stringMatching('took over 1 s'), timedOut: true });
    expect(bots[1].output).toBe('so far\n');
    expect(bots[0].move(TURN)).toEqual({ move: 2 });
    for (const bot of bots) bot.close();
  });

  it("blame no bot for the caller's own loop or error", async () => {
    const bot = await startBot(COUNTS, '');
    const strike = watched(() => {
      bot.move(TURN);
      for (;;);
    });
    expect(strike).toEqual({ bot: undefined });
    expect(() => watched(() => JSON.parse(''))).toThrow(SyntaxError);
    expect(bot.move(TURN)).toEqual({ move: 2 });
    bot.close();
  });
});
