import { CHANNELS, type Sql } from '../backends/backend.js';
import type { StoreClock } from '../clock.js';
import { type Database, theRow } from '../database.js';
import type { Battle } from './battles.js';
import type { StandingKey } from './standings.js';

export const LEASE_MS = 3_000;
export const LEASED = 'server_id in (select id from servers where lease_until > now())';
/** PostgreSQL's limit. */
const MAX_NOTICE_BYTES = 7_999;

/** A ticket as other servers see it. */
export interface TicketRow<Participant> {
  id: string;
  opponent: number | null;
  /** By the store's clock. */
  joinedAtMs: number;
  participant: Participant;
}

/** What one server tells the others of a write. One that says nothing asks them to look at the table. */
export interface Notice<Participant = unknown> {
  opened?: readonly TicketRow<Participant>[];
  /** These are closed. Only the table knows whether a battle came first. */
  withdrawn?: readonly string[];
  played?: readonly { ids: readonly string[]; battle: Battle }[];
}

type ClosedRow = [id: string, battleId: string | null];

interface Snapshot {
  epoch: string;
  hasPeers: boolean;
  /** The open tickets of this server, and of the others that are alive. */
  open: string[];
  /** This server's closed tickets. */
  closed: ClosedRow[];
}

export const notify = (text: string) => `pg_notify('${CHANNELS.tickets}', ${text})`;

/** The sender comes first, so that it can tell its own notices without parsing them. */
export function noticeText(from: string, notice: Notice): string {
  const text = JSON.stringify({ from, ...notice });
  return Buffer.byteLength(text) <= MAX_NOTICE_BYTES ? text : '';
}

/** One server's statements on the tables `tickets` and `servers`. Each is safe to send twice. */
export class TicketTable<Participant extends StandingKey> {
  readonly clock: StoreClock;

  constructor(private readonly db: Database) {
    this.clock = db.clock;
  }

  /** Listens to the other servers' notices. */
  listen(onNotice: (notice: Notice<Participant>) => void): void {
    const ownStart = noticeText(this.db.serverId, {}).slice(0, -1);
    this.db.backend.listen(CHANNELS.tickets, (text) => {
      if (!text.startsWith(ownStart)) onNotice(readNotice(text));
    });
  }

  /** From now on, `insert` does nothing under a lower `fence`. It also sets the clock. */
  async renewLease(fence: number): Promise<void> {
    const askedAtMs = performance.now();
    const rows = await this.db.query<{ nowMs: number }>(
      `insert into servers (id, lease_until, fence) values ($1, clock_timestamp() + '${LEASE_MS} ms', $2)
       on conflict (id) do update set lease_until = excluded.lease_until, fence = greatest(servers.fence, $2)
       returning date_part('epoch', clock_timestamp()) * 1000 as "nowMs"`,
      [this.db.serverId, fence],
    );
    this.clock.set(theRow(rows).nowMs, askedAtMs);
  }

  async askAllToLook(): Promise<void> {
    await this.db.query(`select ${notify("''")}`);
  }

  /** Deletes this server's row, and with it this server's tickets. */
  async deleteServer(): Promise<void> {
    await this.db.query('delete from servers where id = $1', [this.db.serverId]);
  }

  /**
   * Does not wait for the disk: a row that a crash loses is written again, and a battle's own commit
   * flushes all before it.
   */
  async insert(tickets: readonly TicketRow<Participant>[], fence: number): Promise<void> {
    const rows = tickets.map((request) => {
      const { id, opponent, participant } = request;
      return { id, game: participant.game, player_id: participant.player, opponent_id: opponent, request };
    });
    await this.db.query(
      `with inserted as (
         insert into tickets (id, server_id, game, player_id, opponent_id, request)
         select id, $1, game, player_id, opponent_id, request
         from json_populate_recordset(null::tickets, $3::text::json)
         where exists (select from servers where id = $1 and fence <= $2 for share)
         on conflict do nothing
       )
       select set_config('synchronous_commit', 'off', true), ${notify('$4')}`,
      [this.db.serverId, fence, JSON.stringify(rows), noticeText(this.db.serverId, { opened: tickets })],
    );
  }

  /** The row's lock decides between this and a battle. Returns each ticket's battle, if one came first. */
  async close(ids: readonly string[]): Promise<ClosedRow[]> {
    const rows = await this.db.query<{ id: string; battleId: string | null }>(
      `with locked as materialized (
         select id, closed, battle_id from tickets where id = any($1::uuid[]) order by id for update
       ), closing as (
         update tickets set closed = true, request = null where id in (select id from locked where not closed)
       )
       select id, battle_id as "battleId" from ${notify('$2')} left join locked on true`,
      [ids, noticeText(this.db.serverId, { withdrawn: ids })],
    );
    const battleIds = new Map(rows.map(({ id, battleId }) => [id, battleId]));
    return ids.map((id) => [id, battleIds.get(id) ?? null]);
  }

  async delete(ids: readonly string[]): Promise<void> {
    await this.db.query('delete from tickets where id = any($1::uuid[])', [ids]);
  }

  async snapshot(): Promise<Snapshot> {
    const rows = await this.db.query<Snapshot>(
      `select epoch,
         exists (select from servers where id <> $1 and lease_until > now()) as "hasPeers",
         (select coalesce(json_agg(id), '[]') from tickets
          where not closed and (server_id = $1 or ${LEASED})) as open,
         (select coalesce(json_agg(array[id, battle_id]), '[]') from tickets where server_id = $1 and closed) as closed
       from store where only_row`,
      [this.db.serverId],
    );
    return theRow(rows);
  }

  /** Those of the tickets that belong to other servers and are still open, oldest first. */
  async read(ids: readonly string[]): Promise<TicketRow<Participant>[]> {
    const rows = await this.db.query<{ request: TicketRow<Participant> }>(
      'select request from tickets where id = any($2::uuid[]) and server_id <> $1 and not closed order by id',
      [this.db.serverId, ids],
    );
    return rows.map(({ request }) => request);
  }
}

/** Text that no server sent counts as a notice that says nothing. */
function readNotice<Participant>(text: string): Notice<Participant> {
  try {
    return JSON.parse(text || '{}') ?? {};
  } catch {
    return {};
  }
}

export async function readChallenges(sql: Sql, opponentId: number) {
  const rows = await sql.query<{ request: TicketRow<StandingKey & { isFriendly: boolean }> }>(
    `select request from tickets where opponent_id = $1 and not closed and ${LEASED}`,
    [opponentId],
  );
  return rows.map(({ request }) => request.participant);
}
