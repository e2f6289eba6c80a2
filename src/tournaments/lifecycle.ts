// A tournament's changes of status. Each is called in a transaction.
import type { Sql } from '../db/backends/backend.js';
import { voidTournament } from '../db/queries/endings.js';
import { addEvent } from '../db/queries/events.js';
import { emptyLine } from '../db/queries/ladder-line.js';
import { enteredEntries, enteredPlayers, seedEntries } from '../db/queries/tournament-entries.js';
import { writeLines } from '../db/queries/tournament-lines.js';
import { clearMatches, listMatchesUnderWay, putMatches } from '../db/queries/tournament-matches.js';
import { insertRounds } from '../db/queries/tournament-rounds.js';
import { wakeHeirs } from '../db/queries/tournament-sources.js';
import { lockTournament, saveTournament, type Tournament } from '../db/queries/tournaments.js';
import { excerpt, Refusal } from '../lib/refusal.js';
import type { BattlePool } from '../workers/pool.js';
import { FORMAT_VERSION, formatOf } from './formats/index.js';
import { type Line, UNPLAYED } from './formats/lines.js';
import type { Match } from './formats/match.js';
import type { Host } from './host.js';
import { takeDown } from './ladder/table.js';
import { type Harvest, storeHarvest } from './moves/bout.js';
import { keepEndedMatches } from './moves/cancel.js';

export interface Failure {
  reason: string;
  match?: Match | undefined;
  /** For the log alone. */
  cause?: string;
}

/** What one step of the runner has come to. */
export interface Progress {
  /** Those that it has completed, and the table after them. */
  rounds: Match[][];
  lines?: Line[] | undefined;
  /** The matches of the next round that are new or have changed. */
  underWay?: Match[] | undefined;
  harvest?: Harvest;
  /** Nothing is left to do until a running battle ends. */
  isWaiting?: boolean | undefined;
  isFinished?: boolean;
  failure?: Failure | undefined;
}

/** A battle's end makes its tournament due, but only as a hint. */
export const WAITING_SECONDS = 1;

export function unknownTournament(id: string): Refusal {
  return new Refusal('unknown_tournament', `No tournament has the id ${excerpt(id)}.`);
}

export function refuseUnlessOpen({ id, status, isPastStart }: Tournament): void {
  if (status === 'open' && !isPastStart) return;
  const state = status === 'open' ? 'past its StartsAt' : status;
  throw new Refusal(
    'tournament_closed',
    `Tournament ${id} is ${state}, so its entries and settings are fixed.`,
  );
}

export function refuseUnloadedGame({ game }: Tournament, { games }: BattlePool): void {
  if (!games.names.includes(game))
    throw new Refusal('game_not_loaded', `The plugin of ${game} is not loaded on this server.`);
}

/** Whether its players are seeded. One that failed at its start time may not be, nor a ladder with pending entries. */
export function hasBegun({ status, rulesVersion }: Tournament): boolean {
  return status !== 'open' && rulesVersion !== null;
}

/** Starts an open tournament, or tries a failed one again. */
export async function start(sql: Sql, id: string, host: Host): Promise<Tournament> {
  const tournament = await locked(sql, id);
  const { status, players } = tournament;
  if (status !== 'open' && status !== 'failed')
    throw new Refusal('tournament_closed', `Tournament ${tournament.id} is ${status} already.`);
  if (tournament.awaitsSource)
    throw new Refusal(
      'tournament_unfinished',
      `Tournament ${tournament.id} takes the entries of ${tournament.source}, which has not finished.`,
    );
  if (players < 2)
    throw new Refusal(
      'too_few_players',
      `A tournament needs two players, and ${tournament.id} has ${players}.`,
    );
  refuseUnloadedGame(tournament, host.pool);
  return begin(sql, tournament, host);
}

/** At its `StartsAt`, or once a ladder that is past its deadline has played all its entries. */
export function isDueToStart(tournament: Tournament): boolean {
  const { status, isPastStart, awaitsSource, pending } = tournament;
  if (status === 'open') return isPastStart === true && !awaitsSource;
  return status === 'running' && !hasBegun(tournament) && pending === 0;
}

/** When nobody is there to be refused. */
export async function startByItself(sql: Sql, id: string, host: Host): Promise<void> {
  const tournament = await locked(sql, id);
  if (!isDueToStart(tournament)) return;
  if (tournament.players < 2) await cancel(sql, id);
  else if (host.pool.games.names.includes(tournament.game)) await begin(sql, tournament, host);
  else await fail(sql, tournament, { reason: `The plugin of ${tournament.game} is not loaded.` });
}

