// A tournament's changes of status. Each is called in a transaction.
import type { Sql } from '../../db/backends/backend.js';
import { voidTournament } from '../../db/queries/endings.js';
import { addEvent } from '../../db/queries/events.js';
import { excerpt, Refusal } from '../../lib/refusal.js';
import type { BattlePool } from '../../workers/pool.js';
import { canPlay, type Host } from '../host.js';
import { dropBotBattles } from '../queries/bot-battles.js';
import { enteredEntries, enteredPlayers, seedEntries } from '../queries/entries.js';
import { writeLines } from '../queries/lines.js';
import { clearMatches, listMatchesUnderWay, putMatches } from '../queries/matches.js';
import { leaveLine } from '../queries/pending.js';
import { insertRounds } from '../queries/rounds.js';
import { wakeSeasons } from '../queries/seasons.js';
import { letSleep } from '../queries/stepping.js';
import { lockTournament, saveTournament, type Tournament } from '../queries/tournaments.js';
import { FORMAT_VERSION, tournamentFormatOf } from '../rules/index.js';
import { UNPLAYED } from '../rules/lines.js';
import { keepEndedMatches } from './cancel.js';
import { closeLadder } from './ladder-table.js';
import { dropReferenceMatches, meetReferences } from './reference-matches.js';
import type { RoundsPlayed } from './rounds.js';
import type { Step, TournamentFailure } from './step.js';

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

/** The seeding waits for trials. In a game that plays itself, it also waits for a ladder to place all its entries. */
const awaitsEntries = ({ stage, pending, awaited, hasMoves }: Tournament) =>
  stage !== 'rounds' && (hasMoves ? awaited : pending) > 0;

/** A tournament is due at its `StartsAt`, or if it has been started and no longer has to wait for entries. */
export function isDueToStart(tournament: Tournament): boolean {
  const { status, isPastStart, awaitsSource } = tournament;
  if (status === 'open') return isPastStart === true && !awaitsSource;
  return status === 'running' && tournament.stage !== 'rounds' && !awaitsEntries(tournament);
}

/** Like `start`, but nobody has asked, so the tournament is cancelled or fails where `start` would refuse. */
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
  await dropUnplayed(sql, tournament);
  await leaveLine(sql, tournament.rowId);
  await voidTournament(sql, tournament.rowId);
  return announce(sql, { ...tournament, status: 'cancelled' });
}

/** Stores a step. If the tournament has changed since the step read it, this stores nothing and returns false. */
export async function advance(sql: Sql, step: Step, played: RoundsPlayed): Promise<boolean> {
  const { rounds, lines, underWay, isWaiting, isFinished, failure } = played;
  const now = await lockedIfUnchanged(sql, step.tournament);
  if (!now) return false;
  if (rounds.length > 0) {
    await insertRounds(sql, now.rowId, now.round + 1, rounds);
    await clearMatches(sql, now.rowId);
  }
  if (underWay.length > 0) await putMatches(sql, now.rowId, underWay);
  await step.store(sql);
  if (lines) await writeLines(sql, now, lines);
  const next = { ...now, round: now.round + rounds.length, played: now.played + played.battles };
  if (failure) await fail(sql, next, failure);
  else if (isFinished) await finish(sql, { ...next, rounds: next.round });
  else {
    const pauseSeconds = rounds.length > 0 ? next.roundSeconds : 0;
    const saved = await saveTournament(
      sql,
      { ...next, failedMatch: null, failedContenders: null },
      pauseSeconds,
    );
    if (isWaiting) await letSleep(sql, { ...saved, wakes: step.tournament.wakes });
  }
  return true;
}

/** For a tournament whose last round is stored, and which has waited for the matches against its references. */
export async function finishIfDue(sql: Sql, id: string, { pool }: Host): Promise<void> {
  const tournament = await locked(sql, id);
  if (tournament.status !== 'running') return;
  if (tournament.awaited === 0 || canPlay(pool, tournament)) await finish(sql, tournament);
  else await fail(sql, tournament, { reason: `The plugin of ${tournament.game} is not loaded.` });
}

