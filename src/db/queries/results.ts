import type { Pair } from '../../games/game.js';
import type { Standing } from '../../games/ratings.js';
import type { Sql } from '../backends/backend.js';
import { theRow } from '../database.js';
import { BATTLE_COLUMNS, type Battle } from './battles.js';
import { entryColumns, type StoredEntry } from './entries.js';
import { KEY_LIFETIME } from './keys.js';
import {
  type LostRight,
  REVOCABLE,
  type Revocable,
  RIGHTS_COLUMNS,
  type Rights,
  type RightsHolder,
  rightsRow,
  WHEN_LOST,
  WHEN_REVOKED,
} from './rights.js';
import { STANDING_COLUMNS, type StandingKey } from './standings.js';
import { LEASED, noticeText, notify } from './tickets.js';

/** What must still be true of one side for its battle to count. */
export interface Conditions {
  /** This row of `tickets` is open, and its server lives. The commit closes it. */
  ticketId: string | undefined;
  rights: Rights;
}

/** The condition that one side failed. */
export type Unmet = LostRight | 'ticket_closed';

export interface NewBattle {
  battle: Battle;
  entries: Pair<StoredEntry>;
  conditions: Pair<Conditions>;
}

export interface StandingChange extends StandingKey {
  /** How many battles the stored standing must have, or it is not the one that `after` was made from. */
  gamesBefore: number;
  /** The count of withdrawals that all of the player's battles rest on; `null` if they differ. */
  withdrawals: number | null;
  after: Standing;
}

/** What some batches need on top of the plain statement. `$3` says whether the seats are locked already. */
interface Extra {
  holds?: string;
  writes?: string;
  selects?: string;
}

const checkingRights = (seats: string, rights: readonly Revocable[]): Extra => ({
  holds: `($3 or not exists (
    select from json_to_recordset(${seats}::text::json) r (${RIGHTS_COLUMNS})
    where case ${rights.map((right) => WHEN_REVOKED[right]).join('')} end is not null))`,
});

const storingKeys = (seats: string): Extra => ({
  writes: `keyed as (
    insert into idempotency_keys (player_id, key, fingerprint, answer, expires_at)
    select player, key, fingerprint, to_json(battle), now() + ${KEY_LIFETIME}
    from json_to_recordset(${seats}::text::json) r (${RIGHTS_COLUMNS}, battle text)
    where (select holds from verdict) and key is not null)`,
});

const CLOSING_TICKETS: Extra = {
  holds: `cardinality($4::uuid[]) = (select count(*) from (
    select from tickets where id = any($4::uuid[]) and not closed and ($3 or ${LEASED}) for update skip locked) open)`,
  writes: `closing as (
    update tickets set closed = true, request = null, battle_id = ($5::uuid[])[array_position($4::uuid[], id)]
    where (select holds from verdict) and id = any($4::uuid[]))`,
  selects: `, (select ${notify('$6')} where holds)`,
};

// Nothing here waits for a row: one that somebody else holds would hold up every battle of the batch.
const store = (...extras: Extra[]) => `
  with change as materialized (
    select *, (
      select s.wins + s.losses + s.draws = c.games_before and ($3 or s.withdrawals = c.withdrawals) from standings s
      where s.player_id = c.player_id and s.game = c.game for no key update skip locked) as current
    from json_to_recordset($2::text::json) c (
      player_id int, game text, games_before int, withdrawals int, elo int, wins int, losses int, draws int,
      rating float8, deviation float8, volatility float8, "playedAtMs" float8)
  ), verdict as materialized (
    select ${extras.map(({ holds }) => (holds ? `${holds} and ` : '')).join('')}
      not exists (select from change where current is not true) as holds
  ), rated as (
    update standings s set elo = c.elo, wins = c.wins, losses = c.losses, draws = c.draws, rating = c.rating,
      deviation = c.deviation, volatility = c.volatility, listed = true,
      played_at = to_timestamp(c."playedAtMs" / 1000)
    from change c
    where (select holds from verdict) and s.player_id = c.player_id and s.game = c.game
      and c.wins + c.losses + c.draws > c.games_before
  ), stored as (
    insert into battles (${BATTLE_COLUMNS})
    select ${BATTLE_COLUMNS} from json_populate_recordset(null::battles, $1::text::json)
    where (select holds from verdict)
  ) ${extras.map(({ writes }) => (writes ? `, ${writes}` : '')).join('')}
  select holds ${extras.map(({ selects = '' }) => selects).join('')} from verdict`;

const statements = new Map<string, string>();

/** PostgreSQL pays for every part of a statement that it starts, so a batch gets only the parts that it needs. */
function statementFor(hasTickets: boolean, rights: readonly Revocable[]): string {
  const needs = `${hasTickets} ${rights}`;
  const seats = hasTickets ? '$7' : '$4';
  const statement =
    statements.get(needs) ??
    store(
      hasTickets ? CLOSING_TICKETS : {},
      rights.length > 0 ? checkingRights(seats, rights) : {},
      rights.includes('key') ? storingKeys(seats) : {},
    );
  statements.set(needs, statement);
  return statement;
}

