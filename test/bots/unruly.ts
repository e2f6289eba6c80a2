import { moving } from './answers.js';

/**
 * Bots that load, and then lose on their first move, with the fault that each is given. They fit any game
 * that lists its moves. Those that are `slow` are stopped by the limit on time, so each takes a second.
 */
export const UNRULY = {
  loops: { source: moving('for (;;);'), fault: /out of fuel/ },
  catchesAndLoops: {
    source: moving('for (;;) try { for (;;); } catch {} finally { continue; }'),
    fault: /out of fuel/,
  },
  loopsInPromises: { source: moving('for (;;) new Promise(() => { for (;;); });'), fault: /out of fuel/ },
  loopsInAsyncAndMoves: {
    source: moving('(async () => { for (;;); })(); return moves[0];'),
    fault: /out of fuel/,
  },
  backtracks: { source: moving("/(a+)+b/.test('a'.repeat(60));"), fault: /out of fuel/ },
  hoards: {
    source: moving('const all = []; for (;;) all.push(new Uint8Array(1 << 20).fill(1));'),
    fault: /32 MiB of memory/,
  },
  hoardsSmallThings: {
    source: moving('for (let all = null; ; ) all = { all, a: [1, 2, 3], b: {} };'),
    fault: /32 MiB of memory/,
  },
  hoardsCatchesAndMoves: {
    source: moving(
      'try { for (const all = []; ; ) all.push(new ArrayBuffer(1 << 20)); } catch {}\nreturn moves[0];',
    ),
    fault: /32 MiB of memory/,
  },
  recurses: { source: moving('return 1 + move({});'), fault: /too deeply \(line 2\)/ },
  parsesDeeply: { source: moving("return JSON.parse('['.repeat(1e6));"), fault: /too deeply/ },
  evaluatesDeeply: { source: moving("return eval('['.repeat(1e6));"), fault: /too deeply/ },
  loopsInBuiltIn: {
    source: moving('return Array.prototype.indexOf.call({ length: 2 ** 53 - 1 }, 1);'),
    fault: /took over 1 s/,
    slow: true,
  },
  chainsPromises: {
    source: moving('const next = () => Promise.resolve().then(next); return next();'),
    fault: /returned a promise/,
  },
  returnsHugeText: { source: moving("return 'x'.repeat(1 << 20);"), fault: /over 4 KiB/ },
  returnsHugeList: { source: moving('return new Array(2 ** 32 - 1);'), fault: /over 4 KiB/ },
  returnsHugeTree: {
    source: moving('let tree = []; for (let i = 0; i < 60; i++) tree = [tree, tree]; return tree;'),
    fault: /over 4 KiB/,
  },
  returnsEndlessValue: {
    source: moving('const endless = () => ({ get next() { return endless(); } }); return endless();'),
    fault: /over 4 KiB|too deeply/,
  },
  returnsItself: { source: moving('const loop = []; loop.push(loop); return loop;'), fault: /not JSON/ },
  loopsInToJson: { source: moving('return { toJSON() { for (;;); } };'), fault: /out of fuel/ },
  throwsEndlessError: {
    source: moving('throw { get stack() { for (;;); } };'),
    fault: /cannot be shown/,
  },
  printsWithoutEnd: { source: moving("for (;;) console.log('again and again');"), fault: /out of fuel/ },
};

/** It adds a move to its own copy of the list, and plays that. Only the game can tell that it is illegal. */
export const CHANGES_ARGUMENTS = moving(
  "for (const key in view) delete view[key]; moves.unshift('mine'); return moves[0];",
);
