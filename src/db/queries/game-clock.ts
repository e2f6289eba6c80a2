import type { Sql } from '../backends/backend.js';

/** Every server beats this often while a battle runs. */
export const BEAT_MS = 1_000;
/** A longer silence is an outage, and none of it counts. */
const LONGEST_GAP_MS = 2_500;

const GAP = "date_part('epoch', statement_timestamp() - beat_at) * 1000";
const NOW = `ms + case when ${GAP} between 0 and ${LONGEST_GAP_MS} then ${GAP} else 0 end`;

/** The time by which the players' clocks run, as SQL. */
export const GAME_NOW = `(select ${NOW} from game_clock where only_row)`;

/** Advances the clock. While no battle runs, it writes nothing and returns false. */
export async function beat(sql: Sql): Promise<boolean> {
  const rows = await sql.query(
    `update game_clock set ms = ${NOW}, beat_at = greatest(beat_at, statement_timestamp())
     where only_row and (select id from running_battles order by id limit 1) is not null returning ms`,
  );
  return rows.length > 0;
}
