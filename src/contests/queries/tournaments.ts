import { CHANNELS, type Sql } from '../../db/backends/backend.js';
import type { Clock, PluginId } from '../../games/game.js';
import type { Language } from '../../sandbox/languages.js';
import type { TournamentRules } from '../rules/index.js';

export const STATUSES = ['open', 'running', 'finished', 'cancelled', 'failed'] as const;
export type Status = (typeof STATUSES)[number];

/** What a tournament's table and matches are: none yet, a ladder's, or those of its rounds. */
export const STAGES = ['entries', 'ladder', 'rounds'] as const;

export const BOT_RULES = ['allowed', 'required', 'forbidden'] as const;

/** What the organiser chooses, and may change while it is open. */
export interface TournamentSettings
  extends Pick<TournamentRules, 'format' | 'battles' | 'rankBy' | 'opening'> {
  name: string;
  /** What the organiser asked for, until the start settles it. */
  rounds: number | null;
  roundSeconds: number;
  startsAt: Date | null;
  /** The deadline for players, if that is before the start. */
  closesAt: Date | null;
  /** Only a tournament in a game with moves has these two. */
  clock: Clock | null;
  bots: (typeof BOT_RULES)[number] | null;
  /** These three count only where bots play. */
  botClock: Clock;
  referenceBattles: number;
  languages: Language[];
  isLadder: boolean;
  /** The id of the tournament whose entries it takes, and how many of its best. */
  source: string | null;
  top: number | null;
}

export interface NewTournament extends TournamentSettings, TournamentRules {
  id: string;
  game: string;
}

export interface Tournament extends NewTournament {
  rowId: number;
  status: Status;
  stage: (typeof STAGES)[number];
  players: number;
  /** How many rounds are stored. */
  round: number;
  /** How many battles its present stage has counted. */
  played: number;
  /** Both are set by the start. Before it, a ladder plays by `ladderVersion` and `plugins`. */
  rulesVersion: number | null;
  plugins: PluginId[] | null;
  ladderVersion: number | null;
  /** Once its rounds have begun, the plugins that its ladder played by. */
  ladderPlugins: PluginId[] | null;
  /** Set where a tournament whose rounds have begun is read as the ladder that it was. */
  isPastLadder?: boolean;
  /** With `top`, the players who have made it, from the best. The sentence tells of a tie for the last place. */
  qualified: number[] | null;
  tieBreak: string | null;
  /** Whether the source's entries are still to be taken. */
  awaitsSource: boolean;
  /** The names of the organiser's bots. */
  references: string[];
  failure: string | null;
  failedMatch: number | null;
  failedContenders: number[] | null;
  /** Each match up to this number is noted as the failed one before it is played, in case it ends the server. */
  carefulUntil: number;
  /** These grow with every save, with every change of its table, and whenever a battle's end makes it due. */
  readonly revision: number;
  readonly tableRevision: number;
  readonly wakes: number;
  /** How long a battle of its bots has taken lately, on all threads together. */
  readonly paceMs: number | null;
  /** How long such a battle has kept its own thread. */
  readonly battleMs: number | null;
  /** Whether its game has moves. Otherwise that plays itself. */
  readonly hasMoves: boolean;
  /** How many entries wait to be placed on its ladder. */
  readonly pending: number;
  /** The same, plus the entries that have a trial to play, or a match against a reference. */
  readonly unsettled: number;
  /** Before its rounds, how many trials may still change an entry. In them, how many matches against references are open. */
  readonly awaited: number;
  /** How many matches against references its present stage has had. */
  readonly referenceMatches: number;
  /** Whether it awaits a source that has ended. */
  readonly isSourceOver: boolean;
  readonly failedNames: string[] | null;
  /** By the store's clock, as it was read. */
  readonly isPastStart: boolean | null;
  readonly isPastClose: boolean | null;
}

