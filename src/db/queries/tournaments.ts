import type { PluginId } from '../../games/game.js';
import type { Line } from '../../tournaments/formats/crosstable.js';
import type { FormatName } from '../../tournaments/formats/format.js';
import { CHANNELS, type Sql } from '../backends/backend.js';
import { packLines } from './tournament-rounds.js';

export const STATUSES = ['open', 'running', 'finished', 'cancelled', 'failed'] as const;
export type Status = (typeof STATUSES)[number];

export interface NewTournament {
  id: string;
  name: string;
  game: string;
  format: FormatName;
  formatVersion: number;
  battles: number;
  /** What the organiser asked for, until the start settles it. */
  rounds: number | null;
  roundSeconds: number;
  startsAt: Date | null;
  seed: string;
}

export interface Tournament extends NewTournament {
  rowId: number;
  status: Status;
  players: number;
  /** How many rounds are stored. */
  round: number;
  /** Both are set by the start. */
  rulesVersion: number | null;
  plugins: PluginId[] | null;
  failure: string | null;
  failedMatch: number | null;
}

const COLUMNS = `id as "rowId", public_id as id, name, game, format, format_version as "formatVersion", battles, rounds,
  round_seconds as "roundSeconds", starts_at as "startsAt", seed, status, players, round,
  rules_version as "rulesVersion", plugins, failure, failed_match as "failedMatch"`;

/** What the polls for a tournament's end listen to. */
export const topicOf = ({ rowId }: Tournament) => `tournament ${rowId}`;

/** Returns nothing if the id is in use. */
export async function insertTournament(sql: Sql, asked: NewTournament): Promise<Tournament | undefined> {
  const { id, name, game, format, formatVersion, battles, rounds, roundSeconds, startsAt, seed } = asked;
  const [tournament] = await sql.query<Tournament>(
    `insert into tournaments (public_id, name, game, format, format_version, battles, rounds, round_seconds, seed, starts_at, due_at)
     values ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $10)
     on conflict (lower(public_id)) do nothing returning ${COLUMNS}`,
    [id, name, game, format, formatVersion, battles, rounds, roundSeconds, seed, startsAt],
  );
  return tournament;
}

/** By ids in lower case, in the order asked. */
export async function findTournaments(sql: Sql, ids: readonly string[]): Promise<(Tournament | undefined)[]> {
  const rows = await sql.query<Tournament>(
    `select ${COLUMNS} from tournaments where lower(public_id) = any($1::text[])`,
    [ids],
  );
  const byId = new Map(rows.map((row) => [row.id.toLowerCase(), row]));
  return ids.map((id) => byId.get(id));
}

/** Every change to a tournament, its entries or its rounds takes this lock first. */
export async function lockTournament(sql: Sql, id: string): Promise<Tournament | undefined> {
  const [tournament] = await sql.query<Tournament>(
    `select ${COLUMNS} from tournaments where lower(public_id) = $1 for no key update`,
    [id.toLowerCase()],
  );
  return tournament;
}

/** Newest first. */
export function listTournaments(
  sql: Sql,
  beforeRowId: number,
  limit: number,
  status?: Status,
): Promise<Tournament[]> {
  const [filter, ...values] = status
    ? ['t.status = $3 and (t.status, t.id) < ($3, $1::bigint)', status]
    : ['t.id < $1::bigint'];
  return sql.query(`select ${COLUMNS} from tournaments t where ${filter} order by t.id desc limit $2`, [
    beforeRowId,
    limit,
    ...values,
  ]);
}

/** Writes all that can change, and wakes those who wait for its end if that has come. */
export async function saveTournament(
  sql: Sql,
  tournament: Tournament,
  { dueInSeconds = 0, lines }: { dueInSeconds?: number; lines?: readonly Line[] | undefined } = {},
): Promise<Tournament> {
  const { rowId, status, players, rounds, round, rulesVersion, plugins, failure, failedMatch } = tournament;
  await sql.query(
    `update tournaments set status = $2, players = $3, rounds = $4, round = $5, rules_version = $6, plugins = $7::text::json,
       failure = $8, failed_match = $9, tries = 0, lines = coalesce($11::int[], lines),
       due_at = case $2 when 'open' then due_at when 'running' then now() + $10::float8 * interval '1 second' end
     where id = $1
     returning case when $2 not in ('open', 'running') then pg_notify('${CHANNELS.events}', $12)::text end`,
    [
      rowId,
      status,
      players,
      rounds,
      round,
      rulesVersion,
      plugins && JSON.stringify(plugins),
      failure,
      failedMatch,
      dueInSeconds,
      lines ? packLines(lines) : null,
      topicOf(tournament),
    ],
  );
  return tournament;
}

export async function readTournament(sql: Sql, rowId: string): Promise<Tournament | undefined> {
  const [tournament] = await sql.query<Tournament>(`select ${COLUMNS} from tournaments where id = $1`, [
    rowId,
  ]);
  return tournament;
}
