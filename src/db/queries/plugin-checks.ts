import type { PluginId } from '../../games/game.js';
import type { Sql } from '../backends/backend.js';

interface PluginCheck {
  hash: string;
  afterBattle: string | null;
  afterTournament: number | null;
}

export async function readPluginCheck(
  sql: Sql,
  { Name, Version }: PluginId,
): Promise<PluginCheck | undefined> {
  const [check] = await sql.query<PluginCheck>(
    `select hash, after_battle as "afterBattle", after_tournament as "afterTournament" from plugin_checks join store using (epoch)
     where name = $1 and version = $2`,
    [Name, Version],
  );
  return check;
}

export async function savePluginCheck(
  sql: Sql,
  { Name, Version }: PluginId,
  check: PluginCheck,
): Promise<void> {
  await sql.query(
    `insert into plugin_checks select $1, $2, epoch, $3, $4::uuid, $5::int from store
     on conflict (name, version) do update set epoch = excluded.epoch, hash = $3, after_battle = $4, after_tournament = $5`,
    [Name, Version, check.hash, check.afterBattle, check.afterTournament],
  );
}

/** The ids of the newest rows after `after` that were played with a plugin. It reads the whole table. */
export async function playedWith<Id>(
  sql: Sql,
  table: 'battles' | 'tournaments',
  plugin: PluginId,
  after: Id | null,
  limit: number,
): Promise<Id[]> {
  const rows = await sql.query<{ id: Id }>(
    `select id from ${table} where plugins::jsonb @> $1::text::jsonb and (id > $2) is not false order by id desc limit $3`,
    [JSON.stringify([plugin]), after, limit],
  );
  return rows.map(({ id }) => id);
}
