import { z } from 'zod';
import * as field from '../../api/input/fields.js';
import { playerNamed } from '../../api/lookups.js';
import { linkTo, pageParameters } from '../../api/paging.js';
import { type Access, type Call, Reply, route } from '../../api/route.js';
import {
  isSheet,
  JSON_OR_SHEETS,
  jsonOrSheet,
  type SheetFormat,
  sheetReply,
  slicesOf,
} from '../../api/sheets.js';
import type {
  BoardPosition,
  PageStart,
  RankedStanding,
  RankingKind,
} from '../../battles/scoreboards/ranking.js';
import type { Sql } from '../../db/backends/backend.js';
import { readProfile } from '../../db/queries/players.js';
import { readShownNames } from '../../db/queries/scoreboard.js';
import { readStanding } from '../../db/queries/standings.js';
import { deviationAt, NEW_STANDING, PROVEN_DEVIATION, type Standing } from '../../games/ratings.js';

const BOARD_CURSOR = /^-?\d{1,9}(\.\d{1,24})?_\d{1,9}$/;

interface BoardQuery extends RankingKind {
  game: string;
  around?: 'me' | undefined;
  cursor?: string | undefined;
  limit: number;
}

const stats = z
  .object({
    Username: z.string(),
    Name: z.string(),
    Elo: z.int(),
    Games: z.int(),
    Wins: z.int(),
    Losses: z.int(),
    Draws: z.int(),
    WinRatio: z.number(),
    Rating: z.number(),
    RatingDeviation: z.number(),
    Provisional: z.boolean().describe(`True until the deviation is under ${PROVEN_DEVIATION}.`),
  })
  .meta({ id: 'Stats' });

const ranked = z.object({ Rank: z.int(), ...stats.shape }).meta({ id: 'RankedStats' });

function statsOf(
  { username, name }: { username: string; name: string | null | undefined },
  standing: Standing = NEW_STANDING,
): z.output<typeof stats> {
  const { elo, wins, losses, draws, rating } = standing;
  const games = wins + losses + draws;
  const deviation = deviationAt(standing, Date.now());
  return {
    Username: username,
    Name: name || username,
    Elo: elo,
    Games: games,
    Wins: wins,
    Losses: losses,
    Draws: draws,
    WinRatio: games === 0 ? 0 : wins / games,
    Rating: rating,
    RatingDeviation: deviation,
    Provisional: deviation >= PROVEN_DEVIATION,
  };
}

function positionOf(cursor: string): BoardPosition {
  const [score = 0, playerId = 0] = cursor.split('_').map(Number);
  return { score, playerId };
}

function cursorOf({ score, playerId }: BoardPosition): string {
  return `${score}_${playerId}`;
}

/** A player who has been banned or deleted since the rows were ranked is left out. */
async function withNames(sql: Sql, rows: readonly RankedStanding[]): Promise<z.output<typeof ranked>[]> {
  const found = await readShownNames(
    sql,
    rows.map(({ playerId }) => playerId),
  );
  const namesById = new Map(found.map((names) => [names.playerId, names]));
  return rows.flatMap(({ playerId, rank, standing }) => {
    const names = namesById.get(playerId);
    return names ? { Rank: rank, ...statsOf(names, standing) } : [];
  });
}

async function boardPage(call: Call<Access, BoardQuery>): Promise<Reply> {
  const { app, query } = call;
  const { cursor, by } = query;
  const me =
    query.around && cursor === undefined
      ? (call.caller ?? (await app.tokens.callerOf(undefined)))
      : undefined;
  const { rows, next, previous } = await app.scoreboards.of(query.game).read(query, (ranking, standings) => {
    let start: PageStart = cursor === undefined ? undefined : { below: positionOf(cursor) };
    if (me) {
      const own = standings.get(me.id) ?? me.inGame?.standing ?? NEW_STANDING;
      start = { around: { score: own[by], playerId: me.id } };
    }
    return ranking.page(start, query.limit);
  });
  const links = [
    next && linkTo(call, cursorOf(next), 'next'),
    previous && linkTo(call, previous === 'top' ? undefined : cursorOf(previous), 'prev'),
  ].filter(Boolean);
  return Reply.json(await withNames(app.db.reads, rows), links.length > 0 ? { Link: links.join(', ') } : {});
}

/** All rows are ranked at one moment, so a player whose score changes meanwhile is neither missed nor listed twice. */
async function boardSheet(call: Call<Access, BoardQuery>, format: SheetFormat): Promise<Reply> {
  const { app, query } = call;
  const { rows } = await app.scoreboards
    .of(query.game)
    .read(query, (ranking) => ranking.page(undefined, Number.POSITIVE_INFINITY));
  async function* slices() {
    for await (const slice of slicesOf<RankedStanding>(call, async (_, count) => rows.splice(0, count)))
      yield await withNames(app.db, slice);
  }
  const name = `${query.game}-scoreboard`;
  return sheetReply(format, { name, head: ranked.keyof().options, slices: slices() }, call.dueMs);
}

const scoreboard = (path: string, name: string, games: readonly string[], defaultGame: string) =>
  route({
    method: 'GET',
    path,
    name,
    summary: 'The scoreboard, best first',
    access: 'spectator',
    query: z.object({
      game: field.oneOf(games).default(defaultGame),
      by: field.oneOf(['elo', 'rating']).default('elo'),
      around: field.oneOf(['me']).optional().describe('Puts your own row in the middle of the page.'),
      proven: field.yesOrNo.optional().describe('Lists only players whose rating is not `Provisional`.'),
      format: jsonOrSheet,
      ...pageParameters(BOARD_CURSOR),
    }),
    isPublic: ({ around }) => !around,
    standingIn: ({ around, game }) => around && game,
    answer: z.array(ranked),
    answersIn: JSON_OR_SHEETS,
    errors: ['list_too_long'],
    handle: (call) => (isSheet(call.query.format) ? boardSheet(call, call.query.format) : boardPage(call)),
  });

export const statsRoutes = (games: readonly string[], defaultGame: string) => [
  route({
    method: 'GET',
    path: '/stats',
    name: 'getStats',
    summary: 'Your results and ratings in one game',
    access: 'player',
    query: z.object({ game: field.oneOf(games).default(defaultGame) }),
    standingIn: ({ game }) => game,
    cost: () => 'none',
    answer: stats,
    handle: ({ caller }) => statsOf(caller, caller.inGame?.standing),
  }),
  scoreboard('/scoreboard', 'getScoreboard', games, defaultGame),
  scoreboard('/score', 'getScore', games, defaultGame),
  route({
    method: 'GET',
    path: '/players/{name}',
    name: 'getPlayer',
    summary: 'What any player may see of another',
    access: 'spectator',
    cost: () => 'large',
    isPublic: () => true,
    query: z.object({ game: field.oneOf(games).default(defaultGame) }),
    answer: z.object({ ...stats.shape, Bio: z.string().nullable(), Image: z.string().nullable() }),
    async handle({ app, param, query }) {
      const { id } = await playerNamed(app.db, param);
      const { Username, Name, Bio, Image } = await readProfile(app.db, id);
      const standing = await readStanding(app.db, id, query.game);
      return { ...statsOf({ username: Username, name: Name }, standing), Bio, Image };
    },
  }),
];
