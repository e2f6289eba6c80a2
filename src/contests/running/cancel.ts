import type { Sql } from '../../db/backends/backend.js';
import { readStoredMoves } from '../../db/queries/moves.js';
import { movesIn } from '../../games/moves/stored.js';
import { readLastBattles } from '../queries/battles.js';
import { clearMatches, putMatches, readMatchesUnderWay } from '../queries/matches.js';
import type { Tournament } from '../queries/tournaments.js';
import { matchRulesOf } from '../rules/index.js';
import { battlesIn, countCourse, isOver, nextSetup } from '../rules/match.js';

/**
 * For a tournament that is cancelled in the middle of a round, with its row locked. In a game with moves that round has
 * been watched, so its matches that have ended stay.
 */
export async function keepEndedMatches(sql: Sql, tournament: Tournament): Promise<void> {
  const { rowId, hasMoves } = tournament;
  const matches = hasMoves ? await readMatchesUnderWay(sql, rowId) : [];
  await clearMatches(sql, rowId);
  if (matches.length === 0) return;

  const rules = matchRulesOf(tournament);
  const open = matches.filter((match) => !isOver(match, rules));
  const lasts = await readLastBattles(sql, rowId, open);
  for (const match of open) {
    const last = lasts.get(match.number);
    // A battle may have ended since the last step. Its scores are not needed, as the table takes only whole rounds.
    if (!last || last.reason === 'running' || last.ended <= battlesIn(match)) continue;
    const { winner, reason } = last;
    const moves = reason === 'time' ? movesIn((await readStoredMoves(sql, last.id)) as string) : [];
    countCourse(match, rules, nextSetup(match, rules), { winner, reason, moves });
  }
  await putMatches(
    sql,
    rowId,
    matches.filter((match) => isOver(match, rules)),
  );
}
