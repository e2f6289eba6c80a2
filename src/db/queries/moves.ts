import { checksumOfText } from '../../games/checksum.js';
import type { Pair, Side } from '../../games/game.js';
import type { Ending, Position, SeatedMove } from '../../games/moves/types.js';
import type { Sql } from '../backends/backend.js';
import { type Caller, HOLDER_OF } from './callers.js';
import { GAME_NOW } from './game-clock.js';
import { nameKey } from './players.js';
import { announcing, CHANGE, clocksWith, inMs, MS_LEFT } from './running.js';

/** The server that stores a move also plays its own seat next. After this long, any other may. */
const LEFT_TO_ITS_SERVER_MS = 2_000;

export interface NewMove {
  id: string;
  before: Position;
  /** As JSON text. */
  move: string;
  after: Position;
  ending: Ending | null;
  /** The mover, if their token is still to be checked. */
  recalled?: Caller | undefined;
}

const MOVER = 'case r.to_move when 0 then r.first_id else r.second_id end';

// A ban needs no check, since it ends the player's battles.
// A row that somebody else holds is passed over, since it would hold up the whole batch. `due_at` only ever comes
// forward here, which spares most moves a change to an index. Without the list of ids, a plan that was made while
// few battles ran would read them all.
const STORING = `
  with made as materialized (
    select m.*, r.seat, r.ms_left from rows from (json_to_recordset($1::text::json) as (
        id uuid, number int, expected int, move text, state text, checksum int, "toMove" smallint, reason text, winner smallint,
        "tokenHash" text, "nameKey" text))
        with ordinality m,
      lateral (
        select r.to_move as seat, ${MS_LEFT} as ms_left from running_battles r
        where r.id = m.id and r.number = m.number and r.checksum = m.expected and r.reason is null and case
          when m."tokenHash" is not null then ${MOVER} = ${HOLDER_OF.secure('m."tokenHash"')}
          when m."nameKey" is not null then ${MOVER} = ${HOLDER_OF.classic('m."nameKey"')}
          else true end
        for no key update skip locked) r
    where ms_left > 0
  ), moved as (
    update running_battles r set
      number = m.number + 1, state = m.state, checksum = m.checksum, to_move = m."toMove", reason = m.reason, winner = m.winner,
      clocks = ${clocksWith('m.ms_left + case when m.seat = r.server_seat then 0 else r.increment end')}, turn_at = ${GAME_NOW},
      due_at = least(r.due_at, ${inMs(`case
        when m.reason is not null or m."toMove" = r.server_seat then ${LEFT_TO_ITS_SERVER_MS}
        when m."toMove" = m.seat then m.ms_left else r.clocks[m."toMove" + 1] end`)})
    from made m where r.id = m.id and r.id = any(array(select id from made))
    returning m.ordinality, m.id, m.number, m.seat, m.move, r.clocks, ${CHANGE} as change
  ), kept as (
    insert into moves select id, number, seat, move from moved
  )
  select json_object_agg(ordinality, clocks) as clocks,
    case when $2::text <> '' and count(*) > 0 then ${announcing("string_agg(change, ',')", '$2')} end
  from moved`;

/**
 * Stores each move whose battle is still as it found it, and whose player has a good token and time left. Gives the clocks after each
 * of those, in the order asked. With an empty `sender`, no server is told.
 */
export async function storeMoves(
  sql: Sql,
  moves: readonly NewMove[],
  sender: string,
): Promise<(Pair<number> | undefined)[]> {
  const rows = moves.map(({ id, before, move, after, ending, recalled }) => ({
    id,
    number: before.number,
    expected: checksumOfText(before.state),
    move,
    state: after.state,
    checksum: checksumOfText(after.state),
    toMove: after.toMove,
    tokenHash: recalled?.tokenHash,
    nameKey: recalled && !recalled.tokenHash ? nameKey(recalled.username) : undefined,
    reason: ending?.reason,
    winner: ending?.winner,
  }));
  const [row] = await sql.query<{ clocks: Record<number, Pair<number>> | null }>(STORING, [
    JSON.stringify(rows),
    sender,
  ]);
  return moves.map((_, index) => row?.clocks?.[index + 1]);
}

/** A battle's moves so far, as the JSON text of `SeatedMove[]`. */
export const movesOf = (id: string) =>
  `(select concat('[', string_agg(concat('[', seat, ',', move, ']'), ',' order by number), ']') from moves where battle_id = ${id})`;

/** The JSON text of `SeatedMove[]`, however long it is. Nothing if no battle has this id. */
export async function readStoredMoves(sql: Sql, id: string): Promise<string | undefined> {
  const [row] = await sql.query<{ moves: string }>(
    `select coalesce(moves, ${movesOf('$1')}) as moves from battles where id = $1`,
    [id],
  );
  return row?.moves;
}

/** Reads one move of a battle, whether that is running or has ended. */
export async function readMove(sql: Sql, id: string, number: number): Promise<SeatedMove | undefined> {
  const [row] = await sql.query<{ seat: Side; move: string }>(
    'select seat, move from moves where battle_id = $1 and number = $2',
    [id, number],
  );
  if (row) return [row.seat, JSON.parse(row.move)];
  return JSON.parse((await readStoredMoves(sql, id)) ?? '[]')[number - 1];
}
