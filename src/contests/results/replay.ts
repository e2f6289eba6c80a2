import { difference, readAs, refuseUnfitEntries } from '../../battles/replay.js';
import type { Seat } from '../../games/game.js';
import type { GameVersions } from '../../games/game-versions.js';
import { hasMoves, type MoveGame } from '../../games/moves/types.js';
import { mapPair } from '../../games/sides.js';
import { UserError } from '../../lib/errors.js';
import { addRound, emptyCrosstable, markDepartures } from '../rules/crosstable.js';
import { FORMAT_VERSION, matchRulesOf, nextMatches, orderOf, tournamentFormatOf } from '../rules/index.js';
import { linesOf, standingOfLine, type TournamentStanding } from '../rules/lines.js';
import { countCourse, isOver, type Match, nextSetup, playNextBattle } from '../rules/match.js';
import { playInSlice } from '../running/slice.js';
import { EntriesHash, seedHashOf, tournamentRecordSchema } from './record.js';

export interface TournamentReplay {
  name: string;
  /** As the seed and the entries give them. */
  standings: TournamentStanding[];
  mismatch: string | undefined;
}

/** Plays a whole tournament again and compares. Throws a `UserError` if it cannot be played at all. */
export function replayTournament(
  json: unknown,
  games: Pick<GameVersions, 'find'>,
  onProgress: (matches: number, total: number) => void = () => {},
): TournamentReplay {
  const record = readAs(tournamentRecordSchema, json, "a tournament's record");
  const { Entries, FormatVersion: formatVersion } = record;
  if (formatVersion < 1 || formatVersion > FORMAT_VERSION)
    throw new UserError(
      `It needs version ${formatVersion} of the tournament formats; this release has version ${FORMAT_VERSION}.`,
    );
  const game = games.find({ game: record.Game, rulesVersion: record.RulesVersion, plugins: record.Plugins });
  refuseUnfitEntries(game, Entries);

  const rules = {
    format: record.Format,
    formatVersion,
    battles: record.Battles,
    rankBy: record.RankBy,
    seed: record.Seed,
  };
  const departures = record.Departures.map(({ Seeding, Out, AfterRound }) => ({
    contender: Seeding - 1,
    out: Out,
    afterRound: AfterRound,
  }));
  const format = tournamentFormatOf(rules);
  const rounds = format.rounds(Entries.length, record.Rounds);
  const total = format.matches(Entries.length, rounds);
  const seatOf = (contender: number) => Entries[contender] as Seat;
  const table = emptyCrosstable(Entries.length);
  const mostMoves = record.Played.reduce((most, { Moves }) => Math.max(most, Moves.length), 0);
  let read = 0;
  /** In a game with moves: how many battles of each match have been read. */
  const begun = new Map<number, number>();
  const matchRules = matchRulesOf(rules);
  const play = (match: Match) =>
    hasMoves(game) ? readBattle(match, game) : playNextBattle(match, matchRules, game, seatOf);
  function readBattle(match: Match, game: MoveGame): void {
    const played = record.Played[read];
    if (played?.Match !== match.number) throw new Error('the record lacks one of its battles');
    const setup = nextSetup(match, matchRules, begun.get(match.number) ?? 0);
    const course = { moves: played.Moves, reason: played.Reason, winner: played.Winner };
    const outcome = game.replay(mapPair(setup.seats, seatOf), setup.seed, course);
    if (outcome.winner !== course.winner || outcome.reason !== course.reason)
      throw new Error(`the moves of Played[${read}] give another result`);
    countCourse(match, matchRules, setup, outcome);
    begun.set(match.number, (begun.get(match.number) ?? 0) + 1);
    read++;
  }
  while (table.rounds < rounds) {
    markDepartures(
      table,
      departures.filter(({ afterRound }) => afterRound <= table.rounds),
    );
    const matches = nextMatches(rules, table);
    if (matches.length === 0) break;
    for (let left = matches; left.length > 0; left = left.filter((match) => !isOver(match, matchRules))) {
      const { last, failure } = playInSlice({ runsPlugins: true, moves: mostMoves }, left, matchRules, play);
      if (failure !== undefined) throw new UserError(`Match ${last.number} cannot be played: ${failure}.`);
      onProgress(Math.min(last.number, total), total);
    }
    addRound(table, matches, format.allowsDraws);
  }
  markDepartures(table, departures);
  // A table of version 1 has no scores, even if its game gives them.
  if (formatVersion === 1) table.scored.fill(0);

  const standings = linesOf(table, orderOf(rules)).map((line) =>
    standingOfLine(line, seatOf(line.contender).Username),
  );
  const entriesHash = new EntriesHash();
  for (const entry of Entries) entriesHash.add(entry);
  const replayed = {
    SeedHash: seedHashOf(record.Seed),
    EntriesHash: entriesHash.digest(),
    Rounds: table.rounds,
    Standings: standings,
  };
  // Older records lack these keys.
  const Standings = record.Standings.map((standing, place) => ({
    Score: null,
    Out: null,
    Seeding: standings[place]?.Seeding,
    ...standing,
  }));
  return {
    name: record.Name,
    standings,
    mismatch:
      difference({ ...record, Standings }, replayed, '')?.slice(1) ??
      difference(record.Played.length, read, 'Played.length'),
  };
}
