import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import pino from 'pino';
import { describe, expect, it } from 'vitest';
import { packageFile } from '../../src/lib/package-file.js';
import { DEFAULT_BOT_CLOCK } from '../../src/sandbox/limits.js';
import { BattlePool } from '../../src/workers/pool.js';
import { javascript } from '../sandbox/support.js';
import { movesPlugin } from '../support/moves.js';
import { launchMtcg } from '../support/processes.js';
import { scratchFolder } from '../support/stores.js';
import { complaintOf } from './outcomes.js';

const RANDOM = readFileSync(packageFile('examples/bots/random.js'), 'utf8');
const KUHN = ['--plugin', packageFile('examples/games/kuhn.js')];
const TRIAL = [
  '--plugin',
  movesPlugin({
    words: `moves: () => ['Go', 'go', 'Stop', '7', '1-2', { a: 1, b: 2 }, null],
      apply: ({ state }) => ({ ...state, sum: state.sum + 1.5 })`,
    typed: `moves: undefined, move: { type: 'integer' }, checkMove: ({ move }) => (move > 10 ? 'Too far.' : undefined)`,
    entered: `entry: { type: 'integer' }, computerEntry: ({ rival }) => rival + 1, bord() {},
      start: ({ entries }) => entries, turn: () => null, view: ({ state }) => state, winner: ([a, b]) => (a > b ? 0 : 1)`,
    broken: `apply({ state }) { console.log('so far', state.sum); console.log('and no further'); return state.no.such; }`,
    impure: 'start: () => ({ ...usual.start(), luck: Math.random() })',
    steady: 'computerMove: () => 1',
    endless: 'turn: ({ next }) => next',
  }),
];

const cwd = scratchFolder();
for (const [name, source] of Object.entries({
  'random.js': RANDOM,
  'notepad.js': Buffer.from(`\ufeff${RANDOM.replaceAll('\n', '\r\n')}`, 'utf16le'),
  'latin.js': Buffer.from(`// caf\xe9\n${RANDOM}`, 'latin1'),
  'first.js': 'export default ({ moves }) => moves[0];',
  'unfinished.js': '\nexport default (',
  'talks.js':
    "export default ({ view, moves }) => { console.log('I hold', view.Cards[1], '\\x1b[2J'); return moves[0]; }",
  'throws.js':
    "export default ({ seat, moves }) => {\n  console.log('here');\n  return seat ? moves.no.such : moves[0];\n}",
}))
  writeFileSync(join(cwd, name), source);

/** Without `input`, the standard input stays open, as a terminal's does. */
async function play(args, input = undefined) {
  const { child, output, ended } = launchMtcg(['play', ...args], { cwd });
  if (input !== undefined) child.stdin.end(input);
  return { code: await ended, ...output };
}
const movesIn = ({ stdout }) =>
  [...stdout.matchAll(/^ *\d+\. .*?: (.*)$/gm)].map(([, move]) => JSON.parse(move));

