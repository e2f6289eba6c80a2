import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { BUILT_IN_GAMES } from '../../src/games/built-in.js';
import { closingLines } from '../../src/games/record.js';
import { packageFile } from '../../src/lib/package-file.js';
import { recordFile, savedRecord } from '../games/records/index.js';
import { ONE_LINE, runCli } from '../games/run-cli.js';

const folder = mkdtempSync(join(tmpdir(), 'mtcg-replay-'));
afterAll(() => rmSync(folder, { recursive: true }));

function replayOf(content) {
  writeFileSync(join(folder, 'battle.json'), content);
  return runCli(['replay', join(folder, 'battle.json')]);
}

test.each(['mtcg', 'war'])('prints the log of a %s record and nothing else', (game) => {
  const record = savedRecord(game);
  const stdout = BUILT_IN_GAMES.current(game).play(record.Players, record.Seed).log() + closingLines(record);
  expect(runCli(['replay', recordFile(game)])).toMatchObject({ status: 0, stdout });
});

test('reads UTF-16, as PowerShell saves it', () => {
  expect(replayOf(Buffer.from(`\ufeff${JSON.stringify(savedRecord('mtcg'))}\r\n`, 'utf16le')).status).toBe(0);
});

test('needs the plugins that the record names', () => {
  const args = ['replay', recordFile('crypt')];
  expect(runCli(args)).toMatchObject({ status: 1, stderr: expect.stringContaining('plugin crypt 1.0.0') });
  expect(runCli([...args, '--plugin', packageFile('examples/plugin')]).status).toBe(0);
});

test('says when there were no rounds to check', () => {
  const result = replayOf(JSON.stringify({ ...savedRecord('war'), Rounds: null }));
  expect(result).toMatchObject({ status: 0, stderr: expect.stringContaining('no rounds') });
});

test('a record cannot send control characters to the terminal', () => {
  const { stdout } = replayOf(
    JSON.stringify(savedRecord('war')).replaceAll('"red"', '"\\u001b[2J\\r\u202ered"'),
  );
  expect(stdout).toContain('WAR: \\u001b[2J\\u000d\\u202ered vs blue');
});

test.each([
  ['a changed winner', JSON.stringify({ ...savedRecord('war'), Winner: null }), 'Winner is null'],
  ['a log', 'WAR: red vs blue', 'format=json'],
  ['an empty file', '', 'is empty'],
  ['an error body', '{"status":404}', 'not a battle record'],
])('fails on %s in one line', (_title, content, cause) => {
  const { status, stderr } = replayOf(content);
  expect(status).toBe(1);
  expect(stderr).toContain(cause);
  expect(stderr).toMatch(ONE_LINE);
});

test('fails on a missing file in one line', () => {
  expect(runCli(['replay', join(folder, 'none')])).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(ONE_LINE),
  });
});
