// The rows of running battles: how they come about, are read, and fall due.
import { checksumOfText } from '../../games/checksum.js';
import type { Clock, Pair, Side } from '../../games/game.js';
import type { Ending, Position } from '../../games/moves/types.js';
import { CHANNELS, type Sql } from '../backends/backend.js';
import { theRow } from '../database.js';
import type { Battle } from './battles.js';
import { HOLD_SECONDS } from './due.js';
import { GAME_NOW } from './game-clock.js';

/** How a battle with moves begins. */
export interface Outset {
  position: Position;
  ending: Ending | null;
  clock: Clock;
  /** The seat that the server plays: with its entry's bot, or else as the computer. */
  serverSeat?: Side | undefined;
  botClock?: Clock | undefined;
}

export interface RunningRow extends Position, Pick<Battle, 'plugins'> {
  id: string;
  /** In milliseconds, as of the statement. */
  clocks: Pair<number>;
  serverSeat: Side | null;
  ending: Ending | null;
}

// These are SQL on the row `r` of `running_battles`.
const IS_SERVERS_TURN = '(r.to_move = r.server_seat) is true';
/** What the seat that is to move has left. The server's own seat has no clock. */
export const MS_LEFT = `r.clocks[r.to_move + 1] - case when ${IS_SERVERS_TURN} then 0 else greatest(0, ${GAME_NOW} - r.turn_at) end`;
export const clocksWith = (moversMs: string) =>
  `case r.to_move when 0 then array[${moversMs}, r.clocks[2]] else array[r.clocks[1], ${moversMs}] end`;
export const inMs = (ms: string) => `now() + (${ms}) * interval '1 millisecond'`;

/** A battle in a notice. PostgreSQL's limit on those has room for `MAX_IN_NOTICE` of them. */
export const CHANGE = `concat_ws(' ', r.id, r.first_id, r.second_id)`;
export const MAX_IN_NOTICE = 128;
/** Tells every server that these battles have changed. One that gives its `sender` tells itself more quickly. */
export const announcing = (changes = CHANGE, sender = "''") =>
  `pg_notify('${CHANNELS.moves}', ${sender} || ',' || ${changes})::text`;

/** The battles in a notice, which follow its sender. */
export function readNotice(text: string): { id: string; players: number[] }[] {
  return text
    .split(',')
    .slice(1)
    .map((change) => {
      const [id = '', ...players] = change.split(' ');
      return { id, players: players.map(Number) };
    });
}

const OPENING_COLUMNS =
  'id, game, plugins, first_id, second_id, server_seat, bot_clock, number, state, checksum, to_move, clocks, increment, reason, winner';

/** A statement that inserts the `outsetRow`s in the parameter `rows`. */
export const insertingOutsets = (rows: string, condition = 'true') => `
  insert into running_battles as r (${OPENING_COLUMNS}, turn_at, due_at)
  select ${OPENING_COLUMNS}, ${GAME_NOW}, ${inMs(`case when reason is not null or ${IS_SERVERS_TURN} then 0 else clocks[1] end`)}
  from json_populate_recordset(null::running_battles, ${rows}::text::json) r where ${condition}
  returning ${announcing()}`;

export function outsetRow({ id, game, plugins, players }: Battle, outset: Outset) {
  const { position, ending, clock } = outset;
  return {
    id,
    game,
    plugins,
    first_id: players[0].id,
    second_id: players[1].id,
    server_seat: outset.serverSeat,
    bot_clock: outset.botClock,
    number: position.number,
    state: position.state,
    checksum: checksumOfText(position.state),
    to_move: position.toMove,
    clocks: [clock.seconds * 1000, clock.seconds * 1000],
    increment: clock.increment * 1000,
    ...ending,
  };
}

