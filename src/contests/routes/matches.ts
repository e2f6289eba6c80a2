import { z } from 'zod';
import { formatOf, VARIES } from '../../api/accept.js';
import { recordOf } from '../../api/battle-reply.js';
import * as field from '../../api/input/fields.js';
import { wholeIfShort } from '../../api/long-body.js';
import { idOfShownName } from '../../api/lookups.js';
import { asItIs, page, pageParameters } from '../../api/paging.js';
import { Reply, route, stopIfUnwanted, TEXT_OR_JSON, TYPE_OF_FORMAT } from '../../api/route.js';
import { isSheet, JSON_TEXT_OR_SHEETS, listFormat } from '../../api/sheets.js';
import { inItsDialect } from '../../battles/dialects.js';
import type { Report } from '../../battles/report.js';
import type { Sql } from '../../db/backends/backend.js';
import { namesById } from '../../db/queries/players.js';
import type { GameList } from '../../games/game-list.js';
import { recordSchemaOf } from '../../games/record.js';
import { PlayFailed } from '../../lib/errors.js';
import { excerpt, Refusal } from '../../lib/refusal.js';
import { gameRulesOf } from '../host.js';
import { readBattleIds } from '../queries/battles.js';
import { contenderOfPlayer, namesByContender } from '../queries/entries.js';
import { readLadderMatches } from '../queries/ladder-entries.js';
import { listMatchesUnderWay } from '../queries/matches.js';
import { type MatchFilter, readMatches, type StoredMatch } from '../queries/rounds.js';
import type { Tournament } from '../queries/tournaments.js';
import { findMatch, replayedBattlesOf, storedBattlesOf, unavailable } from '../results/match-reports.js';
import { matchSchema, type ShownMatch } from '../results/record.js';
import { matchesText } from '../results/text.js';
import { matchRulesOf } from '../rules/index.js';
import { ladderRulesOf } from '../rules/ladder.js';
import { MAX_PLAYERS } from '../rules/limits.js';
import { BYE, FORFEIT, isOver, type MatchRules, matchWinnerOf } from '../rules/match.js';
import { titleOf } from './shape.js';
import { matchesSheet } from './sheets.js';
import { stage, stageOf } from './stage.js';

const NUMBER = /^\d{1,7}$/;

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
      stage,
      format: listFormat,
      ...pageParameters(NUMBER),
    }),
    answer: z.array(matchSchema),
    answersIn: JSON_TEXT_OR_SHEETS,
    errors: ['unknown_player', 'list_too_long'],
    async handle(call) {
      const { db } = call.app;
      const { round, player, format, cursor, limit } = call.query;
      const tournament = await stageOf(call);
      const filter = { round, player: await idOfShownName(db, player) };
      const read = (after: number, count: number) => readShownMatches(db, tournament, after, count, filter);
      if (isSheet(format)) return matchesSheet(call, format, tournament.id, read, !round && !filter.player);
      const matches = await read(Number(cursor ?? 0), limit + 1);
      const asText = (shown: ShownMatch[]) => matchesText(titleOf(tournament), shown);
      return page(call, matches, (match) => match.Number, asItIs, asText);
    },
  }),

  route({
    method: 'GET',
    path: '/tournaments/{id}/matches/{number}',
    name: 'getMatch',
    summary: "The logs or records of a match's battles",
    access: 'open',
    heedsToken: true,
    cost: () => 'replays',
    query: z.object({ stage, format: field.format }),
    answer: z.array(recordSchemaOf(games)),
    answersIn: TEXT_OR_JSON,
    errors: ['unknown_match', 'match_unavailable'],
    async handle(call) {
      const { app, request, subParam, query } = call;
      const tournament = await stageOf(call);
      const number = NUMBER.test(subParam) ? Number(subParam) : 0;
      const [listed] = number > 0 ? await readShownMatches(app.db, tournament, number - 1, 1) : [];
      const match =
        listed?.Number === number &&
        (tournament.hasMoves ? 'stored' : await findMatch(app, tournament, number));
      if (!match)
        throw new Refusal(
          'unknown_match',
          `Tournament ${tournament.id} has played no match ${excerpt(subParam)}.`,
        );
      const format = formatOf(request, query.format, 'plain');
      const isJson = format === 'json';
      const show = (report: Report) => (isJson ? recordOf(report).trimEnd() : report.log);
      const reading = { format, reader: call.caller, show };
      const without =
        listed.Players[1] === null
          ? 'This is a bye, which has no battles.\n'
          : 'This match has had no battles.\n';
      const bodyOf = (battles: () => AsyncIterable<string>) =>
        wholeIfShort(
          () => (isJson ? joined(battles(), '[', ',', ']\n') : joined(battles(), '', '\n', '')),
          () => stopIfUnwanted(call),
        );
      const body = await (match === 'stored'
        ? bodyOf(() => storedBattlesOf(app, tournament, number, reading))
        : inItsDialect(
            app.pool,
            { ...gameRulesOf(tournament), id: `${tournament.id}/${number}` },
            (dialect) => bodyOf(() => replayedBattlesOf(app, tournament, match, reading, dialect)),
          ).catch((error: unknown) => {
            throw error instanceof PlayFailed ? unavailable(number, error.shown) : error;
          }));
      return new Reply(TYPE_OF_FORMAT[format], body || without, VARIES);
    },
  }),
];

