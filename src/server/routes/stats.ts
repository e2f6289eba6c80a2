import { z } from 'zod';
import { readProfile } from '../../db/players.js';
import {
  type BoardPosition,
  type BoardRow,
  positionAbove,
  readBoard,
  TOP_OF_BOARD,
} from '../../db/scoreboard.js';
import { type NamedStanding, readStanding } from '../../db/standings.js';
import { deviationAt } from '../../games/ratings.js';
import * as field from '../input/fields.js';
import { page, pageParameters } from '../paging.js';
import { route } from '../route.js';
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
  })
  .meta({ id: 'Stats' });

const ranked = z.object({ Rank: z.int(), ...stats.shape }).meta({ id: 'RankedStats' });

function statsOf({ username, name, standing }: NamedStanding): z.output<typeof stats> {
  const { elo, wins, losses, draws, rating } = standing;
  const games = wins + losses + draws;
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
    RatingDeviation: deviationAt(standing, Date.now()),
  };
}

function positionOf(cursor: string | undefined, by: 'elo' | 'rating'): BoardPosition {
  if (cursor === undefined) return TOP_OF_BOARD;
  const [score = 0, playerId = 0] = cursor.split('_').map(Number);
  return { score: by === 'elo' ? Math.ceil(score) : score, playerId };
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
      ...pageParameters(BOARD_CURSOR),
    }),
    answer: z.array(ranked),
    async handle(call) {
      const { app, caller, query } = call;
      const rows: BoardRow[] =
        query.around && query.cursor === undefined
          ? await app.db.snapshot(async (sql) => {
              const start = await positionAbove(sql, query, caller.id, Math.floor(query.limit / 2));
              return readBoard(sql, query, start, query.limit + 1);
            })
          : await readBoard(app.db, query, positionOf(query.cursor, query.by), query.limit + 1);
      return page(
        call,
        rows,
        (row) => `${row.score}_${row.playerId}`,
        (row) => ({ Rank: row.rank, ...statsOf(row) }),
      );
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