const SETTINGS = {
  name: 'name',
  format: 'format',
  formatVersion: 'format_version',
  battles: 'battles',
  rankBy: 'rank_by',
  opening: 'opening',
  rounds: 'rounds',
  roundSeconds: 'round_seconds',
  startsAt: 'starts_at',
  closesAt: 'closes_at',
  referenceBattles: 'reference_battles',
  clock: 'clock',
  bots: 'bots',
  botClock: 'bot_clock',
  languages: 'languages',
  isLadder: 'ladder',
  source: 'source',
  top: 'top',
};
const INSERTED = { ...SETTINGS, id: 'public_id', game: 'game', seed: 'seed' };
const SAVED = {
  ...SETTINGS,
  status: 'status',
  stage: 'stage',
  played: 'played',
  players: 'players',
  round: 'round',
  rulesVersion: 'rules_version',
  plugins: 'plugins',
  ladderVersion: 'ladder_version',
  ladderPlugins: 'ladder_plugins',
  qualified: 'qualified',
  tieBreak: 'tie_break',
  awaitsSource: 'awaits_source',
  references: 'reference_names',
  failure: 'failure',
  failedMatch: 'failed_match',
  failedContenders: 'failed_seeds',
  carefulUntil: 'careful_until',
};

const isSourceOver = (row: string) => `(${row}.awaits_source and (
  select status in ('finished', 'cancelled') from tournaments where lower(public_id) = lower(${row}.source)))`;

const COLUMNS = `${Object.entries({ ...INSERTED, ...SAVED }).map(([key, column]) => `t.${column} as "${key}"`)},
  t.id as "rowId", t.revision, t.table_revision as "tableRevision", t.wakes, t.timed_ms / nullif(t.timed_battles, 0) as "paceMs",
  t.timed_used_ms / nullif(t.timed_battles, 0) as "battleMs",
  t.clock is not null as "hasMoves", t.pending, ${isSourceOver('t')} as "isSourceOver", t.starts_at <= clock_timestamp() as "isPastStart",
  coalesce(t.closes_at, t.starts_at) <= clock_timestamp() as "isPastClose",
  greatest(t.unsettled, t.pending) as unsettled, t.awaited, t.reference_matches as "referenceMatches",
  case when t.status = 'failed' then to_json(array(
    select (select username from players where id = player_id) from tournament_entries e
    where tournament_id = t.id and e.seed = any(t.failed_seeds) order by array_position(t.failed_seeds, e.seed))) end as "failedNames"`;

/** A tournament as the row `n`, from the parameter `$1`. */
const GIVEN = 'json_populate_record(null::tournaments, $1::text::json) n';
const rowOf = (tournament: NewTournament, columns: Record<string, string>) =>
  JSON.stringify(
    Object.fromEntries(
      Object.entries(columns).map(([key, column]) => [column, tournament[key as keyof NewTournament]]),
    ),
  );

/** What the polls for a tournament's changes listen to. */
export const topicOf = ({ rowId }: Tournament) => `tournament ${rowId}`;

/** Returns nothing if the id is in use. The new tournament is not due until it is saved. */
export async function insertTournament(sql: Sql, asked: NewTournament): Promise<Tournament | undefined> {
  const columns = Object.values(INSERTED);
  const [tournament] = await sql.query<Tournament>(
    `insert into tournaments as t (${columns}) select ${columns} from ${GIVEN}
     on conflict (lower(public_id)) do nothing returning ${COLUMNS}`,
    [rowOf(asked, INSERTED)],
  );
  return tournament;
}

/** By ids in lower case, in the order asked. */
export async function findTournaments(sql: Sql, ids: readonly string[]): Promise<(Tournament | undefined)[]> {
  const rows = await sql.query<Tournament>(
    `select ${COLUMNS} from tournaments t where lower(public_id) = any($1::text[])`,
    [ids],
  );
  const byId = new Map(rows.map((row) => [row.id.toLowerCase(), row]));
  return ids.map((id) => byId.get(id));
}

