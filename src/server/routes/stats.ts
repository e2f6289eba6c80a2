import { z } from 'zod';
import * as field from '../../api/input/fields.js';
import { playerNamed } from '../../api/lookups.js';
import { cutPage, linkTo, pageParameters } from '../../api/paging.js';
import { type Access, type Call, Reply, route } from '../../api/route.js';
import {
  isSheet,
  JSON_OR_SHEETS,
  jsonOrSheet,
  type SheetFormat,
  sheetReply,
  slicesOf,
} from '../../api/sheets.js';
import { readProfile } from '../../db/queries/players.js';
import {
  type BoardPosition,
  type BoardRow,
  readBoard,
  readBoardById,
  type Scoreboard,
  TOP_OF_BOARD,
  type UnrankedRow,
} from '../../db/queries/scoreboard.js';
import { readStanding } from '../../db/queries/standings.js';
import { deviationAt, NEW_STANDING, PROVEN_DEVIATION, type Standing } from '../../games/ratings.js';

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

function positionOf(cursor: string | undefined, by: 'elo' | 'rating'): BoardPosition {
  if (cursor === undefined) return TOP_OF_BOARD;
  const [score = 0, playerId = 0] = cursor.split('_').map(Number);
  return { score: by === 'elo' ? Math.ceil(score) : score, playerId };
}

function cursorOf({ score, playerId }: BoardPosition): string {
  return `${score}_${playerId}`;
}

function rankedOf(row: BoardRow): z.output<typeof ranked> {
  return { Rank: row.rank, ...statsOf(row, row) };
}

async function boardSheet(call: Call<Access, Scoreboard>, format: SheetFormat): Promise<Reply> {
  const { app, query } = call;
  const rows: BoardRow[] = [];
  const read = (after: UnrankedRow | undefined, count: number) =>
    readBoardById(app.db, query, after?.playerId ?? 0, count);
  for await (const slice of slicesOf(call, read))
    for (const row of slice) if (row.isShown) rows.push(Object.assign(row, { rank: 0 }));
  rows.sort((a, b) => b.score - a.score || b.playerId - a.playerId);
  for (const [index, row] of rows.entries()) {
    const above = rows[index - 1];
    row.rank = above?.score === row.score ? above.rank : index + 1;
  }
  const slices = slicesOf<BoardRow>(call, async (_, count) => rows.splice(0, count));
  const cellsOf = (row: BoardRow) => Object.values(rankedOf(row));
  const name = `${query.game}-scoreboard`;
  return sheetReply(format, { name, head: ranked.keyof().options, slices, cellsOf }, call.dueMs);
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
    answer: z.array(ranked),
    answersIn: JSON_OR_SHEETS,
    errors: ['list_too_long'],
    async handle(call) {
      const { app, query } = call;
      if (isSheet(query.format)) return boardSheet(call, query.format);
      const start =
        query.around && query.cursor === undefined
          ? { around: (call.caller ?? (await app.tokens.callerOf(undefined))).id }
          : positionOf(query.cursor, query.by);
      const { rows, before } = await readBoard(app.db.reads, query, start);
      const { shown, headers } = cutPage(call, rows, cursorOf);
      if (before) {
        const back = linkTo(call, before.score === TOP_OF_BOARD.score ? undefined : cursorOf(before), 'prev');
        headers.Link = headers.Link ? `${headers.Link}, ${back}` : back;
      }
      return Reply.json(shown.map(rankedOf), headers);
    },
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
