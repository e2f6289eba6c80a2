import { expect, test } from 'vitest';
import { savedRecord } from '../games/records/index.js';
import { runCli } from '../games/run-cli.js';

const roundsIn = (stdout) => stdout.match(/^ *\d+\. .*/gm);

test('any text is a seed, and gives the same game again', () => {
  const { status, stdout } = runCli(['war', '--seed', 'grüne Wiese']);
  expect(status).toBe(0);
  expect(stdout).toMatch(/[♣♦♥♠] vs .*\n\n(North|South) wins after \d+ rounds/s);
  expect(stdout).not.toContain('\x1b');
  expect(runCli(['war', '--seed', 'grüne Wiese']).stdout).toBe(stdout);
  expect(roundsIn(runCli(['war', '--seed', 'another']).stdout)).not.toEqual(roundsIn(stdout));
});

test('a random game prints the seed that repeats it', () => {
  const { stdout } = runCli(['war']);
  const [, seed] = /--seed (\w+)/.exec(stdout);
  expect(runCli(['war', '--seed', seed]).stdout).toBe(stdout);
});

test("a record's seed deals the server's game", () => {
  const { Seed, Rounds } = savedRecord('war');
  const sizes = runCli(['war', '--seed', Seed]).stdout.match(/\d+:\d+/g);
  expect(sizes).toEqual(Rounds.map((round) => round.DeckSizes.join(':')));
});

test('--step plays on to the end when the input ends', () => {
  const stepped = runCli(['war', '--step', '--seed', '7'], '\n\n');
  expect(stepped.status).toBe(0);
  expect(roundsIn(stepped.stdout)).toEqual(roundsIn(runCli(['war', '--seed', '7']).stdout));
});