export async function readTournament(sql: Sql, rowId: string | number): Promise<Tournament | undefined> {
  const [tournament] = await sql.query<Tournament>(`select ${COLUMNS} from tournaments t where id = $1`, [
    rowId,
  ]);
  return tournament;
}

/** Every change to a tournament, its entries or its rounds takes this lock first. */
export async function lockTournament(sql: Sql, id: string): Promise<Tournament | undefined> {
  const [tournament] = await sql.query<Tournament>(
    `select ${COLUMNS} from tournaments t where lower(public_id) = $1 for no key update`,
    [id.toLowerCase()],
  );
  return tournament;
}

export interface TournamentFilter {
  status?: Status | undefined;
  playerId?: number | undefined;
}

/** Newest first. */
export function listTournaments(
  sql: Sql,
  beforeRowId: number,
  limit: number,
  { status, playerId }: TournamentFilter,
): Promise<Tournament[]> {
  const values: unknown[] = [beforeRowId, limit];
  const filters = [
    status
      ? `t.status = $${values.push(status)} and (t.status, t.id) < ($3, $1::bigint)`
      : 't.id < $1::bigint',
    playerId &&
      `t.id = any(array(select tournament_id from tournament_entries where player_id = $${values.push(playerId)}))`,
  ];
  return sql.query(
    `select ${COLUMNS} from tournaments t where ${filters.filter(Boolean).join(' and ')} order by t.id desc limit $2`,
    values,
  );
}

/** The open side matches of the entries in tournament `$2`, which is saved as the row `n`. */
const OPEN_SIDES = `(
  select s.player_id, purpose, subject, submission from side_matches s,
    lateral (select submission from tournament_entries where player_id = s.player_id and tournament_id = $2 limit 1) e
  where tournament_id = $2 and setup is not null) sides`;

const SIDE_COUNTS = `
  unsettled = case when n.stage = 'rounds' or n.status = 'cancelled' then 0 when n.bots is null then line.length else (
    select count(*) from (
      select player_id from ${OPEN_SIDES} where purpose <> 'try'
      union select player_id from tournament_entries where tournament_id = $2 and queued is not null) busy) end,
  awaited = (select count(*) from ${OPEN_SIDES} where case
    when n.stage = 'rounds' then purpose = 'rounds'
    when purpose = 'trial' then subject::int > submission or (subject::int < submission and not exists (
      select from submissions where tournament_id = $2 and player_id = sides.player_id and number = submission and passed)) end),
  reference_matches = (select count(*) from side_matches where tournament_id = $2 and purpose = n.stage and setup is null)`;

/**
 * Writes all that can change, counts what its entries have still to play, and wakes those who wait for it. A tournament with matches to play
 * is due after `dueInSeconds`, or else when it was, or else now.
 */
export async function saveTournament(
  sql: Sql,
  tournament: Tournament,
  dueInSeconds?: number,
): Promise<Tournament> {
  const columns = Object.values(SAVED);
  const [saved] = await sql.query<Tournament>(
    `update tournaments t set (${columns}) = (${columns.map((column) => `n.${column}`)}), revision = t.revision + 1,
       pending = line.length, ${SIDE_COUNTS}, due_at = case
         when n.status = 'running' then coalesce(now() + $3::float8 * interval '1 second', t.due_at, now())
         when n.status <> 'open' then null
         when line.length > 0 or ${isSourceOver('n')} then coalesce(now() + $3::float8 * interval '1 second', least(t.due_at, now()))
         when not n.awaits_source then n.starts_at end
     from ${GIVEN}, (select count(*) as length from tournament_entries where tournament_id = $2 and queued is not null) line
     where t.id = $2 returning ${COLUMNS}, pg_notify('${CHANNELS.events}', $4)::text`,
    [rowOf(tournament, SAVED), tournament.rowId, dueInSeconds ?? null, topicOf(tournament)],
  );
  return saved as Tournament;
}
