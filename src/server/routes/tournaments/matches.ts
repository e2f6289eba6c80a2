import { z } from 'zod';
import type { Sql } from '../../../db/backends/backend.js';
import { readLadderMatches } from '../../../db/queries/ladder-entries.js';
import { namesById, namesBySeed, seedOfPlayer } from '../../../db/queries/tournament-entries.js';
import { readMatches, type StoredMatch } from '../../../db/queries/tournament-rounds.js';
import type { Tournament } from '../../../db/queries/tournaments.js';
import type { GameList } from '../../../games/game-list.js';
import { recordSchemaOf } from '../../../games/record.js';
import { excerpt, Refusal } from '../../../lib/refusal.js';
import { matchRulesOf } from '../../../tournaments/formats/index.js';
import { BYE, FORFEIT, type Match, winnerOf } from '../../../tournaments/formats/match.js';
import { standsAsLadder } from '../../../tournaments/ladder/table.js';
import { MAX_PLAYERS } from '../../../tournaments/limits.js';
import { findMatch, reportsOf } from '../../../tournaments/match-reports.js';
import { matchesText, type ShownMatch } from '../../../tournaments/text.js';
import { formatOf, VARIES } from '../../api/accept.js';
import { costOfList, JSON_TEXT_OR_CSV, listFormat } from '../../api/csv.js';
import * as field from '../../api/input/fields.js';
import { page, pageParameters } from '../../api/paging.js';
import { JSON_TYPE, Reply, route, stopIfUnwanted, TEXT_OR_JSON, TEXT_TYPE } from '../../api/route.js';
import { recordOf } from '../battles/reply.js';
import { idOfShownName, tournamentOf } from '../lookups.js';
import { titleOf } from './shape.js';
import { matchesCsv } from './sheets.js';

const NUMBER = /^\d{1,7}$/;

const matchSchema = z
  .object({
    Number: z.int(),
    Round: z.int().describe('0 on a ladder.'),
    Players: z.tuple([z.string(), z.string().nullable()]).describe('In a bye the second is null.'),
    Wins: z.tuple([z.int(), z.int()]).describe('Battles, in the order of Players.'),
    Draws: z.int(),
    Winner: z.string().nullable(),
    Forfeited: z.array(z.string()).describe('The players who forfeited it.'),
  })
  .meta({ id: 'Match' }) satisfies z.ZodType<ShownMatch>;

export const matchRoutes = (games: GameList) => [
  route({
    method: 'GET',
    path: '/tournaments/{id}/matches',
    name: 'getMatches',
    summary: "A tournament's matches so far, in order",
    access: 'open',
    query: z.object({
      round: field.wholeNumberFrom(1, MAX_PLAYERS).optional(),
      player: field.anyUsername.optional(),
      format: listFormat,
      ...pageParameters(NUMBER),
    }),
    cost: ({ format }) => costOfList(format),
    answer: z.array(matchSchema),
    answersIn: JSON_TEXT_OR_CSV,
    errors: ['unknown_tournament', 'unknown_player', 'list_too_long'],
    async handle(call) {
      const { db } = call.app;
      const { round, player, format, cursor, limit } = call.query;
      const tournament = await tournamentOf(call);
      const filter = { round, player: await idOfShownName(db, player) };
      const read = (after: number, count: number) => readShownMatches(db, tournament, after, count, filter);
      if (format === 'csv') return matchesCsv(call, tournament.id, read, !round && !filter.player);
      return page(
        call,
        await read(Number(cursor ?? 0), limit + 1),
        (match) => match.Number,
        (match) => match,
        (rows) => matchesText(titleOf(tournament), rows),
      );
    },
  }),

  route({
    method: 'GET',
    path: '/tournaments/{id}/matches/{number}',
    name: 'getMatch',
    summary: "The logs or records of a match's battles",
    access: 'open',
    cost: () => 'replays',
    query: z.object({ format: field.format }),
    answer: z.array(recordSchemaOf(games)),
    answersIn: TEXT_OR_JSON,
    errors: ['unknown_tournament', 'unknown_match', 'match_unavailable'],
    async handle(call) {
      const { app, request, subParam, query } = call;
      const tournament = await tournamentOf(call);
      const number = NUMBER.test(subParam) ? Number(subParam) : 0;
      const match = number > 0 && (await findMatch(app, tournament, number));
      if (!match)
        throw new Refusal(
          'unknown_match',
          `Tournament ${tournament.id} has played no match ${excerpt(subParam)}.`,
        );
      const format = formatOf(request, query.format, 'plain');
      const reports = await reportsOf(app, tournament, match, format, () => stopIfUnwanted(call));
      if (format === 'json')
        return new Reply(JSON_TYPE, `[${reports.map((report) => recordOf(report).trimEnd())}]\n`, VARIES);
      const without =
        match.stored.second === BYE
          ? 'This is a bye, which has no battles.\n'
          : 'This match has had no battles.\n';
      return new Reply(TEXT_TYPE, reports.map(({ log }) => log).join('\n') || without, VARIES);
    },
  }),
];

/** Up to `limit` of the matches after the one numbered `after`. */
export async function readShownMatches(
  sql: Sql,
  tournament: Tournament,
  after: number,
  limit: number,
  { round, player }: { round?: number | undefined; player?: number | undefined } = {},
): Promise<ShownMatch[]> {
  const { rowId } = tournament;
  const playersOf = (matches: Match[]) => matches.flatMap(({ first, second }) => [first, second]);
  if (standsAsLadder(tournament)) {
    const matches = round === undefined ? await readLadderMatches(sql, tournament, after, limit, player) : [];
    const nameOf = await namesById(sql, playersOf(matches));
    return matches.map((match) => matchOf({ ...match, round: 0 }, true, nameOf));
  }
  const seed = player && (await seedOfPlayer(sql, rowId, player));
  if (player && seed === undefined) return [];
  const matches = await readMatches(sql, rowId, after, limit, { round, seed });
  const nameOf = await namesBySeed(sql, rowId, playersOf(matches));
  return matches.map((match) => matchOf(match, matchRulesOf(tournament).allowsDraws, nameOf));
}

function matchOf(match: StoredMatch, allowsDraws: boolean, nameOf: (seed: number) => string): ShownMatch {
  const winner = winnerOf(match, allowsDraws);
  return {
    Number: match.number,
    Round: match.round,
    Players: [nameOf(match.first), match.second === BYE ? null : nameOf(match.second)],
    Wins: [match.firstWins, match.secondWins],
    Draws: match.draws,
    Winner: winner === null ? null : nameOf(winner),
    Forfeited: (['first', 'second'] as const)
      .filter((side) => match.forfeit & FORFEIT[side])
      .map((side) => nameOf(match[side])),
  };
}
