import type { Logger } from 'pino';
import { FaultLog } from '../../lib/fault-log.js';
import { SerialLoop } from '../../lib/serial-loop.js';
import type { Sql } from '../backends/backend.js';
import { theRow } from '../database.js';
import { IS_EVENT_EXPIRED } from '../queries/events.js';

const SWEEP_EVERY_MS = 60_000;
/** Few enough that the embedded store's one connection is soon free again. */
const SLICE = 2_000;

/** Of the battles that have left a ladder's table, the store keeps the newest so many. */
const MOST_RETIRED = 200_000;

const IS_OLD_TRY = `purpose = 'try' and setup is null and made_at < now() - interval '1 day'`;

const EXPIRED = [
  ['sessions', 'expires_at < now()'],
  ['attempts', 'expires_at < now()'],
  ['idempotency_keys', 'expires_at < now()'],
  ['events', IS_EVENT_EXPIRED],
  [
    'battles',
    `practice_seat is not null and tournament_id is null and reason <> 'running' and played_at < now() - interval '30 days'`,
  ],
  [
    'battles',
    `retired_at <= greatest(now() - interval '30 days',
       (select retired_at from battles where retired_at is not null order by retired_at desc offset ${MOST_RETIRED} limit 1))`,
  ],
  ['battles', `id = any(array(select unnest(battle_ids) from side_matches where ${IS_OLD_TRY}))`],
  ['side_matches', `${IS_OLD_TRY} and not exists (select from battles where id = any(battle_ids))`],
  ['bot_shares', 'not is_waiting and not exists (select from bot_shares where is_waiting)'],
  ['servers', "lease_until < now() - interval '15 minutes'"],
];

/** Deletes rows that have outlived their use, until the returned function is called. */
export function keepSweeping(db: Sql, log: Logger): () => Promise<void> {
  const faults = new FaultLog(log, 'the sweep of expired rows');
  const sweeps: SerialLoop = new SerialLoop(() =>
    faults.watch(sweepSome(db).then((areMoreLeft) => areMoreLeft && sweeps.wake())),
  ).wakeEvery(SWEEP_EVERY_MS);
  return () => sweeps.stop();
}

/** Returns whether more is left. */
export async function sweepSome(sql: Sql): Promise<boolean> {
  let areMoreLeft = false;
  for (const [table, isExpired] of EXPIRED) {
    const rows = await sql.query<{ count: number }>(
      `with swept as (
         delete from ${table} where ctid = any(array(
           select ctid from ${table} where ${isExpired} limit ${SLICE} for update skip locked))
         returning 1)
       select count(*) from swept`,
    );
    areMoreLeft ||= theRow(rows).count === SLICE;
  }
  return areMoreLeft;
}
