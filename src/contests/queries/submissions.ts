// The bots that players have sent to a tournament. Change them with the tournament locked.
import type { Sql } from '../../db/backends/backend.js';
import { theRow } from '../../db/database.js';
import { LANGUAGE } from '../../db/queries/bots.js';
import type { StoredEntry } from '../../db/queries/entries.js';
import type { Language } from '../../sandbox/languages.js';
import type { Out } from '../rules/crosstable.js';
import type { Tournament } from './tournaments.js';

/** How many submissions a tournament keeps of each player, besides the one that counts. */
export const KEPT_SUBMISSIONS = 50;

const OWN = 'tournament_id = $1 and player_id = $2';
const COUNTING = `(select submission from tournament_entries where ${OWN})`;

export interface NewSubmission {
  player: number;
  sentBy: number;
  sentAt: Date;
  file: string;
  /** Only if the file differs from the bot's source. */
  original: Uint8Array | undefined;
  stored: StoredEntry;
}

/** Returns the submission's number. */
export async function insertSubmission(sql: Sql, tournament: number, sent: NewSubmission): Promise<number> {
  const { player, sentAt, sentBy, file, original = null, stored } = sent;
  const rows = await sql.query<{ number: number }>(
    `insert into submissions (tournament_id, player_id, number, sent_at, sent_by, file, original, bot_hash, entry)
     values ($1, $2, (select coalesce(max(number), 0) + 1 from submissions where ${OWN}), $3, $4, $5, $6, $7, $8) returning number`,
    [tournament, player, sentAt, sentBy, file, original, stored.botHash, stored.text ?? null],
  );
  return theRow(rows).number;
}

/** Returns the numbers of the dropped submissions. */
export async function dropOldSubmissions(
  sql: Sql,
  tournament: number,
  player: number,
  newest: number,
): Promise<number[]> {
  const rows = await sql.query<{ number: number }>(
    `delete from submissions where ${OWN} and number <= $3 and number is distinct from ${COUNTING} returning number`,
    [tournament, player, newest - KEPT_SUBMISSIONS],
  );
  return rows.map(({ number }) => number);
}

/** Finds the submission that is to count: the newest that has passed its trial, or else the newest. */
export async function chooseSubmission(sql: Sql, { rowId, languages }: Tournament, player: number) {
  const [row] = await sql.query<{ submission: number; text: string | undefined; botHash: string }>(
    `select number as submission, entry as text, bot_hash as "botHash" from submissions e
     where ${OWN} and out is null and ${LANGUAGE} = any($3::text[]) order by passed is true desc, number desc limit 1`,
    [rowId, player, languages],
  );
  return row && { deck: [], boost: null, ...row };
}

export interface TrialFault {
  Reason: string;
  Output: string;
}

export async function putVerdict(
  sql: Sql,
  tournament: number,
  player: number,
  { number, hasPassed, faults }: { number: number; hasPassed: boolean; faults: TrialFault[] },
): Promise<void> {
  await sql.query(`update submissions set passed = $4, faults = $5 where ${OWN} and number = $3`, [
    tournament,
    player,
    number,
    hasPassed,
    JSON.stringify(faults),
  ]);
}

/** The player's submissions stay, but none of them will count again. */
export async function retireSubmissions(
  sql: Sql,
  tournament: number,
  player: number,
  out: Out,
): Promise<void> {
  await sql.query(`update submissions set out = $3 where ${OWN} and out is null`, [tournament, player, out]);
}

export interface Submission {
  number: number;
  sentAt: Date | null;
  sender: string;
  file: string;
  language: Language;
  botHash: string;
  /** Null during its trial. */
  passed: boolean | null;
  counts: boolean;
  /** The JSON of its `TrialFault`s. */
  faults: string;
}

/** From the newest. */
export function readSubmissions(
  sql: Sql,
  tournament: number,
  player: number,
  limit = KEPT_SUBMISSIONS + 1,
): Promise<Submission[]> {
  return sql.query(
    `select number, sent_at as "sentAt", (select username from players where id = sent_by) as sender, file, ${LANGUAGE} as language,
       bot_hash as "botHash", passed, (number = ${COUNTING}) is true as counts, faults
     from submissions e where ${OWN} order by number desc limit $3`,
    [tournament, player, limit],
  );
}

export async function findSubmittedFile(sql: Sql, tournament: number, player: number, number: number) {
  const [row] = await sql.query<{ file: string; bytes: Uint8Array; isUtf8: boolean }>(
    `select file, coalesce(original, source) as bytes, original is null and language <> 'wasm' as "isUtf8" from submissions e,
       lateral (select * from bots where player_id = $2 and hash = e.bot_hash limit 1) bot
     where tournament_id = $1 and e.player_id = $2 and number = $3`,
    [tournament, player, number],
  );
  return row;
}

export interface CountingBot extends Pick<Submission, 'sentAt' | 'file' | 'botHash'> {
  player: number;
  username: string;
  size: number;
}

/** The bot that counts for each of a tournament's players. */
export function readCountingBots(sql: Sql, tournament: number): Promise<CountingBot[]> {
  return sql.query(
    `select e.player_id as player, (select username from players where id = e.player_id), sent_at as "sentAt", file,
       e.bot_hash as "botHash", (select octet_length(source) from bots where player_id = e.player_id and hash = e.bot_hash) as size
     from tournament_entries e,
       lateral (select * from submissions where tournament_id = $1 and player_id = e.player_id and number = e.submission limit 1) s
     where e.tournament_id = $1 order by username`,
    [tournament],
  );
}

/**
 * For players who have sent bots to a season in advance. The bot that has passed in its source becomes their oldest
 * submission, with the number 0. Returns those who have got one.
 */
export async function inheritAsOldest(
  sql: Sql,
  source: number,
  season: number,
  players: readonly number[],
): Promise<number[]> {
  const columns = 'sent_at, sent_by, file, bot_hash, original, entry, passed, faults';
  const submissionIn = (tournament: string) =>
    `(select submission from tournament_entries where player_id = s.player_id and tournament_id = ${tournament})`;
  const rows = await sql.query<{ player: number }>(
    `insert into submissions (tournament_id, player_id, number, ${columns})
     select $2, player_id, 0, ${columns} from submissions s
     where tournament_id = $1 and player_id = any($3::int[]) and passed and number = ${submissionIn('$1')} and ${submissionIn('$2')} is not null
     on conflict do nothing returning player_id as player`,
    [source, season, players],
  );
  return rows.map(({ player }) => player);
}
