import { jobOf } from '../battles/battles.js';
import { type Format, type Report, reportOf } from '../battles/report.js';
import type { Sql } from '../db/backends/backend.js';
import { type Entrant, readEntrants } from '../db/queries/tournament-entries.js';
import { roundPlayedAt, type StoredMatch } from '../db/queries/tournament-rounds.js';
import type { Tournament } from '../db/queries/tournaments.js';
import { mapPair } from '../games/sides.js';
import { awakeMs } from '../lib/awake-clock.js';
import { Overloaded, PlayFailed } from '../lib/errors.js';
import { Refusal } from '../lib/refusal.js';
import type { BattlePool } from '../workers/pool.js';
import { battlesIn, countBout, isOver, newMatch, nextBout } from './match.js';
import { matchRulesOf, rulesOf } from './run.js';

/** Plays a stored match again, one battle at a time, so that a long one holds up no thread. */
export async function reportsOf(
  { db, pool }: { db: Sql; pool: BattlePool },
  tournament: Tournament,
  stored: StoredMatch,
  { format, dueMs }: { format: Format; dueMs: number },
): Promise<Report[]> {
  const { number, first, second } = stored;
  const unavailable = (why: string) =>
    new Refusal('match_unavailable', `The battles of match ${number} cannot be shown. ${why}`);
  const [rules, matchRules] = [rulesOf(tournament), matchRulesOf(tournament)];
  const entrants = await readEntrants(db, tournament.rowId, [first, second]);
  const playedAtMs = Number(await roundPlayedAt(db, tournament.rowId, stored.round));
  const match = newMatch(number, [first, second]);
  const reports: Report[] = [];
  while (!isOver(match, matchRules)) {
    if (awakeMs() > dueMs) throw new Overloaded('The match takes too long to play again.');
    const bout = nextBout(match, matchRules);
    const seats = mapPair(bout.seats, (seed) => entrants.find((entrant) => entrant.seed === seed) as Entrant);
    const players = mapPair(seats, ({ name, entry, elo }) => ({
      id: 0,
      name,
      entry,
      eloBefore: elo,
      eloAfter: elo,
    }));
    const played = await pool
      .play(jobOf({ ...rules, seed: bout.seed, players }, format))
      .catch((error: unknown) => {
        throw error instanceof PlayFailed ? unavailable(error.message) : error;
      });
    const { winner, checksum, plugins } = played;
    countBout(match, bout, winner);
    const id = `${tournament.id}/${number}/${battlesIn(match)}`;
    reports.push(
      reportOf(
        { ...rules, plugins, id, playedAtMs, seed: bout.seed, checksum, winner, isRated: false, players },
        played,
      ),
    );
  }
  const isSame = (['firstWins', 'secondWins', 'draws'] as const).every((key) => match[key] === stored[key]);
  if (!isSame) throw unavailable('Its seed and entries no longer give the stored score.');
  return reports;
}
