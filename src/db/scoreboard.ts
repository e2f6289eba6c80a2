import { POINTS_PER_GLICKO_UNIT, PROVEN_DEVIATION } from '../games/ratings.js';
import type { Sql } from './backends/backend.js';
import { type NamedStanding, STANDING_JSON } from './standings.js';

export interface Board {
  game: string;
  /** A column of `standings`. */
  by: 'elo' | 'rating';
  /** Leaves out those whose rating is provisional. */
  proven?: boolean | undefined;
}

/** As `deviationAt` works it out. */
const IS_PROVEN = `deviation ^ 2 + greatest(floor(date_part('epoch', now() - played_at) / 86400), 0)
  * (volatility * ${POINTS_PER_GLICKO_UNIT}) ^ 2 < ${PROVEN_DEVIATION ** 2}`;

const rowsOf = ({ proven }: Board) => `game = $1 and listed ${proven ? `and ${IS_PROVEN}` : ''}`;

/** A place in the order of a board. A page starts just below one. */
export interface BoardPosition {
  score: number;
  playerId: number;
}

export const TOP_OF_BOARD: BoardPosition = { score: 2 ** 31 - 1, playerId: 0 };

export type BoardRow = NamedStanding & BoardPosition & { rank: number };

export function readBoard(sql: Sql, board: Board, below: BoardPosition, limit: number): Promise<BoardRow[]> {
  const { game, by } = board;
  // The first score of a page may be shared with rows of the page before, so its rank is counted apart.
  return sql.query(
    `with page as materialized (
       select s.player_id, s.${by} as score, ${STANDING_JSON} as standing
       from standings s
       where ${rowsOf(board)} and (${by}, player_id) < ($2, $3)
       order by ${by} desc, player_id desc limit $4
     ), top as materialized (
       select max(score) as score from page
     ), ahead as materialized (
       select count(*) as players, count(*) filter (where ${by} > (select score from top)) as better
       from standings where ${rowsOf(board)} and (${by}, player_id) >= ($2, $3)
     )
     select p.username, p.name, page.standing, page.score, page.player_id as "playerId",
       case when page.score = top.score then ahead.better + 1
            else ahead.players + rank() over (order by page.score desc) end as rank
     from top, ahead, page, lateral (select username, name from players where id = page.player_id limit 1) p
     order by page.score desc, page.player_id desc`,
    [game, below.score, below.playerId, limit],
  );
}

/** Where a page must start to show `rowsAbove` rows before a position. Without a score, that is the player's own. */
export async function positionAbove(
  sql: Sql,
  board: Board,
  { playerId, score }: { playerId: number; score?: number },
  rowsAbove: number,
): Promise<BoardPosition> {
  const { game, by } = board;
  const [position] = await sql.query<BoardPosition>(
    `select ${by} as score, player_id as "playerId" from standings
     where ${rowsOf(board)}
       and (${by}, player_id) > (coalesce($4, (select ${by} from standings where player_id = $2 and game = $1)), $2)
     order by ${by}, player_id offset $3 limit 1`,
    [game, playerId, rowsAbove, score ?? null],
  );
  return position ?? TOP_OF_BOARD;
}
