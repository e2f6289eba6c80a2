import type { Seat } from '../games/game.js';
import type { Standing } from '../games/ratings.js';
import { NOTICE_CHANNEL, type Sql } from './backends/backend.js';
import { cardsIn } from './cards.js';
import { theRow } from './database.js';
import { STANDING_JSON } from './standings.js';

const LEASED = 'server_id in (select id from servers where lease_until > now())';
const MOST_SEEN = 2_048;

export interface NewTicket {
  id: string;
  lane: string;
  game: string;
  player_id: number;
  opponent_id: number | null;
  deck: readonly number[];
  boost: number | null;
}

export interface OpenTicket {
  id: string;
  lane: string;
  player: number;
  mine: boolean;
}

/** What one server sees of the others. */
export interface View {
  epoch: string;
  hasPeers: boolean;
  /** Oldest first. */
  open: OpenTicket[];
  /** This server's own. */
  closed: { id: string; battleId: string | null }[];
}

export interface TicketSeat {
  id: string;
  game: string;
  player: number;
  seat: Seat;
  deckRowIds: number[];
  standing: Standing;
}

/** It locks the server's row, so a turn whose commit was delayed cannot land after the next turn. */
export async function renewLease(sql: Sql, serverId: string): Promise<void> {
  await sql.query(
    `insert into servers values ($1, clock_timestamp() + interval '3 seconds')
     on conflict (id) do update set lease_until = excluded.lease_until`,
    [serverId],
  );
}

export async function deleteServer(sql: Sql, serverId: string): Promise<void> {
  await sql.query('delete from servers where id = $1', [serverId]);
}

export async function notifyServers(sql: Sql): Promise<void> {
  await sql.query(`notify ${NOTICE_CHANNEL}`);
}

export async function insertTickets(
  sql: Sql,
  serverId: string,
  tickets: readonly NewTicket[],
): Promise<void> {
  await sql.query(
    `insert into tickets (id, server_id, lane, game, player_id, opponent_id, deck, boost)
     select id, $1, lane, game, player_id, opponent_id, deck, boost
     from json_populate_recordset(null::tickets, $2::text::json)
     on conflict do nothing`,
    [serverId, JSON.stringify(tickets)],
  );
}

/** Locks in id order, and returns those that are open and whose server lives. */
export async function lockOpenTickets(sql: Sql, ids: readonly string[]): Promise<Set<string>> {
  const rows = await sql.query<{ id: string }>(
    `select id from tickets where id = any($1::uuid[]) and not closed and ${LEASED} order by id for update`,
    [ids],
  );
  return new Set(rows.map(({ id }) => id));
}

/** A ticket that is closed already keeps its battle. */
export async function closeTickets(
  sql: Sql,
  ids: readonly string[],
  battleIds: readonly string[] = [],
): Promise<void> {
  await sql.query(
    `update tickets set closed = true, battle_id = ($2::uuid[])[array_position($1::uuid[], id)]
     where id = any(array(select id from tickets where id = any($1::uuid[]) and not closed order by id for update))`,
    [ids, battleIds],
  );
}

export async function deleteTickets(sql: Sql, ids: readonly string[]): Promise<void> {
  await sql.query('delete from tickets where id = any($1::uuid[])', [ids]);
}

/** Challenges that only one friend has made are left out: however many, they must not hide the rest. */
export async function look(sql: Sql, serverId: string): Promise<View> {
  const rows = await sql.query<View>(
    `select epoch,
       exists (select from servers where id <> $1 and lease_until > now()) as "hasPeers",
       (select coalesce(json_agg(seen order by id), '[]') from (
          select id, lane, player_id as player, server_id = $1 as mine
          from (
            select *, min(player_id) over same_lane <> max(player_id) over same_lane as answered
            from tickets where not closed and ${LEASED} window same_lane as (partition by lane)
          ) t
          where answered or opponent_id is null order by id limit ${MOST_SEEN}
        ) seen) as open,
       (select coalesce(json_agg(json_build_object('id', id, 'battleId', battle_id)), '[]')
        from tickets where server_id = $1 and closed) as closed
     from store where only_row`,
    [serverId],
  );
  return theRow(rows);
}

export function readTicketSeats(sql: Sql, ids: readonly string[]): Promise<TicketSeat[]> {
  return sql.query(
    `select t.id, t.game, t.player_id as player, t.deck as "deckRowIds", ${STANDING_JSON} as standing,
       json_build_object(
         'Username', (select username from players where id = t.player_id), 'Deck', ${cardsIn('t.deck')},
         'Boost', (select public_id from cards where id = t.deck[t.boost + 1])) as seat
     from tickets t join standings s using (player_id, game)
     where t.id = any($1::uuid[])`,
    [ids],
  );
}

export function readChallenges(sql: Sql, opponentId: number): Promise<{ player: number; game: string }[]> {
  return sql.query(
    `select distinct player_id as player, game from tickets where opponent_id = $1 and not closed and ${LEASED}`,
    [opponentId],
  );
}
