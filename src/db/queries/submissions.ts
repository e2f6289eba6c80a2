// What migrations, restores and deletions do to submissions. The rest is in contests/queries.
import type { Sql } from '../backends/backend.js';

/**
 * Gives a submission to each bot that counts without one, as it comes from an earlier release or season. It takes over
 * what is known from the last time that the same file counted.
 */
export async function addMissingSubmissions(sql: Sql, tournament?: number): Promise<void> {
  await sql.query(
    `with added as (
       insert into submissions (tournament_id, player_id, number, sent_at, sent_by, file, bot_hash, original, entry, passed, faults)
       select e.tournament_id, e.player_id,
         (select coalesce(max(number), 0) + 1 from submissions where tournament_id = e.tournament_id and player_id = e.player_id),
         known.sent_at, coalesce(known.sent_by, e.player_id), coalesce(known.file, 'bot.js'), e.bot_hash, known.original, e.entry,
         coalesce(known.passed, true), coalesce(known.faults, '[]')
       from tournament_entries e left join lateral (
         select s.* from tournament_entries earlier join submissions s using (player_id, tournament_id, bot_hash)
         where player_id = e.player_id and bot_hash = e.bot_hash and number = earlier.submission
         order by tournament_id desc limit 1) known on true
       where ${tournament === undefined ? '$1::int is null' : 'e.tournament_id = $1'} and e.submission is null
         and exists (select from bots where player_id = e.player_id and hash = e.bot_hash)
       returning tournament_id, player_id, number)
     update tournament_entries e set submission = number from added
     where e.player_id = added.player_id and e.tournament_id = added.tournament_id`,
    [tournament ?? null],
  );
}

/** Also erases the player's tries. None of their trials and tries may be under way. */
export async function eraseSubmissions(sql: Sql, player: number): Promise<void> {
  await sql.query(
    `with sent as (delete from submissions where player_id = $1),
       suspended as (delete from suspended_entries where player_id = $1),
       tries as (delete from side_matches where player_id = $1 and purpose = 'try' returning battle_ids)
     delete from battles where id = any(array(select unnest(battle_ids) from tries))`,
    [player],
  );
}
