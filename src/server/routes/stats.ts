import { z } from 'zod';
import type { Sql } from '../../db/backends/backend.js';
import { readProfile } from '../../db/players.js';
import {
  type Board,
  type BoardPosition,
  positionAbove,
  readBoard,
  TOP_OF_BOARD,
} from '../../db/scoreboard.js';
import { type NamedStanding, readStanding } from '../../db/standings.js';
import { deviationAt, PROVEN_DEVIATION } from '../../games/ratings.js';
import * as field from '../input/fields.js';
import { linkTo, page, pageParameters } from '../paging.js';
import { Reply, route } from '../route.js';
import { playerNamed } from './lookups.js';

const BOARD_CURSOR = /^-?\d{1,9}(\.\d{1,24})?_\d{1,9}$/;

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

function statsOf({ username, name, standing }: NamedStanding): z.output<typeof stats> {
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

function positionOf(cursor: string | undefined, by: 'elo' | 'rating'): BoardPosition {
  if (cursor === undefined) return TOP_OF_BOARD;
  const [score = 0, playerId = 0] = cursor.split('_').map(Number);
  return { score: by === 'elo' ? Math.ceil(score) : score, playerId };
}

function cursorOf({ score, playerId }: BoardPosition): string {
  return `${score}_${playerId}`;
}

/** The rows below `start`, and where the page before them starts, if there is one. */
async function readPage(sql: Sql, board: Board & { limit: number }, start: BoardPosition) {
  const rows = await readBoard(sql, board, start, board.limit + 1);
  return {
    rows,
    before: start === TOP_OF_BOARD ? undefined : await positionAbove(sql, board, start, board.limit - 1),
  };
}

const scoreboard = (path: string, name: string, games: readonly string[]) =>
  route({
    method: 'GET',
    path,
    name,
    summary: 'The scoreboard, best first',
    access: 'player',
    query: z.object({
      game: field.gameOf(games),
      by: field.oneOf(['elo', 'rating']).default('elo'),
      around: field.oneOf(['me']).optional().describe('Puts your own row in the middle of the page.'),
      proven: field.yesOrNo.optional().describe('Lists only players whose rating is not `Provisional`.'),
      ...pageParameters(BOARD_CURSOR),
    }),
    // It may have to pass over every player.
    cost: ({ proven }) => (proven ? 'large' : undefined),
    answer: z.array(ranked),
    async handle(call) {
      const { app, caller, query } = call;
      const { rows, before } =
        query.around && query.cursor === undefined
          ? await app.db.snapshot(async (sql) =>
              readPage(
                sql,
                query,
                await positionAbove(sql, query, { playerId: caller.id }, Math.floor(query.limit / 2)),
              ),
            )
          : await readPage(app.db, query, positionOf(query.cursor, query.by));
      const reply = page(call, rows, cursorOf, (row) => ({ Rank: row.rank, ...statsOf(row) }));
      if (!before) return reply;
      const back = linkTo(call, before === TOP_OF_BOARD ? undefined : cursorOf(before), 'prev');
      return new Reply(reply.type, reply.body, {
        Link: reply.headers ? `${reply.headers.Link}, ${back}` : back,
      });
    },
  });

export const statsRoutes = (games: readonly string[]) => [
  route({
    method: 'GET',
    path: '/stats',
    name: 'getStats',
    summary: 'Your results and ratings in one game',
    access: 'player',
    query: z.object({ game: field.gameOf(games) }),
    answer: stats,
    handle: async ({ app, caller, query }) => statsOf(await readStanding(app.db, caller.id, query.game)),
  }),
  scoreboard('/scoreboard', 'getScoreboard', games),
  scoreboard('/score', 'getScore', games),
  route({
    method: 'GET',
    path: '/players/{name}',
    name: 'getPlayer',
    summary: 'What any player may see of another',
    access: 'player',
    cost: () => 'large',
    query: z.object({ game: field.gameOf(games) }),
    answer: z.object({ ...stats.shape, Bio: z.string().nullable(), Image: z.string().nullable() }),
    errors: ['unknown_player'],
    async handle({ app, param, query }) {
      const { id } = await playerNamed(app.db, param);
      const { bio: Bio, image: Image } = await readProfile(app.db, id);
      return { ...statsOf(await readStanding(app.db, id, query.game)), Bio, Image };
    },
  }),
];