async function* joined(items: AsyncIterable<string>, start: string, between: string, end: string) {
  let isFirst = true;
  yield start;
  for await (const item of items) {
    yield isFirst ? item : between + item;
    isFirst = false;
  }
  yield end;
}

type Filter = Pick<MatchFilter, 'round'> & { player?: number | undefined };

/** Up to `limit` of the matches after the one numbered `after`. */
async function readShownMatches(
  sql: Sql,
  tournament: Tournament,
  after: number,
  limit: number,
  { round, player }: Filter = {},
): Promise<ShownMatch[]> {
  const { rowId, hasMoves } = tournament;
  const isLadder = tournament.stage === 'ladder';
  const matches = isLadder
    ? (round === undefined ? await readLadderMatches(sql, tournament, after, limit, player) : []).map(
        (match) => ({ ...match, round: 0 }),
      )
    : await readRoundsMatches(sql, tournament, after, limit, { round, player });
  const players = matches.flatMap(({ first, second }) => [first, second]);
  const nameOf = await (isLadder ? namesById(sql, players) : namesByContender(sql, rowId, players));
  const battleIds = hasMoves ? await readBattleIds(sql, tournament, matches) : undefined;
  const rules = isLadder ? ladderRulesOf(tournament) : matchRulesOf(tournament);
  return matches.map((match) => matchOf(match, rules, nameOf, battleIds?.get(match.number) ?? []));
}

async function readRoundsMatches(
  sql: Sql,
  { rowId, hasMoves }: Tournament,
  after: number,
  limit: number,
  { round, player }: Filter,
) {
  const contender = player && (await contenderOfPlayer(sql, rowId, player));
  if (player && contender === undefined) return [];
  // These come first, so that a round that ends meanwhile is read twice rather than never.
  const underWay = hasMoves ? await listMatchesUnderWay(sql, rowId, after, limit, contender) : [];
  const stored = await readMatches(sql, rowId, after, limit, { round, contender });
  const later = underWay.filter(
    (match) => match.number > (stored.at(-1)?.number ?? 0) && match.round === (round ?? match.round),
  );
  return [...stored, ...later].slice(0, limit);
}

function matchOf(
  match: StoredMatch,
  rules: MatchRules,
  nameOf: (contender: number) => string,
  BattleIds: string[],
): ShownMatch {
  const Running = !isOver(match, rules);
  const winner = Running ? null : matchWinnerOf(match, rules.allowsDraws);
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
    Running,
    BattleIds,
  };
}
