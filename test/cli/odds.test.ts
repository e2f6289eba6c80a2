import { expect, test } from 'vitest';
import { packageFile } from '../../src/lib/package-file.js';
import { ONE_LINE, runCli } from '../games/run-cli.js';
import { COURSE_DECKS } from '../games/support.js';

const TROLLS = 'Troll:10,Troll:10,Troll:10,Troll:10';

test('prints the exact odds', () => {
  const { status, stdout } = runCli(['odds', ...COURSE_DECKS]);
  expect(status).toBe(0);
  expect(stdout.match(/[\d.]+%/g)).toEqual(['49.9613%', '49.9613%', '0.0773%']);
});

test('takes boosters and plugins, and shows how it read each name', () => {
  const deck = 'Ice Vampire: 12.5 :boost, Elf:1, Elf:1, Elf:1';
  const { stdout } = runCli(['odds', '--plugin', packageFile('examples/plugin'), deck, TROLLS]);
  expect(stdout).toContain('Ice Vampire 12.5 (ice vampire, boosted)');
});

test.each([
  ['Ork:1,Ork:1', 'needs 4 cards, not 2'],
  ['Ork,Ork:1,Ork:1,Ork:1', '"Ork" in the second deck'],
  ['Ork:1000001,Ork:1,Ork:1,Ork:1', '"Ork:1000001"'],
  ['Ork:1:boost,Ork:1:boost,Ork:1,Ork:1', 'only one card'],
])('refuses %s in one line', (deck, cause) => {
  const { status, stderr } = runCli(['odds', TROLLS, deck]);
  expect(status).toBe(1);
  expect(stderr).toContain(cause);
  expect(stderr).toMatch(ONE_LINE);
});
