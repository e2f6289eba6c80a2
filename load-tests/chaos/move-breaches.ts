import { setTimeout as sleep } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import { GameVersions, readPlugin } from '../../dist/games/game-versions.js';
import type { MoveGame, Step } from '../../dist/games/moves/types.js';
import { COMPUTER } from '../../dist/games/record.js';
import { runSql } from '../../test/support/postgres.js';
import race from '../support/race-plugin.js';
import type { Cluster } from './cluster.js';
import { moveLine, type Scorebook, type Sheet } from './scorebook.js';
import type { Stage } from './workload.js';

/** For a deserted battle: its clock, a dead server's hold on it, and a busy machine. */
const LAST_ENDING_MS = 30_000;
/** A statement that was on its way when an outage began may still run. */
const CLOCK_TOLERANCE_MS = 500;

interface Stored {
  id: string;
  game: string;
  seed: string;
  startedAt: Date;
  names: string[];
  practiceSeat: number | null;
  moves: [seat: number, move: unknown][];
  clocks: number[];
  winner: number | null;
  reason: string;
}

/** Compares every battle with moves in the store with what its players were told. */
export async function moveVerdict({ cluster }: Stage, scorebook: Scorebook) {
  const { url } = cluster.postgres;
  const unended = await battlesThatDoNotEnd(url);
  const { games } = new GameVersions([await readPlugin(race)]);
  const battles: Stored[] = await runSql(
    url,
    `select b.id, game, seed, played_at as "startedAt", practice_seat as "practiceSeat", moves::json, clocks, winner, reason,
       array[coalesce(one.username, $1), coalesce(other.username, $1)] as names
     from battles b left join players one on one.id = first_id left join players other on other.id = second_id
     where reason <> 'running' and tournament_id is null and bot_terms is null`,
    [COMPUTER],
  );
  const breaches = battles.flatMap((battle) => {
    const [sheet, game] = [scorebook.sheetOf(battle.id), games.current(battle.game) as MoveGame];
    return [
      ...moveBreaches(battle, sheet),
      ...sightBreaches(battle, sheet, game),
      ...endingBreaches(battle, sheet),
      ...clockBreaches(battle, sheet, game, cluster),
    ].map((breach) => `battle ${battle.id}: ${breach}`);
  });

  const count = (wanted: string) => battles.filter(({ reason }) => reason === wanted).length;
  const interrupted = battles.filter((battle) => {
    const { sights } = scorebook.sheetOf(battle.id);
    return sights.some(({ Result, sentAtMs }) => !Result && outageMs(cluster, battle, sentAtMs) > 0);
  });
  if (cluster.outages.length > 0 && interrupted.length === 0)
    breaches.push('no battle went on after an outage');
  const moves = battles.reduce((sum, { moves }) => sum + moves.length, 0);
  const endings = ['rules', 'resigned', 'time', 'void'].map((reason) => `${count(reason)} ${reason}`);
  return {
    breaches: [...unended.map((id) => `battle ${id} does not end`), ...breaches],
    summary: [
      `${battles.length} battles had ${moves} moves, and these endings: ${endings.join(', ')}.`,
      `${interrupted.length} of them went on after an outage.`,
    ],
  };
}

/** It asks the store, since a request to a server would end a battle whose time is up. */
async function battlesThatDoNotEnd(url: string): Promise<string[]> {
  for (const endMs = Date.now() + LAST_ENDING_MS; ; await sleep(200)) {
    const running = await runSql(url, "select id from battles where reason = 'running'");
    if (running.length === 0 || Date.now() > endMs) return running.map(({ id }) => id);
  }
}

/** The players repeat each move until they know its fate, so the answered ones are exactly the stored ones. */
function moveBreaches({ moves, practiceSeat }: Stored, sheet: Sheet): string[] {
  const stored = moves.flatMap(([seat, move], index) =>
    seat === practiceSeat ? [] : moveLine(index + 1, seat, move),
  );
  return [
    ...[...sheet.moves]
      .filter((line) => !stored.includes(line))
      .map((line) => `${line} was answered, and is lost`),
    ...stored
      .filter((line) => !sheet.moves.has(line))
      .map((line) => `${line} is stored, and was refused or never sent`),
  ];
}

/** Whatever was shown follows from the stored moves, and is no older than what was shown before it was asked for. */
function sightBreaches({ moves, seed }: Stored, { sights }: Sheet, game: MoveGame): string[] {
  const positions = [game.start([{}, {}], seed)];
  for (const [index, [, move]] of moves.entries())
    positions.push((game.apply(positions[index], JSON.stringify(move), seed) as Step).position);
  return sights.flatMap((sight) => {
    const position = positions[sight.Number - 1];
    if (!position || !isDeepStrictEqual(sight.View, JSON.parse(game.sight(position, sight.Seat).view)))
      return `the view before move ${sight.Number} does not follow from the stored moves`;
    const isStale = sights.some(
      (earlier) =>
        earlier.endedAtMs < sight.sentAtMs &&
        (earlier.Number > sight.Number || (earlier.Result && !sight.Result)),
    );
    return isStale ? `it was shown running at move ${sight.Number}, after it was shown to be further` : [];
  });
}

function endingBreaches(
  { names, winner, reason, practiceSeat }: Stored,
  { sights, resignedSeats }: Sheet,
): string[] {
  const stored = { Winner: winner === null ? null : names[winner], Reason: reason };
  const breaches = sights
    .filter(({ Result }) => Result && !isDeepStrictEqual(Result, stored))
    .map(({ Result }) => `it ended as ${JSON.stringify(Result)}, and then as ${JSON.stringify(stored)}`);
  if (!isDeepStrictEqual([...resignedSeats], reason === 'resigned' ? [1 - Number(winner)] : []))
    breaches.push(
      `it ended by "${reason}", and the seats that were told they had resigned are [${[...resignedSeats]}]`,
    );
  // Faults can use up the tries that the computer has for a move. Nothing else here is cause for these.
  if (reason === 'forfeit' || (reason === 'void' && practiceSeat === null))
    breaches.push(`it ended by "${reason}"`);
  return breaches;
}

/**
 * One clock runs at a time, so the two together cannot have lost more than the battle took, less its outages. A loss on
 * time is fair within that: a player may have waited on one frozen server while the others would have taken the move.
 */
function clockBreaches(battle: Stored, { sights }: Sheet, { clock }: MoveGame, cluster: Cluster): string[] {
  const increments = battle.moves.filter(([seat]) => seat !== battle.practiceSeat).length;
  const chargedMs =
    1000 * (2 * clock.seconds + increments * clock.increment) - battle.clocks[0] - battle.clocks[1];
  const endedByMs = Math.min(
    Date.now(),
    ...sights.filter(({ Result }) => Result).map(({ endedAtMs }) => endedAtMs),
  );
  const playableMs = endedByMs - battle.startedAt.getTime() - outageMs(cluster, battle, endedByMs);
  return chargedMs > playableMs + CLOCK_TOLERANCE_MS
    ? [
        `its clocks lost ${Math.round(chargedMs)} ms in ${playableMs} ms without an outage, and it ended by "${battle.reason}"`,
      ]
    : [];
}

/** How much of the time from the battle's start to `untilMs` was an outage. */
function outageMs({ outages }: Cluster, { startedAt }: Stored, untilMs: number): number {
  return outages.reduce(
    (sum, { fromMs, toMs }) =>
      sum + Math.max(0, Math.min(toMs, untilMs) - Math.max(fromMs, startedAt.getTime())),
    0,
  );
}
