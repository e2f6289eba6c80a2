import { spawnSync } from 'node:child_process';
import { readFile } from 'node:fs/promises';
import { Command } from 'commander';
import { replay } from '../battles/replay.js';
import { localesToTry } from '../games/dialect.js';
import type { Side } from '../games/game.js';
import type { GameVersions } from '../games/game-versions.js';
import { messageOf, UserError } from '../lib/errors.js';
import { parseJson } from '../lib/json.js';
import { printableLine, printableLog } from '../lib/printable.js';
import { decodeText } from '../lib/text.js';
import { defaultLocale } from '../workers/dialects/locale.js';
import { POWERS_VARIABLE, powersOfProcess } from '../workers/dialects/powers.js';
import { loadPlugins } from '../workers/load-plugins.js';
import { flag, numberFlag, pluginOption, pluginsOf } from './options.js';
import { ProgressLine } from './progress.js';

const SEARCH_MS = 30_000;

export const replayCommand = new Command('replay')
  .description('play the record of a battle or a tournament again, offline, and fail if the outcome differs')
  .argument(
    '<file>',
    'a JSON record, as GET /battles/{id}?format=json or GET /tournaments/{id}/record gives it',
  )
  .addOption(pluginOption())
  .addOption(flag('--bot <file>', 'take this bot through the battle, and show what it prints and would play'))
  .addOption(
    numberFlag('--seat <number>', 'with --bot: the seat that it takes (default: the one that it played)', {
      max: 1,
    }),
  )
  .action(async (file: string, { bot, seat }: { bot?: string; seat?: Side }, command: Command) => {
    if (seat !== undefined && !bot) throw new UserError('--seat goes with --bot.');
    const { versions, sources } = await loadPlugins(pluginsOf(command));
    const json = await namingFile(file, async () => readJson(await readFile(file)));
    const isTournament = json instanceof Object && 'Format' in json;
    if (bot) {
      if (isTournament)
        throw new UserError("--bot takes the record of one battle, and this is a tournament's.");
      const { record } = await namingFile(file, async () => replay(json, versions));
      return (await import('./replay-bot.js')).followWithBot(record, { bot, seat, sources });
    }
    const checkRecord = isTournament ? checkTournament : checkBattle;
    const check = () => namingFile(file, async () => checkRecord(json, versions));
    const standard = check();
    const fitting = (await ifTrue(standard)) ?? (await inOtherLocales(check));
    if (!fitting && versions.plugins.length > 0 && passesWithOtherPowers()) return;
    const { text, mismatch, verdict } = fitting ?? (await standard);
    process.stdout.write(printableLog(text));
    if (mismatch) throw new UserError(printableLine(`${file} does not match its replay: ${mismatch}.`));
    // The verdict stays out of the standard output, which is then the very log that the players got.
    process.stderr.write(`${verdict}\n`);
  });

interface Checked {
  text: string;
  mismatch: string | undefined;
  /** What holds if there is no mismatch. */
  verdict: string;
}

const ifTrue = (checking: Promise<Checked>) =>
  checking.then(
    (checked) => (checked.mismatch ? undefined : checked),
    () => undefined,
  );

/** For a record of release 2.0.0 or earlier, which was played in its server's dialect. */
async function inOtherLocales(check: () => Promise<Checked>): Promise<Checked | undefined> {
  const endMs = performance.now() + SEARCH_MS;
  for (const locale of defaultLocale.isUsed ? localesToTry() : []) {
    defaultLocale.name = locale;
    const fitting = await ifTrue(check());
    if (fitting || performance.now() > endMs) return fitting;
  }
  return undefined;
}

/** The kind of powers holds for a whole process, so this runs the command again. It prints only a success. */
function passesWithOtherPowers(): boolean {
  if (powersOfProcess === 'libc') return false;
  const env = { ...process.env, [POWERS_VARIABLE]: 'libc' };
  const { status, stdout, stderr } = spawnSync(process.execPath, process.argv.slice(1), {
    env,
    maxBuffer: Number.POSITIVE_INFINITY,
  });
  if (status !== 0) return false;
  process.stdout.write(stdout);
  process.stderr.write(stderr);
  return true;
}

async function namingFile<Result>(file: string, work: () => Promise<Result>): Promise<Result> {
  try {
    return await work();
  } catch (error) {
    throw new UserError(printableLine(`Cannot replay ${file}: ${messageOf(error)}`));
  }
}

function checkBattle(json: unknown, versions: GameVersions): Checked {
  const { log, mismatch, checked } = replay(json, versions);
  const verdict = {
    rounds: 'Verified: the rounds and the winner follow from the seed and the entries.',
    moves: 'Verified: every move is legal, and the result agrees with the rules.',
    winner: 'The winner follows from the seed and the entries. The record has no rounds to check.',
  }[checked ?? 'winner'];
  return { text: log, mismatch, verdict };
}

async function checkTournament(json: unknown, versions: GameVersions): Promise<Checked> {
  const [{ replayTournament }, { standingsText }] = await Promise.all([
    import('../contests/results/replay.js'),
    import('../contests/results/text.js'),
  ]);
  const line = new ProgressLine('Replaying', 'matches');
  try {
    const { name, standings, mismatch } = replayTournament(json, versions, (done, total) =>
      line.show(done, total),
    );
    const verdict =
      'Verified: the seed fits its hash, and the table follows from the seed, the entries and any moves.';
    return { text: standingsText(name, standings), mismatch, verdict };
  } finally {
    line.erase();
  }
}

function readJson(bytes: Buffer): unknown {
  if (bytes.length === 0) throw new Error('The file is empty.');
  try {
    return parseJson(decodeText(bytes, 'The file'), 'The file');
  } catch (error) {
    throw new Error(`${messageOf(error)} Save a record with: curl -o FILE ".../battles/ID?format=json"`);
  }
}