export async function cancel(sql: Sql, id: string): Promise<Tournament> {
  const tournament = await locked(sql, id);
  if (tournament.status === 'finished')
    throw new Refusal('tournament_closed', `Tournament ${tournament.id} is finished already.`);
  if (tournament.status === 'cancelled') return tournament;
  await keepEndedMatches(sql, tournament);
  await emptyLine(sql, tournament.rowId);
  await voidTournament(sql, tournament.rowId);
  return announce(sql, { ...tournament, status: 'cancelled' });
}

/** Stores a step. False, and no change, if the tournament is no longer as it was `read`. */
export async function advance(sql: Sql, read: Tournament, progress: Progress): Promise<boolean> {
  const { rounds, lines, underWay = [], harvest, isWaiting, isFinished, failure } = progress;
  const now = await lockTournament(sql, read.id);
  if (now?.seed !== read.seed || now.revision !== read.revision) return false;
  if (rounds.length > 0) {
    await insertRounds(sql, now.rowId, now.round + 1, rounds);
    await clearMatches(sql, now.rowId);
  }
  if (underWay.length > 0) await putMatches(sql, now.rowId, underWay);
  if (harvest) await storeHarvest(sql, now, harvest);
  if (lines) await writeLines(sql, now, lines);
  const next = { ...now, round: now.round + rounds.length };
  if (failure) await fail(sql, next, failure);
  else if (isFinished) await announce(sql, { ...next, status: 'finished', rounds: next.round });
  else
    await saveTournament(
      sql,
      { ...next, failedMatch: null, failedSeeds: null },
      isWaiting ? WAITING_SECONDS : rounds.length > 0 ? next.roundSeconds : 0,
    );
  return true;
}

/** Without a match, the one that was last noted as a suspect stays. */
function fail(sql: Sql, tournament: Tournament, { reason, match }: Failure): Promise<Tournament> {
  const culprit = match && { failedMatch: match.number, failedSeeds: [match.first, match.second] };
  return announce(sql, { ...tournament, status: 'failed', failure: reason, ...culprit });
}

async function begin(sql: Sql, tournament: Tournament, { pool, entries }: Host): Promise<Tournament> {
  const { rowId, game, players, round } = tournament;
  const running: Tournament = {
    ...tournament,
    status: 'running',
    failure: null,
    failedMatch: null,
    failedSeeds: null,
  };
  // Its seeds must wait for the ladder's last table.
  if (tournament.pending > 0) return announce(sql, running);
  if (!hasBegun(tournament)) {
    running.formatVersion = FORMAT_VERSION;
    running.rounds = formatOf(running).rounds(players, tournament.rounds);
    await seedEntries(sql, rowId, game, tournament.isLadder ? await takeDown(sql, tournament) : []);
    await writeLines(
      sql,
      running,
      Array.from({ length: players }, (_, seed) => ({ ...UNPLAYED, seed })),
    );
  }
  // Rounds that are played stay, and with them the versions that they were played under.
  if (round > 0 || (await isRoundSeen(sql, tournament))) return announce(sql, running);
  await clearMatches(sql, rowId);
  const { rulesVersion, plugins } = pool.games.rulesOf(game);
  const ofEntries = await entries(game).pluginsOf(sql, await enteredEntries(sql, rowId));
  const begun = { ...running, rulesVersion, plugins: [...plugins, ...ofEntries] };
  return tournament.status === 'running' ? saveTournament(sql, begun, 0) : announce(sql, begun);
}

/** In a game with moves, a round is watched and played from its pairing on. Any other is shown only once it is over. */
export async function isRoundSeen(sql: Sql, { rowId, clock }: Tournament): Promise<boolean> {
  return clock !== null && (await listMatchesUnderWay(sql, rowId, 0, 1, undefined)).length > 0;
}

/** Saves a new status, and tells it to all who have entered. */
async function announce(sql: Sql, tournament: Tournament): Promise<Tournament> {
  const { rowId, id, status } = tournament;
  const saved = await saveTournament(sql, tournament, 0);
  if (status === 'finished' || status === 'cancelled') await wakeHeirs(sql, saved);
  await addEvent(sql, await enteredPlayers(sql, rowId), { kind: 'tournament', tournament: id, status });
  return saved;
}

export async function locked(sql: Sql, id: string): Promise<Tournament> {
  const tournament = await lockTournament(sql, id);
  if (!tournament) throw unknownTournament(id);
  return tournament;
}