describe('mtcg play, in a game with moves', () => {
  it("gives bots the moves that they make in a server's pool, however their files are saved", async () => {
    const pool = await BattlePool.start(1, [], { log: pino({ level: 'silent' }) });
    const job = {
      botClock: DEFAULT_BOT_CLOCK,
      rules: pool.games.rulesOf('connect4'),
      seed: 'c0ffee',
      entries: [{}, {}],
      moves: [],
    };
    const { moves } = await pool.bots
      .playWhole(1, { ...job, sources: [javascript(RANDOM), javascript(RANDOM)] })
      .finally(() => pool.close());
    const played = await play(['connect4', 'random.js', 'notepad.js', '--seed', 'c0ffee']);
    expect(movesIn(played)).toEqual(moves.map(([, move]) => JSON.parse(move)));
  });

  it('asks again after a wrong move, and ends with the battle though the input stays open', async () => {
    const { child, output, ended } = launchMtcg(['play', 'connect4', 'human', 'human']);
    child.stdin.write('\ufeff1\r\n 2 \r\n\r\n8\r\nleft\r\n[1\r\n1\n2\n1\n2\n1\n');
    expect(await ended).toBe(0);
    expect(output.stdout.match(/Move 3 for human 1, one of \[1,2,3,4,5,6,7\]: /g)).toHaveLength(5);
    expect(output.stdout).toMatch(
      /not one of the legal moves.*The move ends too early.*\nhuman 1 wins\.\n$/s,
    );
  });

  it('takes a text without its quotes and in any case, and other moves as JSON', async () => {
    const typed = ['GO', 'go', 'Go', 'sTOP', '7', '1-2', '{"b": 2, "a": 1}', 'null'];
    const played = await play(['words', 'human', 'computer', ...TRIAL], typed.join('\n'));
    expect(movesIn(played)).toEqual(['go', 'Go', 'Stop', '7', '1-2', { a: 1, b: 2 }, null]);
    const { stdout } = await play(['typed', 'human', 'human', ...TRIAL], 'ten\n11\n10\n');
    expect(stdout).toMatch(/Move must be integer\..*Too far\..*human 1 wins/s);
  });

  it('ends cleanly when the input does', async () => {
    expect(await play(['connect4', 'computer', 'human', '--seed', '1'], '4\n')).toMatchObject({
      code: 0,
      stderr: 'The input ended before the battle did. Start it again with --seed 1\n',
    });
  });

  it("shows a person only their own cards, and a bot's output only after the end", async () => {
    const args = ['kuhn', 'human', 'talks.js', ...KUHN, '--seed', '1'];
    const { stdout, stderr } = await play(args, 'bet\n');
    expect(stdout).toMatch(
      /^Opener K\nDealer \?\n.*Opener K +bet\nDealer \? fold\n.*Scores: human 1, talks.js -1\n$/s,
    );
    expect(stdout).not.toContain('Q');
    expect(stderr).toContain('talks.js printed:\nI hold Q \\u001b[2J\n');
  });

  it('prints a tally, with seats in turn, and shows the first forfeit', async () => {
    const { stdout, stderr } = await play([
      'kuhn',
      'throws.js',
      'talks.js',
      ...KUHN,
      '--battles',
      '6',
      '--seed',
      '1',
    ]);
    const fault =
      /throws.js printed:\nhere\nthrows.js used 0.000 s of its clock, in \d+ instructions.\nthrows.js forfeits\. The bot failed with TypeError.*\(line 3\)\.\n/;
    expect(stderr).toMatch(new RegExp(`^${fault.source}That was battle 2\\. .*\nSee it`));
    const rows = stdout
      .trimEnd()
      .split('\n')
      .slice(3, 5)
      .map((row) => row.split(/ +/).slice(1).map(Number));
    const [won, drawn, lost, forfeited, score] = rows[0];
    expect([won + lost, drawn, forfeited]).toEqual([6, 0, 3]);
    expect(score).toBeCloseTo((won - (lost - 3) - 2 * 3) / 6, 1);
    expect(rows[1]).toEqual([lost, 0, won, 0, -score]);
    expect(await play(['kuhn', 'talks.js', 'throws.js', ...KUHN, '--seed', '1'])).toMatchObject({
      stdout: expect.stringContaining(
        'talks.js wins: throws.js forfeited.\nScores: talks.js 2, throws.js -2',
      ),
      stderr: expect.stringMatching(fault),
    });
  });

  it('does not take the repeats of a battle against the computer for evidence', async () => {
    const { stdout } = await play([
      'steady',
      'first.js',
      'computer',
      ...TRIAL,
      '--battles',
      '20',
      '--opening',
      '0',
    ]);
    expect(stdout).toContain('The same battles came again');
  });

  it('takes entries after the seats, keeps each with its player, and warns of a slip', async () => {
    const { stdout, stderr } = await play([
      'entered',
      'random.js',
      'computer',
      '5',
      '3',
      ...TRIAL,
      '--battles',
      '4',
    ]);
    expect(stdout).toMatch(/random.js +4 +0 +0 +0\n/);
    expect(stderr).toMatch(/^warning: "bord" is none of /);
    expect((await play(['entered', 'computer', 'random.js', '5', ...TRIAL])).stdout).toContain('[6,5]');
  });

  it('draws a battle after 2,000 moves', async () => {
    const { stdout } = await play(['endless', 'random.js', 'random.js', ...TRIAL]);
    expect(stdout).toMatch(/\n2000\. random.js 2: \d\n.*Draw, after 2000 moves\.\n$/s);
  });

  it.for(['human', 'computer', 'random.js'])(
    "shows the game's fault and output on a move of %s",
    async (seat) => {
      expect(await play(['broken', seat, 'human', ...TRIAL, '--seed', '1'], '1\n')).toMatchObject({
        code: 1,
        stdout: expect.stringContaining('so far 0\nand no further\n'),
        stderr: expect.stringMatching(
          /^error: broken failed .*--seed 1: .*'such'\) \(in apply, plugin.mjs:\d+:\d+\)\n$/,
        ),
      });
    },
  );

  it.for([
    [['connect4', 'human'], 'name two seats'],
    [['connect4', 'humna', 'computer'], 'Cannot read humna: no such file or directory. A seat is human'],
    [['connect4', 'latin.js', 'computer'], 'latin.js is not valid UTF-8'],
    [['connect4', 'human', 'unfinished.js'], /Cannot load the bot unfinished.js: .*SyntaxError.*line 2/],
    [['connect4', 'human', 'human', '4'], 'connect4 takes no entries'],
    [['connect4', 'human', 'human', '--battles', '0'], 'from 1 to 100000'],
    [['connect4', 'human', 'human', '--bot-clock', '5 + fast'], 'Write it as in 5+0.1'],
    [
      ['connect4', 'human', packageFile('examples/bots/alpha-beta.cpp')],
      'Compile other languages to .wasm first',
    ],
    [['war', '--battles', '2'], 'war plays itself'],
    [['typed', 'human', 'computer'], 'typed has no computer'],
    [['impure', 'human', 'human'], 'Math.random() cannot be replayed'],
  ])('refuses %s', async ([args, reason]) => {
    expect(await complaintOf(['play', ...args, ...TRIAL], { cwd })).toMatch(reason);
  });
});
