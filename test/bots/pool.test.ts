import { readdirSync, readFileSync } from 'node:fs';
import { getPriority } from 'node:os';
import pino from 'pino';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { DEFAULT_BOT_CLOCK } from '../../src/sandbox/limits.js';
import { Shares } from '../../src/workers/bots/shares.js';
import { BattlePool } from '../../src/workers/pool.js';
import {
  CPP_EXAMPLE,
  compiled,
  example,
  hasClang,
  inJavaScript,
  inPython,
  inWat,
  javascript,
} from '../sandbox/support.js';
import { eventually, times } from '../support/rig.js';
import { MISSES_THE_CACHE, SHORT_CLOCK, UNRULY, unruly } from './unruly.js';

const RANDOM = example('random.js');
const QUICK_CLOCK = { seconds: 1, increment: 0.01 };

let pool;
beforeAll(async () => {
  pool = await BattlePool.start(1, [], { log: pino({ level: 'silent' }) });
});
afterAll(() => pool.close());

function jobOf(sources, options?) {
  const rules = pool.games.rulesOf('connect4');
  return {
    rules,
    seed: 'c0ffee',
    entries: [{}, {}],
    sources,
    botClock: DEFAULT_BOT_CLOCK,
    moves: [],
    ...options,
  };
}
/** Without the real time that the bots took, which is all that may differ between two runs. */
const play = (sources, { owner = 1, goOn = undefined, ...options } = {}) =>
  pool.bots
    .playWhole(owner, jobOf(sources, options), goOn)
    .then((played) => ({ ...played, botsMs: undefined }));

/** A battle in which the second seat is a player's, who takes the columns from the right. */
function against(source, { owner = 1, battle = 'battle', ...options } = {}) {
  const moves = [];
  /** From which move on each task was given the battle. */
  const firstNumbers = [];
  async function next(key = battle) {
    async function readJob(firstNumber) {
      firstNumbers.push(firstNumber);
      return jobOf([source, null], { ...options, moves: moves.slice(firstNumber - 1) });
    }
    const played = await pool.bots.answer({ owner, battle: key, number: moves.length + 1, readJob });
    moves.push(...played.moves.map(([, move]) => move), String(7 - (moves.length % 3)));
    return played;
  }
  return { next, firstNumbers };
}

it('gives the same battle for the same seed, and another for another', async () => {
  const [one, again, other] = await Promise.all(
    ['1', '1', '2'].map((seed) => play([RANDOM, example('random.py')], { seed })),
  );
  expect(one.result.reason).toBe('rules');
  expect(again).toEqual(one);
  expect(other.moves).not.toEqual(one.moves);
});

describe('an unruly bot', () => {
  const witnesses = [
    inJavaScript(
      'let depth = 0; try { (function down() { depth++; down(); })(); } catch {}\nconsole.log(depth); return moves[roll(3)];',
    ),
    inPython('print(id(object()), turn.fuel())\nreturn turn.moves[-1]'),
  ];
  let undisturbed;
  beforeAll(async () => {
    undisturbed = await play(witnesses);
    expect(undisturbed.result.reason).toBe('rules');
  });

  it.each(UNRULY)('in $language that $deed loses, and harms no other', async ({ source, fault }) => {
    expect(await play([RANDOM, source], { botClock: SHORT_CLOCK })).toMatchObject({
      result: { winner: 0, reason: 'forfeit' },
      fault: { seat: 1, reason: expect.stringMatching(fault) },
    });
    expect(await play(witnesses)).toEqual(undisturbed);
  });

  it('recurses to the same depth before and after the compiler has optimised it', async () => {
    const source = inWat('(call $print (i32.const 2) (i32.const 0) (i32.const 1)) (call $main)');
    const [first, ...later] = await times(4, () => play([source, RANDOM]));
    expect(first.outputs[0].length).toBeGreaterThan(50_000);
    expect(later).toEqual(Array(3).fill(first));
  });

  it('forfeits by the last resort, if its instructions are slow', async () => {
    const { fault } = await play([MISSES_THE_CACHE, RANDOM], { botClock: { seconds: 0.06, increment: 0 } });
    expect(fault).toEqual({
      seat: 0,
      reason: expect.stringMatching('kept the processor busy for over 30 times'),
    });
    expect(await play(witnesses)).toEqual(undisturbed);
  });
});

