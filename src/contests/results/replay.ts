import { difference, readAs, refuseUnfitEntries } from '../../battles/replay.js';
import type { Seat } from '../../games/game.js';
import type { GameVersions } from '../../games/game-versions.js';
import { hasMoves } from '../../games/moves/types.js';
import { UserError } from '../../lib/errors.js';
import { addRound, markDepartures } from '../rules/crosstable.js';
import { shownEstimate } from '../rules/estimates.js';
import {
  FORMAT_VERSION,
  firstCrosstable,
  matchRulesOf,
  nextMatches,
  orderOf,
  tournamentFormatOf,
} from '../rules/index.js';
import { linesOf, standingOfLine, type TournamentStanding } from '../rules/lines.js';
import { isOver, type Match, type MatchRules, newMatch, playNextBattle } from '../rules/match.js';
import { referenceMatchNumber, shareOfFirst, sideRulesOf } from '../rules/references.js';
import { playInSlice } from '../running/slice.js';
import { PlayedReader } from './played-reader.js';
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
  refuseUnfitEntries(game, [...Entries, ...record.References]);

  const rules = {
    format: record.Format,
    formatVersion,
    battles: record.Battles,
    rankBy: record.RankBy,
    opening: record.Opening,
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
  // A reference's contender follows those of the entries.
  const seats = [...Entries, ...record.References];
  const seatOf = (contender: number) => seats[contender] as Seat;
  const table = firstCrosstable(rules, Entries.length, hasMoves(game));
  const mostMoves = record.Played.reduce((most, { Moves }) => Math.max(most, Moves.length), 0);
  const matchRules = matchRulesOf(rules);
  const reader = hasMoves(game) ? new PlayedReader(record.Played, game, seatOf) : undefined;
  function playOut(matches: Match[], by: MatchRules): void {
    const play = (match: Match) =>
      reader ? reader.readNext(match, by) : playNextBattle(match, by, game, seatOf);
    for (let left = matches; left.length > 0; left = left.filter((match) => !isOver(match, by))) {
      const { last, failure } = playInSlice({ runsPlugins: true, moves: 2 * mostMoves }, left, by, play);
      if (failure !== undefined) throw new UserError(`Match ${last.number} cannot be played: ${failure}.`);
      onProgress(Math.min(last.number, total), total);
    }
  }
  while (table.rounds < rounds) {
    markDepartures(
      table,
      departures.filter(({ afterRound }) => afterRound <= table.rounds),
    );
    const matches = nextMatches(rules, table);
    if (matches.length === 0) break;
    playOut(matches, matchRules);
    addRound(table, matches, matchRules);
  }
  markDepartures(table, departures);
  const referenceRules = sideRulesOf(rules, record.ReferenceBattles ?? 1);
  const shares = Entries.map((_, contender) =>
    record.References.map(({ Username }, place) => {
      const match = newMatch(referenceMatchNumber(contender, place), [contender, Entries.length + place]);
      // A live player has no such match, and neither has one who left before it ended.
      if (reader?.nextMatch !== match.number) return [Username, null];
      playOut([match], referenceRules);
      return [Username, shareOfFirst(match)];
    }),
  );
  // A table of version 1 has no scores, even if its game gives them.
  if (formatVersion === 1) table.scored.fill(0);

  const standings = linesOf(table, orderOf(rules)).map((line) =>
    standingOfLine(
      line,
      seatOf(line.contender).Username,
      true,
      Object.fromEntries(shares[line.contender] ?? []),
    ),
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
    References: {},
    ...shownEstimate(undefined),
    Seeding: standings[place]?.Seeding,
    ...standing,
  }));
  return {
    name: record.Name,
    standings,
    mismatch:
      difference({ ...record, Standings }, replayed, '')?.slice(1) ??
      difference(record.Played.length, reader?.read ?? 0, 'Played.length'),
  };
}
