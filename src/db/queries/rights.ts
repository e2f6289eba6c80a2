import type { Standing } from '../../games/ratings.js';
import type { Sql } from '../backends/backend.js';
import { STANDING_COLUMNS, type StandingKey } from './standings.js';
import { LEASED } from './tickets.js';

/** What a battle request rests on. Once one of these is lost, it never comes back. */
export interface Rights {
  /** The standing's count of withdrawals when the request came. */
  withdrawals: number;
  /** Of a secure token. A classic one cannot be revoked. */
  tokenHash?: string | undefined;
  friendId?: number | undefined;
  friendsSince?: string | undefined;
  /** The `Idempotency-Key`, which must be unused. The commit stores it with its fingerprint. */
  key?: string | undefined;
  fingerprint?: string | undefined;
}

/** What must still be true of one side for its battle to start. */
export interface Conditions {
  /** This row of `tickets` is open, and its server lives. The commit closes it. */
  ticketId?: string | undefined;
  rights: Rights;
}

export type LostRight =
  'player_gone' | 'banned' | 'token_revoked' | 'key_used' | 'friendship_ended' | 'player_withdrew';

/** The condition that one side failed. */
export type Unmet = LostRight | 'ticket_closed';

/** The columns of a row `r` that holds a player's `Rights`. */
export const RIGHTS_COLUMNS = `player int, game text, withdrawals int, "tokenHash" text, "friendId" int,
  "friendsSince" timestamptz, key text, fingerprint text`;

/**
 * For each right that is kept outside the standing: a branch of a `case` on the row `r`. None uses `exists`, for which
 * the planner may choose to hash a whole table.
 */
export const WHEN_REVOKED = `
  when r."tokenHash" is not null and (select expires_at > now() from sessions where token_hash = r."tokenHash") is not true
    then 'token_revoked'
  when r.key is not null and (select true from idempotency_keys where player_id = r.player and key = r.key)
    then 'key_used'
  when r."friendId" is not null and 2 > (
    select count(*) from invitations
    where (from_id, to_id) in ((r.player, r."friendId"), (r."friendId", r.player)) and made_at <= r."friendsSince")
    then 'friendship_ended'`;

interface SeatToCheck extends StandingKey, Conditions {
  needsLease?: boolean;
}

/** The standing counts only if there is no obstacle. */
export type CheckedSeat = Standing & { obstacle: Unmet | 'locked' | null };

/** What stands in each side's way, in the order asked. With `lock`, it stays so until the transaction ends. */
export function checkSeats(
  sql: Sql,
  seats: readonly SeatToCheck[],
  { lock }: { lock: boolean },
): Promise<CheckedSeat[]> {
  const rows = seats.map(({ player, game, rights, ticketId, needsLease }) => ({
    player,
    game,
    ...rights,
    ticket: ticketId,
    needsLease,
  }));
  // A lost right counts only under the lock: whoever holds it may be an earlier try that saw the right intact.
  // A ban and a deletion raise the count of withdrawals too.
  return sql.query(
    `select ${STANDING_COLUMNS}, case
       when (select true from standings where player_id = r.player and game = r.game) is null then 'player_gone'
       when ticket is not null and (
         select not closed and (not "needsLease" or ${LEASED}) from tickets where id = ticket) is not true then 'ticket_closed'
       when s.player_id is null or t.id is distinct from ticket then 'locked'
       when r.withdrawals <> s.withdrawals and (select ban is not null from players where id = r.player)
         then (select case when deleted then 'token_revoked' else 'banned' end from players where id = r.player)
       ${WHEN_REVOKED}
       when r.withdrawals <> s.withdrawals then 'player_withdrew' end as obstacle
     from rows from (json_to_recordset($1::text::json) as (${RIGHTS_COLUMNS}, ticket uuid, "needsLease" bool)) with ordinality r
     left join lateral (
       select * from standings where player_id = r.player and game = r.game ${lock ? 'for no key update skip locked' : 'limit 1'}) s on true
     left join lateral (select id from tickets where id = ticket and not closed ${lock ? 'for update skip locked' : ''}) t on true
     order by ordinality`,
    [JSON.stringify(rows)],
  );
}

/** From its commit on, no request that the player made before it gets a battle. */
export async function countWithdrawal(sql: Sql, playerId: number, game: string | undefined): Promise<void> {
  await sql.query(
    'update standings set withdrawals = withdrawals + 1 where player_id = $1 and game = coalesce($2, game)',
    [playerId, game ?? null],
  );
}