async function finish(sql: Sql, tournament: Tournament): Promise<void> {
  // Only a save tells how many matches are open just now.
  const now = tournament.references.length > 0 ? await saveTournament(sql, tournament) : tournament;
  await (now.awaited > 0 ? letSleep(sql, now) : announce(sql, { ...now, status: 'finished' }));
}

async function dropUnplayed(sql: Sql, tournament: Tournament): Promise<void> {
  await dropBotBattles(sql, tournament.rowId);
  await dropReferenceMatches(sql, tournament, { onlyOpen: true });
}

export async function failIfUnchanged(
  sql: Sql,
  read: Tournament,
  failure: TournamentFailure,
): Promise<boolean> {
  const now = await lockedIfUnchanged(sql, read);
  if (now) await fail(sql, now, failure);
  return now !== undefined;
}

async function lockedIfUnchanged(
  sql: Sql,
  { id, seed, revision }: Tournament,
): Promise<Tournament | undefined> {
  const now = await lockTournament(sql, id);
  return now?.seed === seed && now.revision === revision ? now : undefined;
}

/** If the failure names no match, the last suspect stays on record as the failed match. */
async function fail(
  sql: Sql,
  tournament: Tournament,
  { reason, match }: TournamentFailure,
): Promise<Tournament> {
  const culprit = match && { failedMatch: match.number, failedContenders: [match.first, match.second] };
  await dropUnplayed(sql, tournament);
  return announce(sql, { ...tournament, status: 'failed', failure: reason, ...culprit });
}

async function begin(sql: Sql, tournament: Tournament, { pool, entries }: Host): Promise<Tournament> {
  const { rowId, game, players, round } = tournament;
  const running: Tournament = {
    ...tournament,
    status: 'running',
    failure: null,
    failedMatch: null,
    failedContenders: null,
  };
  if (awaitsEntries(tournament)) return announce(sql, running);
  if (tournament.stage !== 'rounds') {
    running.stage = 'rounds';
    running.formatVersion = FORMAT_VERSION;
    running.played = 0;
    running.ladderPlugins = tournament.isLadder ? (tournament.plugins ?? []) : null;
    running.rounds = tournamentFormatOf(running).rounds(players, tournament.rounds);
    await seedEntries(sql, rowId, game, tournament.isLadder ? await closeLadder(sql, tournament) : []);
    await writeLines(
      sql,
      running,
      Array.from({ length: players }, (_, contender) => ({ ...UNPLAYED, contender })),
    );
  }
  // Rounds that are played stay, and with them the versions that they were played under.
  if (round > 0 || (await isRoundSeen(sql, tournament))) {
    await meetReferences(sql, running);
    return announce(sql, running);
  }
  await clearMatches(sql, rowId);
  await dropReferenceMatches(sql, running);
  const { rulesVersion, plugins } = pool.games.rulesOf(game);
  const ofEntries = await entries(game).pluginsOf(sql, await enteredEntries(sql, rowId));
  const begun = { ...running, rulesVersion, plugins: [...plugins, ...ofEntries] };
  await meetReferences(sql, begun);
  return tournament.status === 'running' ? saveTournament(sql, begun, 0) : announce(sql, begun);
}

/** In a game with moves, a round is watched and played from its pairing on. Any other is shown only once it is over. */
export async function isRoundSeen(sql: Sql, { rowId, hasMoves }: Tournament): Promise<boolean> {
  return hasMoves && (await listMatchesUnderWay(sql, rowId, 0, 1, undefined)).length > 0;
}

/** Saves a new status, and tells it to all who have entered. */
async function announce(sql: Sql, tournament: Tournament): Promise<Tournament> {
  const { rowId, id, status } = tournament;
  const saved = await saveTournament(sql, tournament, 0);
  if (status === 'finished' || status === 'cancelled') await wakeSeasons(sql, saved);
  await addEvent(sql, await enteredPlayers(sql, rowId), { kind: 'tournament', tournament: id, status });
  return saved;
}

export async function locked(sql: Sql, id: string): Promise<Tournament> {
  const tournament = await lockTournament(sql, id);
  if (!tournament) throw unknownTournament(id);
  return tournament;
}
