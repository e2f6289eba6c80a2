import type { Sql } from '../db/backends/backend.js';
import type { StoredEntry } from '../db/queries/entries.js';
import { addEvent } from '../db/queries/events.js';
import { lockPlayers } from '../db/queries/players.js';
import {
  deleteEntry,
  enteredEntries,
  enteredPlayers,
  openTournamentsOf,
  putEntry,
  seedEntries,
} from '../db/queries/tournament-entries.js';
import { insertRounds } from '../db/queries/tournament-rounds.js';
import { lockTournament, saveTournament, type Tournament } from '../db/queries/tournaments.js';
import { excerpt, Refusal } from '../lib/refusal.js';
import type { BattlePool } from '../workers/pool.js';
import type { Line } from './formats/crosstable.js';
import { FORMATS } from './formats/index.js';
import type { Match } from './formats/match.js';
import type { Host } from './host.js';
import { MAX_BATTLES, MAX_PLAYERS } from './limits.js';

// Each function here is one change of a tournament, and is called in a transaction.

/** What one step of the runner has come to. */
export interface Progress {
  rounds: Match[][];
  /** The table after those rounds, if there are any. */
  lines: Line[] | undefined;
  failure: { reason: string; match: number | null } | undefined;
}

export function unknownTournament(id: string): Refusal {
  return new Refusal('unknown_tournament', `No tournament has the id ${excerpt(id)}.`);
}

export function refuseUnlessOpen({ id, status }: Tournament): void {
  if (status !== 'open')
    throw new Refusal('tournament_closed', `Tournament ${id} is ${status}, so its entries are fixed.`);
}

export function refuseUnloadedGame({ game }: Tournament, { games }: BattlePool): void {
  if (!games.names.includes(game))
    throw new Refusal('game_not_loaded', `The plugin of ${game} is not loaded on this server.`);
}

export async function enter(sql: Sql, id: string, player: number, entry: StoredEntry): Promise<Tournament> {
  await lockPlayers(sql, player);
  const tournament = await locked(sql, id);
  refuseUnlessOpen(tournament);
  if (!(await putEntry(sql, tournament.rowId, player, entry))) return tournament;
  const players = tournament.players + 1;
  const format = FORMATS[tournament.format];
  const battles =
    players < 2 ? 0 : tournament.battles * format.matches(players, format.rounds(players, tournament.rounds));
  if (players > MAX_PLAYERS || battles > MAX_BATTLES) {
    const limit = players > MAX_PLAYERS ? `${MAX_PLAYERS} players` : `${MAX_BATTLES} battles`;
    throw new Refusal('tournament_full', `With you, tournament ${tournament.id} would have over ${limit}.`);
  }
  return saveTournament(sql, { ...tournament, players });
}

export async function leave(sql: Sql, id: string, player: number): Promise<Tournament> {
  const tournament = await locked(sql, id);
  refuseUnlessOpen(tournament);
  return without(sql, tournament, player);
}

/** Lock the player first. A tournament that starts just now keeps them. */
export async function leaveAllOpen(sql: Sql, player: number): Promise<void> {
  for (const id of await openTournamentsOf(sql, player)) {
    const tournament = await locked(sql, id);
    if (tournament.status === 'open') await without(sql, tournament, player);
  }
}

async function without(sql: Sql, tournament: Tournament, player: number): Promise<Tournament> {
  const wasEntered = await deleteEntry(sql, tournament.rowId, player);
  return wasEntered ? saveTournament(sql, { ...tournament, players: tournament.players - 1 }) : tournament;
}

/** Starts an open tournament, or tries a failed one again. */
export async function start(sql: Sql, id: string, host: Host): Promise<Tournament> {
  const tournament = await locked(sql, id);
  const { status, players } = tournament;
  if (status !== 'open' && status !== 'failed')
    throw new Refusal('tournament_closed', `Tournament ${tournament.id} is ${status} already.`);
  if (players < 2)
    throw new Refusal(
      'too_few_players',
      `A tournament needs two players, and ${tournament.id} has ${players}.`,
    );
  refuseUnloadedGame(tournament, host.pool);
  return begin(sql, tournament, host);
}

/** At `StartsAt`, when nobody is there to be refused. */
export async function startByItself(sql: Sql, id: string, host: Host): Promise<void> {
  const tournament = await locked(sql, id);
  if (tournament.status !== 'open') return;
  if (tournament.players < 2) await announce(sql, { ...tournament, status: 'cancelled' });
  else if (host.pool.games.names.includes(tournament.game)) await begin(sql, tournament, host);
  else
    await announce(sql, {
      ...tournament,
      status: 'failed',
      failure: `The plugin of ${tournament.game} is not loaded.`,
    });
}

export async function cancel(sql: Sql, id: string): Promise<Tournament> {
  const tournament = await locked(sql, id);
  if (tournament.status === 'finished')
    throw new Refusal('tournament_closed', `Tournament ${tournament.id} is finished already.`);
  return tournament.status === 'cancelled'
    ? tournament
    : announce(sql, { ...tournament, status: 'cancelled' });
}

/** Stores the rounds together with their table. False, and no change, if the tournament is no longer as it was `read`. */
export async function advance(
  sql: Sql,
  read: Tournament,
  { rounds, lines, failure }: Progress,
): Promise<boolean> {
  const now = await lockTournament(sql, read.id);
  const isSame = now?.status === 'running' && now.seed === read.seed && now.round === read.round;
  if (!isSame || JSON.stringify(now.plugins) !== JSON.stringify(read.plugins)) return false;
  if (rounds.length > 0) await insertRounds(sql, now.rowId, now.round + 1, rounds);
  const next = { ...now, round: now.round + rounds.length };
  if (failure)
    await announce(
      sql,
      { ...next, status: 'failed', failure: failure.reason, failedMatch: failure.match },
      lines,
    );
  else if (next.round === next.rounds) await announce(sql, { ...next, status: 'finished' }, lines);
  else await saveTournament(sql, next, { lines, dueInSeconds: next.roundSeconds });
  return true;
}

async function begin(sql: Sql, tournament: Tournament, { pool, entries }: Host): Promise<Tournament> {
  const { rowId, game, players, format, round } = tournament;
  const running = { ...tournament, status: 'running', failure: null, failedMatch: null } as const;
  // Rounds that are played stay, and with them the versions that they were played under.
  if (round > 0) return announce(sql, running);
  await seedEntries(sql, rowId, game);
  const { rulesVersion, plugins } = pool.games.rulesOf(game);
  return announce(sql, {
    ...running,
    rounds: FORMATS[format].rounds(players, tournament.rounds),
    rulesVersion,
    plugins: [...plugins, ...(await entries(game).pluginsOf(sql, await enteredEntries(sql, rowId)))],
  });
}

/** Saves a new status, and tells it to all who have entered. */
async function announce(sql: Sql, tournament: Tournament, lines?: Line[]): Promise<Tournament> {
  const { rowId, id, status } = tournament;
  await saveTournament(sql, tournament, { lines });
  await addEvent(sql, await enteredPlayers(sql, rowId), { kind: 'tournament', tournament: id, status });
  return tournament;
}

async function locked(sql: Sql, id: string): Promise<Tournament> {
  const tournament = await lockTournament(sql, id);
  if (!tournament) throw unknownTournament(id);
  return tournament;
}
