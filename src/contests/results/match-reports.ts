import { playAndReport, reportAgain } from '../../battles/play.js';
import type { Format, Report } from '../../battles/report.js';
import { unratedPlayer } from '../../battles/start.js';
import type { Caller } from '../../db/queries/callers.js';
import type { Dialect } from '../../games/dialect.js';
import { NEW_STANDING } from '../../games/ratings.js';
import { mapPair } from '../../games/sides.js';
import { PlayFailed } from '../../lib/errors.js';
import { Refusal } from '../../lib/refusal.js';
import { hiddenSeatsOf } from '../entries/secrets.js';
import { type Entrant, gameRulesOf, type Host, loadEntrants } from '../host.js';
import { readBattleIds } from '../queries/battles.js';
import { findLadderEntry, readLadderMatches } from '../queries/ladder-entries.js';
import { readMatches, roundPlayedAt } from '../queries/rounds.js';
import type { Tournament } from '../queries/tournaments.js';
import { matchRulesOf } from '../rules/index.js';
import { ladderRulesOf } from '../rules/ladder.js';
import {
  battlesIn,
  countBattle,
  isOver,
  type Match,
  type MatchRules,
  newMatch,
  nextSetup,
} from '../rules/match.js';

/** Who reads a match's battles, and how. */
export interface MatchReading {
  format: Format;
  reader: Caller | undefined;
  show(report: Report): string;
}

/** A stored match, with all that it takes to play it again. */
export interface Replayable {
  stored: Match;
  matchRules: MatchRules;
  entrants: Entrant[];
  playedAtMs: number;
}

export async function findMatch(
  host: Host,
  tournament: Tournament,
  number: number,
): Promise<Replayable | undefined> {
  if (tournament.stage === 'ladder') return findLadderMatch(host, tournament, number);
  const [stored] = await readMatches(host.db, tournament.rowId, number - 1, 1);
  return (
    stored && {
      stored,
      matchRules: matchRulesOf(tournament),
      entrants: await loadEntrants(host, tournament, [stored.first, stored.second]),
      playedAtMs: Number(await roundPlayedAt(host.db, tournament.rowId, stored.round)),
    }
  );
}

async function findLadderMatch(
  host: Host,
  ladder: Tournament,
  number: number,
): Promise<Replayable | undefined> {
  const { db, entries } = host;
  const [stored] = await readLadderMatches(db, ladder, number - 1, 1);
  if (stored?.number !== number) return undefined;
  const found = await Promise.all(
    [stored.first, stored.second].map((player) => findLadderEntry(db, ladder, player)),
  );
  const rows = found.flatMap((row) => (row && stored.dice?.includes(row.digest) ? row : []));
  // One of the two has been replaced since the match was read.
  if (rows.length < 2) return findLadderMatch(host, ladder, number);
  const values = await entries(ladder.game).load(db, rows);
  return {
    stored,
    matchRules: ladderRulesOf(ladder),
    entrants: rows.map(({ player, name, elo, ...stored }, index) => ({
      contender: player,
      player,
      stored,
      name,
      elo: elo ?? NEW_STANDING.elo,
      entry: values[index] as object,
    })),
    playedAtMs: Math.max(...rows.map(({ playedAt }) => Number(playedAt))),
  };
}

/** In a game with moves: those of the match's battles that have ended, each as `show` gives it. */
export async function* storedBattlesOf(
  { db, pool, history }: Host,
  tournament: Tournament,
  number: number,
  { format, reader, show }: MatchReading,
): AsyncGenerator<string> {
  for (const id of (await readBattleIds(db, tournament, [{ number }])).get(number) ?? []) {
    const battle = await history.find(id);
    // A part of a match must not pass for the whole.
    if (!battle) throw unavailable(number, 'One of its entries has just been replaced.');
    if (battle.reason === 'running') continue;
    const hiddenSeats = await hiddenSeatsOf(db, battle, reader);
    yield history.withMoves(battle, 'record', async (whole) =>
      show({ ...(await reportAgain(pool, whole, format)), hiddenSeats }),
    );
  }
}

/**
 * In any other game: plays the match again, one battle at a time, so that a long one holds up no thread. Throws
 * `PlayFailed` if it comes to another score.
 */
export async function* replayedBattlesOf(
  host: Host,
  tournament: Tournament,
  { stored, matchRules, entrants, playedAtMs }: Replayable,
  { format, show }: Pick<MatchReading, 'format' | 'show'>,
  dialect: Dialect | undefined,
): AsyncGenerator<string> {
  const { number, first, second } = stored;
  const rules = gameRulesOf(tournament);
  const match = { ...stored, ...newMatch(number, [first, second], stored.forfeit) };
  while (!isOver(match, matchRules)) {
    const setup = nextSetup(match, matchRules);
    const seats = mapPair(
      setup.seats,
      (contender) => entrants.find((entrant) => entrant.contender === contender) as Entrant,
    );
    const players = mapPair(seats, ({ name, entry, elo }) => unratedPlayer(0, name, entry, elo));
    const id = `${tournament.id}/${number}/${battlesIn(match) + 1}`;
    const start = { ...rules, dialect, id, playedAtMs, seed: setup.seed, isRated: false };
    const report = await playAndReport(host.pool, start, players, format);
    countBattle(match, setup, { winner: report.battle.winner, scores: report.scores });
    yield show(report);
  }
  // A tournament of version 1 has no scores.
  const scores = stored.scored > 0 ? (['firstScore', 'secondScore'] as const) : [];
  if ((['firstWins', 'secondWins', 'draws', ...scores] as const).some((key) => match[key] !== stored[key]))
    throw new PlayFailed('Its seed and entries no longer give the stored score.');
}

export function unavailable(match: number, why: string): Refusal {
  return new Refusal('match_unavailable', `The battles of match ${match} cannot be shown. ${why}`);
}
