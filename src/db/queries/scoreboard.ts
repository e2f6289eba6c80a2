import { POINTS_PER_GLICKO_UNIT, PROVEN_DEVIATION, type Standing } from '../../games/ratings.js';
import type { Sql } from '../backends/backend.js';
import { theRow } from '../database.js';
import { STANDING_COLUMNS } from './standings.js';

export interface Scoreboard {
  game: string;
  /** A column of `standings`. */
  by: 'elo' | 'rating';
  /** Leaves out those whose rating is provisional. */
  proven?: boolean | undefined;
  /** Rows on a page. */
  limit: number;
}

/** A place in the order of a board. A page starts just below one. */
export interface BoardPosition {
  score: number;
  playerId: number;
}

export const TOP_OF_BOARD: BoardPosition = { score: 2 ** 31 - 1, playerId: 0 };

export type BoardRow = Standing & BoardPosition & { rank: number; username: string; name: string | null };

export interface BoardPage {
  /** One more than the limit, if another page follows. */
  rows: BoardRow[];
  /** Where the page before it starts, if there is one. */
  before: BoardPosition | undefined;
}

/** Word for word the condition of the indexes that hold few others than the proven. */
const MAY_BE_PROVEN = `case when listed and deviation < ${PROVEN_DEVIATION} then (lapsed_after = played_at) is not true end`;

/** Listed, and proven as `deviationAt` works it out. */
const IS_PROVEN = `${MAY_BE_PROVEN} and deviation ^ 2 + greatest(floor(date_part('epoch', now() - played_at) / 86400), 0)
  * (volatility * ${POINTS_PER_GLICKO_UNIT}) ^ 2 < ${PROVEN_DEVIATION ** 2}`;

/** `$1` is the game and `$2` the limit. A page is either around the player `$3`, or below the score `$3` of the player `$4`. */
function pageStatement({ by, proven }: Scoreboard, isAround: boolean): string {
  const listed = `game = $1 and ${proven ? IS_PROVEN : 'listed'}`;
  const place = `(${by}, player_id)`;
  const start = '((select score from start), (select id from start))';
  const above = (position: string, rowsBetween: string) => `
    select coalesce(max(${by}), ${TOP_OF_BOARD.score}) as score, coalesce(max(player_id), ${TOP_OF_BOARD.playerId}) as id
    from (select * from standings where ${listed} and ${place} > ${position}
          order by ${by}, player_id offset ${rowsBetween} limit 1) found`;
  const own = `((select ${by} from standings where player_id = $3 and game = $1), $3)`;
  // The first score of a page may be shared with rows of the page before, so its rank is counted apart.
  return `
    with start as materialized (
      ${isAround ? above(own, '$2::int / 2') : `select $3::${by === 'elo' ? 'int' : 'float8'} as score, $4::int as id`}
    ), page as materialized (
      select player_id as "playerId", ${by} as score, ${STANDING_COLUMNS} from standings s
      where ${listed} and ${place} < ${start} order by ${by} desc, player_id desc limit $2::int + 1
    ), top as materialized (
      select max(score) as score from page
    ), ahead as materialized (
      select count(*) as players, count(*) filter (where ${by} > (select score from top)) as better
      from standings where ${listed} and ${place} >= ${start}
    ), before as materialized (${above(start, '$2::int - 1')})
    select page.*, p.*, case when page.score = top.score then ahead.better + 1
        else ahead.players + rank() over (order by page.score desc) end as rank,
      case when (select score from start) < ${TOP_OF_BOARD.score} then before.score end as "scoreBefore", before.id as "playerBefore"
    from top cross join ahead cross join before left join page on true
    left join lateral (select username, name from players where id = page."playerId" limit 1) p on true
    order by page.score desc, page."playerId" desc`;
}

/** The page that starts below a position, or that has a player in its middle. */
export async function readBoard(
  sql: Sql,
  board: Scoreboard,
  start: BoardPosition | { around: number },
): Promise<BoardPage> {
  const rows = await sql.query<BoardRow & { scoreBefore: number | null; playerBefore: number }>(
    pageStatement(board, 'around' in start),
    [board.game, board.limit, ...('around' in start ? [start.around] : [start.score, start.playerId])],
  );
  const { playerId, scoreBefore, playerBefore } = theRow(rows);
  return {
    rows: playerId === null ? [] : rows,
    before: scoreBefore === null ? undefined : { score: scoreBefore, playerId: playerBefore },
  };
}

export type UnrankedRow = Omit<BoardRow, 'rank'> & { isShown: boolean };

/**
 * The standings that follow a player's, by id, whether the board shows them or not. In the board's own order,
 * a player whose score changed between two calls would be missed, or come twice.
 */
export function readBoardById(
  sql: Sql,
  { game, by, proven }: Scoreboard,
  afterId: number,
  count: number,
): Promise<UnrankedRow[]> {
  return sql.query(
    `select p.id as "playerId", username, name, ${by} as score, ${STANDING_COLUMNS},
       ${proven ? IS_PROVEN : 'listed'} as "isShown"
     from (select id, username, name from players where id > $2 order by id limit $3) p
     left join lateral (select * from standings where player_id = p.id and game = $1 limit 1) s on true
     order by p.id`,
    [game, afterId, count],
  );
}

/** Takes up to `limit` ratings that time has made provisional out of the indexes of the proven. Returns how many. */
export async function noteLapsedRatings(sql: Sql, limit: number): Promise<number> {
  const rows = await sql.query(
    `update standings set lapsed_after = played_at where ctid = any(array(
       select ctid from standings where ${MAY_BE_PROVEN} and not (${IS_PROVEN})
       limit $1 for no key update skip locked))
     returning 1`,
    [limit],
  );
  return rows.length;
}