describe('a bot that waits for a player', () => {
  const COUNTS = javascript(
    'let count = 0; export default ({ roll }) => { console.log(roll(99)); return ++count; };',
  );

  it('goes on from where it was, however many others wait too', async () => {
    const battles = Array.from({ length: 100 }, (_, index) =>
      against(index % 2 ? COUNTS : example('random.py'), { battle: `many ${index}` }),
    );
    for (let round = 0; round < 3; round++) for (const battle of battles) await battle.next();
    expect(battles.map(({ firstNumbers }) => firstNumbers)).toEqual(Array(100).fill([1, 2, 4]));
  });

  it('comes to the very same on a server that has never seen its battle', async () => {
    const [kept, lost] = [against(COUNTS, { battle: 'kept' }), against(COUNTS)];
    for (const count of [1, 2, 3]) {
      const { moves, outputs, instructions } = await kept.next();
      expect(await lost.next(`lost ${count}`)).toMatchObject({ moves, outputs, instructions });
      expect(moves).toEqual([[0, String(count)]]);
    }
    expect(lost.firstNumbers).toEqual([1, 1, 1]);
  });

  it("is not pushed out by another owner's hoarders", async () => {
    const honest = against(COUNTS, { battle: 'honest' });
    await honest.next();
    const hoarder = javascript(
      'const kept = new Uint8Array(60 << 20).fill(1); export default () => kept[0];',
    );
    for (let index = 0; index < 6; index++)
      await against(hoarder, { owner: 2, battle: `hoard ${index}` }).next();
    await honest.next();
    expect(honest.firstNumbers).toEqual([1, 2]);
  });
});

describe('the threads', () => {
  it('leave one free while it is to be spared, and then all go to work again', async () => {
    let spared = 1;
    const shares = new Shares(['a', 'b', 'c'], 3, () => spared);
    const ends = [];
    for (let work = 0; work < 6; work++) shares.take('owner', () => new Promise((end) => ends.push(end)));
    expect(ends).toHaveLength(2);
    spared = 0;
    ends[0]();
    await eventually(() => expect(ends).toHaveLength(4));
  });

  it('count the traffic of live players as heavy only while it lasts', async () => {
    const { rules, seed, entries } = jobOf([]);
    await eventually(async () => {
      await times(100, () => pool.turn({ rules, seed, from: entries, viewers: [] }, 0));
      expect(pool.bots.traffic.isHeavy).toBe(true);
    });
    await eventually(() => expect(pool.bots.traffic.isHeavy).toBe(false));
  });

  it('are shared by time, so one owner of slow battles has one for many of a quick owner', async () => {
    const order = [];
    const keepPlaying = (owner, source, count) =>
      times(count, () =>
        play([source, RANDOM], { owner, botClock: SHORT_CLOCK }).then(() => order.push(owner)),
      );
    await Promise.all([
      keepPlaying('slow', unruly('javascript', 'loops'), 10),
      keepPlaying('quick', RANDOM, 20),
    ]);
    expect(
      order.slice(0, order.lastIndexOf('quick')).filter((owner) => owner === 'slow').length,
    ).toBeLessThan(6);
  });

  it("let a contest and another player go on beside one player's endless uploads and practice", async () => {
    const endless = { seconds: 60, increment: 0 };
    const stop = new AbortController();
    const goOn = () => stop.signal.throwIfAborted();
    const hogging = Promise.allSettled([
      ...Array.from({ length: 5 }, () => pool.bots.check(9, javascript('for (;;);'), endless, goOn)),
      pool.bots.answer({ owner: 9, battle: 'hog', number: 1, readJob: async () => undefined }),
    ]);
    expect((await play([RANDOM, RANDOM])).result.reason).toBe('rules');
    expect((await against(RANDOM, { battle: 'beside' }).next()).moves).toHaveLength(1);
    stop.abort('unwanted');
    expect((await hogging).map(({ reason }) => reason)).toEqual([...Array(5).fill('unwanted'), undefined]);
  });

  it.runIf(process.platform === 'linux')('have a lower priority than the rest of the process', async () => {
    await play([RANDOM, RANDOM]);
    const priorities = readdirSync('/proc/self/task').map((id) =>
      Number(readFileSync(`/proc/self/task/${id}/stat`, 'utf8').split(') ')[1].split(' ')[16]),
    );
    expect(Math.max(...priorities)).toBeGreaterThan(getPriority());
  });
});

describe('the examples', () => {
  async function winsOf(source, rival, battles) {
    const played = await times(battles, (index) =>
      play(index % 2 ? [rival, source] : [source, rival], { seed: `${index}`, botClock: QUICK_CLOCK }),
    );
    expect(played.filter(({ fault }) => fault)).toEqual([]);
    return played.filter(({ result }, index) => result.winner === index % 2).length;
  }

  it('look-ahead.js mostly beats both random ones', async () => {
    for (const rival of [RANDOM, example('random.py')])
      expect(await winsOf(example('look-ahead.js'), rival, 40)).toBeGreaterThan(32);
  });

  it.each(['alpha-beta.js', 'alpha-beta.py'])('%s beats look-ahead.js from both seats', async (file) => {
    expect(await winsOf(example(file), example('look-ahead.js'), 4)).toBe(4);
  });

  it.skipIf(!hasClang)('alpha-beta.cpp does so too, built by its own command', async () => {
    expect(await winsOf(compiled(CPP_EXAMPLE), example('look-ahead.js'), 4)).toBe(4);
  });
});
