import { playAndReport } from '../battles/play.js';
import type { Format, Report } from '../battles/report.js';
import { roundPlayedAt, type StoredMatch } from '../db/queries/tournament-rounds.js';
import type { Tournament } from '../db/queries/tournaments.js';
import { mapPair } from '../games/sides.js';
import { PlayFailed } from '../lib/errors.js';
import { Refusal } from '../lib/refusal.js';
import { matchRulesOf } from './formats/index.js';
import { battlesIn, countBout, isOver, newMatch, nextBout } from './formats/match.js';
import { type Entrant, type Host, loadEntrants, rulesOf } from './host.js';

/** Plays a stored match again, one battle at a time, so that a long one holds up no thread. */
export async function reportsOf(
  host: Host,
  tournament: Tournament,
  stored: StoredMatch,
  format: Format,
  /** Throws once nobody waits for the rest. */
  goOn: () => void,
): Promise<Report[]> {
  const { number, first, second } = stored;
  const unavailable = (why: string) =>
    new Refusal('match_unavailable', `The battles of match ${number} cannot be shown. ${why}`);
  const [rules, matchRules] = [rulesOf(tournament), matchRulesOf(tournament)];
  const entrants = await loadEntrants(host, tournament, [first, second]);
  const playedAtMs = Number(await roundPlayedAt(host.db, tournament.rowId, stored.round));
  const match = newMatch(number, [first, second], stored.forfeit);
  const reports: Report[] = [];
  while (!isOver(match, matchRules)) {
    goOn();
    const bout = nextBout(match, matchRules);
    const seats = mapPair(bout.seats, (seed) => entrants.find((entrant) => entrant.seed === seed) as Entrant);
    const players = mapPair(seats, ({ name, entry, elo }) => ({
      id: 0,
      name,
      entry,
      eloBefore: elo,
      eloAfter: elo,
    }));
    const id = `${tournament.id}/${number}/${battlesIn(match) + 1}`;
    const start = { ...rules, id, playedAtMs, seed: bout.seed, isRated: false };
    const report = await playAndReport(host.pool, start, players, format).catch((error: unknown) => {
      throw error instanceof PlayFailed ? unavailable(error.message) : error;
    });
    countBout(match, bout, { winner: report.battle.winner });
    reports.push(report);
  }
  const isSame = (['firstWins', 'secondWins', 'draws'] as const).every((key) => match[key] === stored[key]);
  if (!isSame) throw unavailable('Its seed and entries no longer give the stored score.');
  return reports;
}