/**
 * Stores battles with their keys and the standings that follow from them, closes their tickets and tells
 * the other servers, all in one statement. Returns false, and changes nothing, if a condition fails, a row
 * is locked or a standing is not as expected.
 */
export async function storeBattles(
  sql: Sql,
  battles: readonly NewBattle[],
  changes: readonly StandingChange[],
  { areSeatsLocked, serverId }: { areSeatsLocked: boolean; serverId: string },
): Promise<boolean> {
  const values = [
    JSON.stringify(battles.map(battleRow)),
    JSON.stringify(changes.map(changeRow)),
    areSeatsLocked,
  ];
  const tickets = ticketValues(battles, serverId);
  const seats = seatsWithRights(battles);
  const rights = REVOCABLE.filter((right) => seats.some((seat) => seat[right]));
  const rows = await sql.query<{ holds: boolean }>(statementFor(tickets.length > 0, rights), [
    ...values,
    ...tickets,
    ...(rights.length > 0 ? [JSON.stringify(seats)] : []),
  ]);
  return theRow(rows).holds;
}

function ticketValues(battles: readonly NewBattle[], serverId: string): unknown[] {
  const played = battles
    .filter(({ conditions }) => conditions.some(({ ticketId }) => ticketId))
    .map(({ battle, conditions }) => ({ battle, ids: conditions.flatMap(({ ticketId }) => ticketId ?? []) }));
  if (played.length === 0) return [];
  const battleIds = played.flatMap(({ battle, ids }) => ids.map(() => battle.id));
  return [played.flatMap(({ ids }) => ids), battleIds, noticeText(serverId, { played })];
}

function seatsWithRights(battles: readonly NewBattle[]) {
  const seats = [];
  for (const { battle, conditions } of battles) {
    for (const side of [0, 1] as const) {
      const { tokenHash, friendId, friendsSince, key, fingerprint } = conditions[side].rights;
      if (!tokenHash && !friendId && !key) continue;
      const player = battle.players[side].id;
      seats.push({ player, tokenHash, friendId, friendsSince, key, fingerprint, battle: key && battle.id });
    }
  }
  return seats;
}

export interface SeatToLock extends RightsHolder, Conditions {
  needsLease: boolean;
}

/** The standing counts only if there is no obstacle. */
export type LockedSeat = Standing & { obstacle: Unmet | 'locked' | null };

/** Locks what each side's conditions rest on, and says what stands in its way. In the order asked. */
export function lockSeats(sql: Sql, seats: readonly SeatToLock[]): Promise<LockedSeat[]> {
  const rows = seats.map((seat) => ({
    ...rightsRow(seat),
    ticket: seat.ticketId,
    needs_lease: seat.needsLease,
  }));
  // A lost right counts only under the lock: whoever holds it may be an earlier try that saw the right intact.
  return sql.query(
    `select ${STANDING_COLUMNS}, case
       when (select true from standings where player_id = r.player and game = r.game) is null then 'player_gone'
       when ticket is not null and (
         select not closed and (not needs_lease or ${LEASED}) from tickets where id = ticket) is not true then 'ticket_closed'
       when s.player_id is null or t.id is distinct from ticket then 'locked'
       ${WHEN_LOST} end as obstacle
     from rows from (json_to_recordset($1::text::json) as (${RIGHTS_COLUMNS}, ticket uuid, needs_lease bool)) with ordinality r
     left join lateral (
       select * from standings where player_id = r.player and game = r.game for no key update skip locked) s on true
     left join lateral (select id from tickets where id = ticket and not closed for update skip locked) t on true
     order by ordinality`,
    [JSON.stringify(rows)],
  );
}

function battleRow({ battle, entries }: NewBattle) {
  const [first, second] = battle.players;
  return {
    id: battle.id,
    played_at: new Date(battle.playedAtMs).toISOString(),
    game: battle.game,
    seed: battle.seed,
    rules_version: battle.rulesVersion,
    plugins: battle.plugins.length > 0 ? battle.plugins : undefined,
    checksum: battle.checksum,
    winner: battle.winner,
    rated: battle.isRated ? undefined : false,
    first_id: first.id,
    first_elo_before: first.eloBefore,
    first_elo_after: first.eloAfter,
    second_id: second.id,
    second_elo_before: second.eloBefore,
    second_elo_after: second.eloAfter,
    ...entryColumns(entries),
  };
}

function changeRow({ player, game, gamesBefore, withdrawals, after }: StandingChange) {
  const { elo, wins, losses, draws, rating, deviation, volatility, playedAtMs } = after;
  return {
    player_id: player,
    game,
    games_before: gamesBefore,
    withdrawals,
    elo,
    wins,
    losses,
    draws,
    rating,
    deviation,
    volatility,
    playedAtMs,
  };
}
