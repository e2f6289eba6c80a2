import { CHANNELS, type Sql } from '../backends/backend.js';

const KEPT_EVENTS = 1_000;
export const IS_EVENT_EXPIRED = "at < now() - interval '30 days'";

type NewEvent =
  | { kind: 'invitation' | 'friendship'; from: number }
  | { kind: 'challenge'; from: number; game: string; isFriendly: boolean }
  | { kind: 'deal_taken'; from: number; deal: string }
  | { kind: 'coins'; amount: number }
  | { kind: 'tournament'; tournament: string; status: string };

export interface StoredEvent {
  id: number;
  at: Date;
  kind: NewEvent['kind'];
  from: string | null;
  details: {
    game?: string;
    isFriendly?: boolean;
    deal?: string;
    amount?: number;
    tournament?: string;
    status?: string;
  };
}

/** Of the events with one key, only the first within this many seconds is made. */
interface Throttle {
  key: string;
  seconds: number;
}

export interface EventsWanted {
  player: number;
  after: number;
  limit: number;
}

/**
 * Gives each of the players the event, and wakes their polls when the transaction commits. Call it after
 * taking any other lock, so that it cannot deadlock.
 */
export async function addEvent(
  sql: Sql,
  playerIds: readonly number[],
  event: NewEvent,
  throttle?: Throttle,
): Promise<void> {
  const { kind, from = null, ...details }: NewEvent & { from?: number | null } = event;
  await sql.query(
    `with let_through as (
       insert into attempts as a (key, count, expires_at)
       select $5, 1, now() + $6::int * interval '1 second'
       where $5::text is not null and (select expires_at > now() from attempts where key = $5) is not true
       on conflict (key) do update set expires_at = excluded.expires_at where a.expires_at <= now()
       returning key
     ), numbered as (
       insert into inboxes as i (player_id, last_id)
       select id, 1 from unnest($1::int[]) id where $5 is null or exists (select from let_through) order by id
       on conflict (player_id) do update set last_id = i.last_id + 1
       returning player_id, last_id
     ), added as (
       insert into events (player_id, id, kind, from_id, details)
       select player_id, last_id, $2, $3, $4::text::json from numbered
     ), dropped as (
       delete from events where ctid = any(array(
         select (select ctid from events where player_id = n.player_id and id = n.last_id - ${KEPT_EVENTS}) from numbered n))
     )
     select count(pg_notify('${CHANNELS.events}', player_id::text)) from numbered`,
    [playerIds, kind, from, JSON.stringify(details), throttle?.key ?? null, throttle?.seconds ?? null],
  );
}

/** One list for each of `wanted`, in that order, with the oldest event first. */
export async function readEvents(sql: Sql, wanted: readonly EventsWanted[]): Promise<StoredEvent[][]> {
  const rows = await sql.query<StoredEvent & { position: number }>(
    `select position, e.id, e.at, e.kind, e.details, (select username from players where id = e.from_id) as "from"
     from unnest($1::int[], $2::bigint[], $3::int[]) with ordinality wanted (player, after, most, position),
       lateral (
         select * from events where player_id = player and id > after and (${IS_EVENT_EXPIRED}) is not true
         order by id limit most) e
     order by position, e.id`,
    (['player', 'after', 'limit'] as const).map((key) => wanted.map((one) => one[key])),
  );
  const lists = wanted.map((): StoredEvent[] => []);
  for (const row of rows) lists[row.position - 1]?.push(row);
  return lists;
}
