// An earlier release's rows come in two ways: a migration finds them in place, or a restore loads them into the newest
// schema. Whatever a column's default cannot give them is filled in here, for both.
import type { Session } from './backends/backend.js';
import { fillLookAlikeKeys } from './queries/look-alikes.js';
import { addMissingStandings } from './queries/standings.js';
import { addMissingSubmissions } from './queries/submissions.js';

const SCHEMA_OF_RELEASE_2 = 17;

/** `schema` is the one in which the rows were written. Call it in the transaction that migrates or restores them. */
export async function completeOldRows(sql: Session, schema: number): Promise<void> {
  await addMissingStandings(sql);
  if (schema > SCHEMA_OF_RELEASE_2) return;
  await fillLookAlikeKeys(sql);
  await addMissingSubmissions(sql);
  await sql.query(
    `update tournaments t set
       stage = case when rules_version is not null then 'rounds' when ladder then 'ladder' else 'entries' end,
       opening = case when rules_version is null and game = 'connect4' then 4 end,
       played = (select count(*) from battles
                 where tournament_id = t.id and t.rules_version is not null and reason not in ('running', 'void'))`,
  );
}
