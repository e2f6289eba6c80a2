// `mtcg play --battles`: pairs of battles, as two bots play them in a tournament.
import { randomUUID } from 'node:crypto';
import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { recordOf } from '../api/battle-reply.js';
import { unratedPlayer } from '../battles/start.js';
import { FORMAT_VERSION } from '../contests/rules/index.js';
import { newMatch } from '../contests/rules/match.js';
import { groupAt, type PairedSetup, repeatsOf, setupsOf } from '../contests/rules/pairs.js';
import type { Pair } from '../games/game.js';
import { textOfMoves } from '../games/moves/stored.js';
import { NEW_STANDING } from '../games/ratings.js';
import { mapPair } from '../games/sides.js';
import { cannotWrite } from './file-error.js';
import { hasHuman, type LocalPlayer, type Played, playBattle, type Table } from './play-battle.js';
import { report, reportBot } from './play-report.js';
import { Series } from './play-tally.js';
import { ProgressLine } from './progress.js';

interface SeriesOptions {
  seed: string;
  battles: number;
  opening: number;
  json?: boolean | undefined;
  out?: string | undefined;
}

export async function playSeries(
  table: Table,
  players: Pair<LocalPlayer>,
  options: SeriesOptions,
): Promise<void> {
  const { seed, battles, opening, out } = options;
  const rules = { seed, battles, opening, formatVersion: FORMAT_VERSION, allowsDraws: true };
  const match = newMatch(1, [0, 1]);
  const series = new Series(players);
  const wantsLog = hasHuman(players);
  const seatedFor = ({ seats }: PairedSetup) =>
    mapPair(seats, (contender) => players[contender] as LocalPlayer);
  const progress = new ProgressLine('Playing', 'battles');
  /** The pairs that have been counted already, as repeats of an earlier one. */
  const repeats = new Set<number>();
  /** Only the first forfeit of each player is shown. */
  const forfeiters = new Set<LocalPlayer>();
  if (out) await mkdir(out, { recursive: true }).catch(cannotWrite(out));

  async function playGroup(index: number) {
    const setups = setupsOf(match, rules, groupAt(index, battles));
    const results: Played[] = [];
    for (const setup of setups) {
      const played = await playBattle(table, seatedFor(setup), setup, { wantsLog });
      if (wantsLog) report(played, seatedFor(setup), '\n');
      results.push(played);
    }
    return { index, setups, results };
  }

  async function count({ index, setups, results }: Awaited<ReturnType<typeof playGroup>>): Promise<void> {
    if (repeats.has(index)) return;
    const before = repeats.size;
    for (const later of repeatsOf(index, results, battles)) repeats.add(later);
    series.add(setups, results, 1 + repeats.size - before);
    for (const [place, setup] of setups.entries()) {
      const [played, number] = [results[place] as Played, 2 * index + place + 1];
      const seated = seatedFor(setup);
      if (out) await saveRecord(join(out, `battle-${number}.json`), table, seated, setup, played);
      if (wantsLog || !played.fault || forfeiters.has(seated[played.fault.seat])) continue;
      forfeiters.add(seated[played.fault.seat]);
      progress.erase();
      reportBot(played, seated, played.fault.seat);
      process.stderr.write(`That was battle ${number}. With --out FOLDER, each battle's record is saved.\n`);
    }
    if (!wantsLog) progress.show(series.battles, battles);
  }

  // The pairs are played side by side, but counted in order, so the result does not depend on the number of cores.
  const underWay: ReturnType<typeof playGroup>[] = [];
  const atOnce = hasHuman(players) ? 1 : 4 * table.bots.size;
  try {
    for (let index = 0; 2 * index < battles; index++) {
      if (repeats.has(index)) continue;
      const playing = playGroup(index);
      // A failure is thrown later, when this pair is counted.
      playing.catch(() => {});
      underWay.push(playing);
      if (underWay.length >= atOnce || index === 0) await count(await (underWay.shift() as typeof playing));
    }
    for (const playing of underWay) await count(await playing);
  } finally {
    progress.erase();
  }
  process.stdout.write(options.json ? series.json() : series.text(table.rules.game));
}

function saveRecord(
  file: string,
  { rules, botClock }: Table,
  seated: Pair<LocalPlayer>,
  { seed, isReturn }: PairedSetup,
  played: Played,
): Promise<void> {
  const { winner, reason, checksum, moves, opening, scores } = played;
  const players = mapPair(seated, ({ name, entry, source }) =>
    unratedPlayer(0, name, source ? { ...entry, Bot: source.hash } : entry, NEW_STANDING.elo),
  );
  const start = { ...rules, id: randomUUID(), playedAtMs: Date.now(), seed, isRated: false };
  const botTerms = seated.some(({ source }) => source) ? { clock: botClock, opening, isReturn } : undefined;
  const battle = { ...start, players, winner, reason, checksum, moves: textOfMoves(moves), botTerms };
  return writeFile(file, recordOf({ battle, log: '', rounds: '[]', scores })).catch(cannotWrite(file));
}
