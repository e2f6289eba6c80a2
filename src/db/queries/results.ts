import type { Pair } from '../../games/game.js';
import type { Standing } from '../../games/ratings.js';
import type { Sql } from '../backends/backend.js';
import { theRow } from '../database.js';
import { BATTLE_COLUMNS, type Battle } from './battles.js';
import { entryColumns, type StoredEntry } from './entries.js';
import { KEY_LIFETIME } from './keys.js';
import { type Conditions, RIGHTS_COLUMNS, WHEN_REVOKED } from './rights.js';
import { insertingOutsets, type Outset, outsetRow } from './running.js';
import { SET_STANDING, type StandingKey, standingOf, standingRows } from './standings.js';
import { LEASED, noticeText, notify } from './tickets.js';

export interface BattleToStore {
  battle: Battle;
  entries: Pair<StoredEntry>;
  /** Only for a battle with moves that is beginning. */
  outset?: Outset | undefined;
  /** What its players' histories order it by, if that is not its id. */
  listedAs?: string | undefined;
}

export interface NewBattle extends BattleToStore {
  conditions: Pair<Conditions>;
}

export interface StandingChange extends StandingKey {
  /** How many battles the stored standing must have, or it is not the one that `after` was made from. */
  gamesBefore: number;
  /** The count of withdrawals that all of the player's battles rest on; `null` if they differ. */
  withdrawals: number | null;
  after: Standing;
}

/**
 * A part of the statement that only some batches need. Every part costs PostgreSQL time, so other batches leave it
 * out. `$3` says whether the seats are locked already.
 */
interface Part {
  holds: string;
  writes: string;
  selects?: string;
}

const checkingRights = (seats: string): Part => ({
  holds: `($3 or not exists (
    select from json_to_recordset(${seats}::text::json) r (${RIGHTS_COLUMNS}) where case ${WHEN_REVOKED} end is not null))`,
  writes: `keyed as (
    insert into idempotency_keys (player_id, key, fingerprint, answer, expires_at)
    select player, key, fingerprint, to_json(battle), now() + ${KEY_LIFETIME}
    from json_to_recordset(${seats}::text::json) r (${RIGHTS_COLUMNS}, battle text)
    where (select holds from verdict) and key is not null)`,
});

const closingTickets = (ids: string, battleIds: string, notice: string): Part => ({
  holds: `cardinality(${ids}::uuid[]) = (select count(*) from (
    select from tickets where id = any(${ids}::uuid[]) and not closed and ($3 or ${LEASED}) for update skip locked) open)`,
  writes: `closing as (
    update tickets set closed = true, request = null, battle_id = (${battleIds}::uuid[])[array_position(${ids}::uuid[], id)]
    where (select holds from verdict) and id = any(${ids}::uuid[]))`,
  selects: `, (select ${notify(notice)} where holds)`,
});

const startingToRun = (rows: string): Part => ({
  holds: 'true',
  writes: `opened as (${insertingOutsets(rows, '(select holds from verdict)')})`,
});

const INSERTING = `insert into battles (${BATTLE_COLUMNS}, listed_as)
  select ${BATTLE_COLUMNS}, listed_as from json_populate_recordset(null::battles, $1::text::json)`;

// Nothing here waits for a row: one that somebody else holds would hold up every battle of the batch.
const storing = (parts: readonly Part[]) => `
  with change as materialized (
    select *, (
      select s.wins + s.losses + s.draws = c."gamesBefore" and ($3 or s.withdrawals = c.withdrawals) from standings s
      where s.player_id = c.player and s.game = c.game for no key update skip locked) as current
    from ${standingRows('$2', '"gamesBefore" int, withdrawals int,')}
  ), verdict as materialized (
    select ${parts.map(({ holds }) => `${holds} and `).join('')} not exists (select from change where current is not true) as holds
  ), rated as (
    update standings s set ${SET_STANDING}, listed = true from change c
    where (select holds from verdict) and s.player_id = c.player and s.game = c.game
      and c.wins + c.losses + c.draws > c."gamesBefore"
  ), stored as (
    ${INSERTING} where (select holds from verdict)
  ) ${parts.map(({ writes }) => `, ${writes}`).join('')}
  select holds ${parts.map(({ selects = '' }) => selects).join('')} from verdict`;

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
  const values: unknown[] = [
    JSON.stringify(battles.map(battleRow)),
    JSON.stringify(changes.map(changeRow)),
    areSeatsLocked,
  ];
  const parameter = (value: unknown) => `$${values.push(value)}`;
  const parts: Part[] = [];

  const played = battles
    .filter(({ conditions }) => conditions.some(({ ticketId }) => ticketId))
    .map(({ battle, conditions }) => ({ battle, ids: conditions.flatMap(({ ticketId }) => ticketId ?? []) }));
  if (played.length > 0) {
    const ticketIds = parameter(played.flatMap(({ ids }) => ids));
    const battleIds = parameter(played.flatMap(({ battle, ids }) => ids.map(() => battle.id)));
    parts.push(closingTickets(ticketIds, battleIds, parameter(noticeText(serverId, { played }))));
  }
  const seats = battles.flatMap(seatsWithRights);
  if (seats.length > 0) parts.push(checkingRights(parameter(JSON.stringify(seats))));
  const outsets = outsetRows(battles);
  if (outsets.length > 0) parts.push(startingToRun(parameter(JSON.stringify(outsets))));

  return theRow(await sql.query<{ holds: boolean }>(storing(parts), values)).holds;
}

/** For battles that rest on no right and change no standing: practice, and a tournament's. */
export async function insertBattles(sql: Sql, battles: readonly BattleToStore[]): Promise<void> {
  await sql.query(`with stored as (${INSERTING}) ${insertingOutsets('$2')}`, [
    JSON.stringify(battles.map(battleRow)),
    JSON.stringify(outsetRows(battles)),
  ]);
}

function outsetRows(battles: readonly BattleToStore[]) {
  return battles.flatMap(({ battle, outset }) => (outset ? outsetRow(battle, outset) : []));
}

function seatsWithRights({ battle, conditions }: NewBattle) {
  return conditions.flatMap(({ rights }, side) =>
    rights.tokenHash || rights.friendId || rights.key
      ? { player: battle.players[side]?.id, battle: rights.key && battle.id, ...rights }
      : [],
  );
}

function battleRow({ battle, entries, listedAs, outset }: BattleToStore) {
  const [first, second] = battle.players;
  return {
    id: battle.id,
    listed_as: listedAs,
    played_at: new Date(battle.playedAtMs).toISOString(),
    game: battle.game,
    seed: battle.seed,
    rules_version: battle.rulesVersion,
    plugins: battle.plugins.length > 0 ? battle.plugins : undefined,
    checksum: battle.checksum,
    winner: battle.winner,
    rated: battle.isRated ? undefined : false,
    reason: battle.reason,
    moves: battle.moves,
    practice_seat: battle.practiceSeat,
    tournament_id: battle.place?.tournament,
    match: battle.place?.match,
    bout: battle.place?.ordinal,
    bot_terms: battle.botTerms ?? (outset?.botClock && { clock: outset.botClock }),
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
  return { player, game, gamesBefore, withdrawals, ...standingOf(after) };
}
