// Bots' sources, which are read only to be played, and for their owners.
import { LRUCache } from 'lru-cache';
import type { Clock } from '../../games/game.js';
import type { Language, Source } from '../../sandbox/languages.js';
import { DEFAULT_BOT_CLOCK, MIB } from '../../sandbox/limits.js';
import type { Sql } from '../backends/backend.js';

/** A source never changes, so none is ever stale. */
const cache = new LRUCache<string, Source>({
  maxSize: 64 * MIB,
  sizeCalculation: ({ bytes }) => bytes.length + 1,
});

/** Finds nothing once the bot has been dropped or erased. */
export async function findBot(sql: Sql, player: number, hash: string): Promise<Source | undefined> {
  const [source] = await sql.query<Source>(
    'select language, source as bytes, hash from bots where player_id = $1 and hash = $2',
    [player, hash],
  );
  return source;
}

/** Like `findBot`, but through the cache. It may still give a bot that has just been dropped or erased. */
export async function botToPlay(sql: Sql, player: number, hash: string): Promise<Source | undefined> {
  const key = `${player} ${hash}`;
  const source = cache.get(key) ?? (await findBot(sql, player, hash));
  cache.set(key, source);
  return source;
}

/**
 * Stores a bot unless its player has it already. Returns its language as stored, which a file that loads in two languages
 * cannot change. Lock the player first.
 */
export async function putBot(sql: Sql, player: number, { hash, language, bytes }: Source): Promise<Language> {
  const [known] = await sql.query<{ language: Language }>(
    'select language from bots where player_id = $1 and hash = $2',
    [player, hash],
  );
  if (!known) await sql.query('insert into bots values ($1, $2, $3, $4)', [player, hash, language, bytes]);
  return known?.language ?? language;
}

/** Drops those of a player's bots that nothing names any more. Lock the player first. */
export async function dropUnusedBots(sql: Sql, player: number): Promise<void> {
  await sql.query(
    `delete from bots where player_id = $1 and hash <> all (array(
       select hash from (
         select bot_hash from tournament_entries where player_id = $1
         union all select bot_hash from ladder_entries where player_id = $1
         union all select bot_hash from submissions where player_id = $1
         union all select bot_hash from reference_bots where player_id = $1
         union all select subject collate "default" from side_matches where player_id = $1 and purpose = 'try'
         union all select unnest(array[first_bot, second_bot]) from battles
           where id = any(array(select id from running_battles where first_id = $1 or second_id = $1))) named (hash)
       where hash is not null))`,
    [player],
  );
}

export async function eraseBots(sql: Sql, player: number): Promise<void> {
  await sql.query('delete from bots where player_id = $1', [player]);
}

/** SQL for the language of the bot of the entry `e`, or null if it has none. */
export const LANGUAGE = '(select language from bots where player_id = e.player_id and hash = e.bot_hash)';

/** How many of a tournament's entries are bots in each language. */
export function countBots(sql: Sql, tournament: number): Promise<{ language: Language; count: number }[]> {
  return sql.query(
    `select ${LANGUAGE} as language, count(*) from tournament_entries e where tournament_id = $1 and bot_hash is not null group by 1`,
    [tournament],
  );
}

/** What a bot needs of a running battle, with the moves from `firstNumber` on. Nothing unless move `number` is still to be made. */
export async function readForBot(sql: Sql, battle: string, firstNumber: number, number: number) {
  const [row] = await sql.query<{ botClock: Clock | null; moves: string[] }>(
    `select bot_clock as "botClock", array(select move from moves where battle_id = $1 and number >= $2 order by number) as moves
     from running_battles where id = $1 and number = $3 and reason is null`,
    [battle, firstNumber, number],
  );
  // A battle from before bots had clocks has none.
  return row && { botClock: row.botClock ?? DEFAULT_BOT_CLOCK, moves: row.moves };
}
