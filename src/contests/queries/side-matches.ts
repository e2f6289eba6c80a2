// The matches of a player's bot that count in no table. Lock the tournament before any change to one that is open.
import { CHANNELS, type Sql } from '../../db/backends/backend.js';
import type { Pair } from '../../games/game.js';
import type { Match, MatchRules } from '../rules/match.js';
import type { QueueRow } from '../rules/queued.js';
import { type BotSeat, dropBotBattles, type QueuedBattle, type SidePurpose } from './bot-battles.js';

/** Of each player's tries, in all tournaments together: how many are kept, and how many of those with their sources. */
export const KEPT_TRIES = { battles: 200, sources: 10 };

export interface SideSetup extends Pick<QueuedBattle, 'rules' | 'botClock' | 'headStart'> {
  match: Pick<Match, 'number' | 'dice'>;
  matchRules: MatchRules;
  /** The player's bot, and its rival. */
  seats: Pair<BotSeat>;
}

export interface NewSideMatch {
  player: number;
  purpose: SidePurpose;
  /** A submission's number, a tried bot's hash or a reference's name. */
  subject: string;
  setup: SideSetup;
}

export interface SideMatch extends NewSideMatch {
  id: number;
  tournament: number;
}

/** What the player's bot did in one battle of a trial or a try. */
export interface BotReport {
  Output: string;
  Fault: string | null;
}

const SIDE_MATCH = 'id, tournament_id as tournament, player_id as player, purpose, subject, setup';

/** What the poll for its end listens to. */
export const topicOfTry = (id: number | string) => `try ${id}`;

const TELL_OF_TRY = `case when purpose = 'try' then pg_notify('${CHANNELS.events}', '${topicOfTry('')}' || s.id)::text end`;

export function insertSideMatches(
  sql: Sql,
  tournament: number,
  matches: readonly NewSideMatch[],
): Promise<SideMatch[]> {
  return sql.query(
    `insert into side_matches (tournament_id, player_id, purpose, subject, setup)
     select $1, * from json_to_recordset($2::text::json) m (player int, purpose text, subject text, setup json) returning ${SIDE_MATCH}`,
    [tournament, JSON.stringify(matches)],
  );
}

export type SideRow = QueueRow & { battleId: string | null; report: string | null };

/** The side matches among these that are open, each with its rows in the queue of battles. */
export function readSideMatches(
  sql: Sql,
  ids: readonly number[],
): Promise<(SideMatch & { rows: SideRow[] })[]> {
  return sql.query(
    `select ${SIDE_MATCH}, (select coalesce(json_agg(b order by ordinal), '[]') from (
       select id, payer, match_key as "matchKey", ordinal, result, battle_id as "battleId", report from bot_battles where side_match = s.id) b) as rows
     from side_matches s where id = any($1::bigint[]) and setup is not null`,
    [ids],
  );
}

export interface SideResult {
  id: number;
  /** Null if the game failed. */
  share: number | null;
  battleIds: string[];
  reports: BotReport[];
}

/** A trial leaves nothing here, as its submission keeps the verdict. */
export async function endSideMatches(sql: Sql, results: readonly SideResult[]): Promise<void> {
  const rows = results.map(({ reports, ...result }) => ({
    ...result,
    reports: reports.length > 0 ? JSON.stringify(reports) : null,
  }));
  await sql.query(
    `with trials as (delete from side_matches where id = any($2::bigint[]) and purpose = 'trial')
     update side_matches s set (setup, share, battle_ids, reports) = (null, n.share, n."battleIds", n.reports)
     from json_to_recordset($1::text::json) n (id bigint, share float8, "battleIds" uuid[], reports text)
     where s.id = n.id and s.id = any($2::bigint[]) and purpose <> 'trial'
     returning ${TELL_OF_TRY}`,
    [JSON.stringify(rows), results.map(({ id }) => id)],
  );
}

export interface SideFilter {
  purpose: SidePurpose;
  player?: number | undefined;
  subjects?: readonly (string | number)[] | undefined;
  onlyOpen?: boolean | undefined;
}

/** The battles of a side match that had ended can still be read by their ids, until the sweep takes them. */
export async function dropSideMatches(sql: Sql, tournament: number, filter: SideFilter): Promise<void> {
  const { purpose, player = null, subjects, onlyOpen = false } = filter;
  const dropped = await sql.query<{ id: number }>(
    `with dropped as (
       delete from side_matches where tournament_id = $1 and purpose = $2 and (player_id = $3) is not false
         and (subject = any($4::text[])) is not false and (setup is not null or not $5) returning id, purpose, battle_ids
     ), retired as (
       update battles set match = null, retired_at = now() where id = any(array(select unnest(battle_ids) from dropped))
     ) select id, ${TELL_OF_TRY} from dropped s`,
    [tournament, purpose, player, subjects?.map(String) ?? null, onlyOpen],
  );
  if (dropped.length > 0) await dropBotBattles(sql, tournament, { sideMatches: dropped.map(({ id }) => id) });
}

/** Makes room for one more try, and returns how many are open. Lock the player first. */
export async function trimTries(sql: Sql, player: number): Promise<number> {
  const open = await sql.query(
    `with own as (
       select id, setup is null as has_ended, row_number() over (order by id desc) as age from side_matches where player_id = $1 and purpose = 'try'
     ), stripped as (
       update side_matches set subject = null, reports = null where subject is not null and id = any(array(
         select id from own where has_ended and age between ${KEPT_TRIES.sources} and ${KEPT_TRIES.battles - 1}))
     ), dropped as (
       delete from side_matches where id = any(array(select id from own where has_ended and age >= ${KEPT_TRIES.battles})) returning battle_ids
     ), erased as (
       delete from battles where id = any(array(select unnest(battle_ids) from dropped))
     ) select from own where not has_ended`,
    [player],
  );
  return open.length;
}

/** Finds nothing once the try has been dropped. `reports` is the JSON of its `BotReport`s. */
export async function findTry(sql: Sql, id: number) {
  const [row] = await sql.query<{ isOpen: boolean; battleIds: string[]; reports: string | null }>(
    'select setup is not null as "isOpen", to_json(battle_ids) as "battleIds", reports from side_matches where id = $1',
    [id],
  );
  return row;
}
