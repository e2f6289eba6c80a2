import type { Pair } from '../games/game.js';
import type { Standing } from '../games/ratings.js';
import type { Sql } from './backends/backend.js';
import { BATTLE_COLUMNS, type Battle } from './battles.js';
import { theRow } from './database.js';
import { entryColumns, type StoredEntry } from './entries.js';
import { STANDING_COLUMNS, type StandingKey } from './standings.js';
import { LEASED, noticeText, notify } from './tickets.js';

/** What must still be true of one side for its battle to count, besides that the player exists. */
export interface Conditions {
  /** This row of `tickets` is open, and its server lives. The commit closes it. */
  ticketId: string | undefined;
}

/** The condition that one side failed. */
export type Unmet = 'player_gone' | 'ticket_closed';

export interface NewBattle {
  battle: Battle;
  entries: Pair<StoredEntry>;
  conditions: Pair<Conditions>;
}

export interface StandingChange extends StandingKey {
  /** How many battles the stored standing must have, or it is not the one that `after` was made from. */
  gamesBefore: number;
  after: Standing;
}

// Nothing here waits for a row: one that somebody else holds would hold up every battle of the batch.
const store = ({ holds = 'true', alsoWrite = '', alsoSelect = '' }) => `
  with change as materialized (
    select *, games_before is not distinct from (
      select wins + losses + draws from standings s
      where s.player_id = c.player_id and s.game = c.game for no key update skip locked) as current
    from json_to_recordset($2::text::json) c (
      player_id int, game text, games_before int, elo int, wins int, losses int, draws int,
      rating float8, deviation float8, volatility float8, "playedAtMs" float8)
  ), verdict as materialized (
    select ${holds} and not exists (select from change where not current) as holds
  ), rated as (
    update standings s set elo = c.elo, wins = c.wins, losses = c.losses, draws = c.draws, rating = c.rating,
      deviation = c.deviation, volatility = c.volatility, listed = true,
      played_at = to_timestamp(c."playedAtMs" / 1000)
    from change c
    where (select holds from verdict) and s.player_id = c.player_id and s.game = c.game
  ), stored as (
    insert into battles (${BATTLE_COLUMNS})
    select ${BATTLE_COLUMNS} from json_populate_recordset(null::battles, $1::text::json)
    where (select holds from verdict)
  ) ${alsoWrite}
  select holds ${alsoSelect} from verdict`;

const STORE = store({});

const STORE_AND_CLOSE_TICKETS = store({
  holds: `cardinality($3::uuid[]) = (select count(*) from (
    select from tickets where id = any($3::uuid[]) and not closed and ($6 or ${LEASED}) for update skip locked) open)`,
  alsoWrite: `, closing as (
    update tickets set closed = true, request = null, battle_id = ($4::uuid[])[array_position($3::uuid[], id)]
    where (select holds from verdict) and id = any($3::uuid[]))`,
  alsoSelect: `, (select ${notify('$5')} where holds)`,
});

/**
 * Stores battles with the standings that follow from them, closes their tickets and tells the other
 * servers, all in one statement. Returns false, and changes nothing, if a condition fails, a row is
 * locked or a standing is not as expected. That also makes it safe to send twice.
 */
export async function storeBattles(
  sql: Sql,
  battles: readonly NewBattle[],
  changes: readonly StandingChange[],
  { areSeatsLocked }: { areSeatsLocked: boolean },
): Promise<boolean> {
  const values: unknown[] = [JSON.stringify(battles.map(battleRow)), JSON.stringify(changes.map(changeRow))];
  const played = battles
    .filter(({ conditions }) => conditions.some(({ ticketId }) => ticketId))
    .map(({ battle, conditions }) => ({ battle, ids: conditions.flatMap(({ ticketId }) => ticketId ?? []) }));
  if (played.length > 0) {
    const battleIds = played.flatMap(({ battle, ids }) => ids.map(() => battle.id));
    values.push(
      played.flatMap(({ ids }) => ids),
      battleIds,
      noticeText({ played }),
      areSeatsLocked,
    );
  }
  const statement = played.length > 0 ? STORE_AND_CLOSE_TICKETS : STORE;
  return theRow(await sql.query<{ holds: boolean }>(statement, values)).holds;
}

export interface SeatToLock extends StandingKey, Conditions {
  needsLease: boolean;
}

/** The standing counts only if there is no obstacle. */
export type LockedSeat = Standing & { obstacle: Unmet | 'locked' | null };

/** Locks what each side's conditions rest on, and says what stands in its way. In the order asked. */
export function lockSeats(sql: Sql, seats: readonly SeatToLock[]): Promise<LockedSeat[]> {
  return sql.query(
    `select ${STANDING_COLUMNS}, case
       when not exists (select from standings where player_id = seat.player and game = seat.game) then 'player_gone'
       when ticket_id is not null and not exists (
         select from tickets where id = ticket_id and not closed and (not needs_lease or ${LEASED})) then 'ticket_closed'
       when s.player_id is null or t.id is distinct from ticket_id then 'locked' end as obstacle
     from unnest($1::int[], $2::text[], $3::uuid[], $4::bool[])
       with ordinality seat (player, game, ticket_id, needs_lease, position)
     left join lateral (
       select * from standings where player_id = seat.player and game = seat.game for no key update skip locked) s on true
     left join lateral (select id from tickets where id = ticket_id and not closed for update skip locked) t on true
     order by position`,
    (['player', 'game', 'ticketId', 'needsLease'] as const).map((key) =>
      seats.map((seat) => seat[key] ?? null),
    ),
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
    plugins: battle.plugins.length > 0 ? battle.plugins : null,
    checksum: battle.checksum,
    winner: battle.winner,
    first_id: first.id,
    first_elo_before: first.eloBefore,
    first_elo_after: first.eloAfter,
    second_id: second.id,
    second_elo_before: second.eloBefore,
    second_elo_after: second.eloAfter,
    ...entryColumns(entries),
  };
}

function changeRow({ player, game, gamesBefore, after }: StandingChange) {
  return { player_id: player, game, games_before: gamesBefore, ...after };
}