/** In the order asked. */
export async function readRunning(sql: Sql, ids: readonly string[]): Promise<(RunningRow | undefined)[]> {
  const rows = await sql.query<RunningRow>(
    `select id, plugins, number, state, to_move as "toMove", server_seat as "serverSeat",
       to_json(case when reason is null then ${clocksWith(MS_LEFT)} else clocks end) as clocks,
       case when reason is not null then json_build_object('winner', winner, 'reason', reason) end as ending
     from running_battles r where id = any($1::uuid[])`,
    [ids],
  );
  const byId = new Map(rows.map((row) => [row.id, row]));
  return ids.map((id) => byId.get(id));
}

export interface RunningWanted {
  player: number;
  game: string | undefined;
  limit: number;
}

const ofPlayer = (player: string) => `(
  select *, 0 as seat from running_battles where first_id = ${player}
  union all select *, 1 from running_battles where second_id = ${player}) r`;

/** For each who asks, the ids of the battles in which they are to move, the most urgent first. */
export async function findTurns(sql: Sql, wanted: readonly RunningWanted[]): Promise<string[][]> {
  const rows = await sql.query<{ ids: string[] }>(
    `select to_json(array(
       select id from ${ofPlayer('w.player')}
       where reason is null and to_move = seat and not ${IS_SERVERS_TURN} and (r.game = w.game) is not false
       order by turn_at + clocks[seat + 1] limit w.most)) as ids
     from unnest($1::int[], $2::text[], $3::int[]) with ordinality w (player, game, most, position) order by position`,
    (['player', 'game', 'limit'] as const).map((key) => wanted.map((one) => one[key] ?? null)),
  );
  return rows.map(({ ids }) => ids);
}

/** The ids of the running battles that a player plays in person, newest first. */
export async function listRunning(
  sql: Sql,
  { player, game, limit }: RunningWanted,
  opponent: number | undefined,
  beforeId: string,
): Promise<string[]> {
  const rows = await sql.query<{ id: string }>(
    `select id from ${ofPlayer('$1')}
     where reason is null and server_seat is distinct from seat and id < $5
       and (game = $2) is not false and (first_id + second_id - $1 = $3) is not false
     order by id desc limit $4`,
    [player, game ?? null, opponent ?? null, limit, beforeId],
  );
  return rows.map(({ id }) => id);
}

export async function countRunning(sql: Sql, player: number): Promise<number> {
  const rows = await sql.query<{ count: number }>(
    `select count(*) from ${ofPlayer('$1')} where server_seat is distinct from seat`,
    [player],
  );
  return theRow(rows).count;
}

/** Those of the battles in `$1` that nobody else holds. A batch must not wait for one row. */
export const IS_ASKED_AND_FREE =
  'id = any(array(select id from running_battles where id = any($1::uuid[]) for no key update skip locked))';

/** Lets each battle go until the player who is to move runs out of time. Tells for each whether it did. */
export async function postpone(sql: Sql, ids: readonly string[]): Promise<boolean[]> {
  const rows = await sql.query<{ id: string }>(
    `update running_battles r set due_at = ${inMs(MS_LEFT)}, held_until = null, tries = 0
     where ${IS_ASKED_AND_FREE} and reason is null and not ${IS_SERVERS_TURN} returning id`,
    [ids],
  );
  return areAmong(ids, rows);
}

/** For battles whose bot waits for a thread: lets each go for a while, and takes back the try. Tells for each whether it did. */
export async function putOff(sql: Sql, ids: readonly string[]): Promise<boolean[]> {
  const rows = await sql.query<{ id: string }>(
    `update running_battles r set due_at = now() + interval '${HOLD_SECONDS} seconds', held_until = null, tries = greatest(tries - 1, 0)
     where ${IS_ASKED_AND_FREE} and reason is null and ${IS_SERVERS_TURN} returning id`,
    [ids],
  );
  return areAmong(ids, rows);
}

export function areAmong(ids: readonly string[], rows: readonly { id: string }[]): boolean[] {
  const found = new Set(rows.map(({ id }) => id));
  return ids.map((id) => found.has(id));
}
