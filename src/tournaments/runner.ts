import { LRUCache } from 'lru-cache';
import { type DueRow, type DueWork, Interrupted, MOST_TRIES, mostLostTries } from '../db/due-loop.js';
import { awaitTurns, type EntryKey } from '../db/queries/ladder-line.js';
import { findTournaments, lookAgainIn, readTournament, type Tournament } from '../db/queries/tournaments.js';
import { batched } from '../lib/batch.js';
import { messageOf, Unavailable } from '../lib/errors.js';
import type { Monitor } from '../lib/monitor.js';
import { battlesIn } from './formats/match.js';
import type { Host } from './host.js';
import { LadderTurns } from './ladder/turns.js';
import {
  advance,
  hasBegun,
  isDueToStart,
  type Progress,
  startByItself,
  WAITING_SECONDS,
} from './lifecycle.js';
import { Run } from './run.js';
import { inheritIfDue } from './seasons.js';

const MAX_KEPT_BYTES = 64 * 1024 * 1024;

/**
 * Plays the tournaments that are due, a step at a time. Any server can, and two that play the same
 * step come to the same result, of which the row's lock lets one count.
 */
export class Runner implements DueWork {
  readonly subject = 'running a tournament';
  readonly table = 'tournaments';
  readonly atOnce = 16;
  /** The tournaments of which this server is playing a step. */
  running = 0;
  /** By an id in lower case. */
  readonly find: (id: string) => Promise<Tournament | undefined>;
  readonly awaitsTurn: (entry: EntryKey) => Promise<boolean>;
  readonly #turns: LadderTurns;
  /** By the tournament's seed, which no other has even after a restore. */
  readonly #runs = new LRUCache<string, Run>({
    maxSize: MAX_KEPT_BYTES,
    sizeCalculation: ({ bytes }) => bytes,
    ttl: 60_000,
    ttlAutopurge: true,
  });

  constructor(
    private readonly host: Host,
    private readonly monitor: Monitor,
  ) {
    this.find = batched((ids: string[]) => findTournaments(host.db, ids), {
      kind: 'tournament reads',
      maxSize: 256,
      keyOf: (id) => id,
      metrics: monitor.metrics,
    });
    this.awaitsTurn = batched((entries: EntryKey[]) => awaitTurns(host.db, entries), {
      kind: 'entry reads',
      maxSize: 1_024,
      metrics: monitor.metrics,
    });
    this.#turns = new LadderTurns(host, monitor);
  }

  async work(row: DueRow): Promise<void> {
    const tournament = await readTournament(this.host.db, row.id);
    if (tournament?.status !== 'open' && tournament?.status !== 'running') return;
    const { host } = this;
    const { id, pending, isSourceOver } = tournament;
    // A turn that makes no progress fails its own matches, and never the ladder.
    const isTurn = pending > 0 && !isSourceOver && !isDueToStart(tournament);
    if (!isTurn && row.tries > mostLostTries(tournament))
      return this.#giveUp(tournament, row.tries - 1, 'a server stopped or hung while it was at work on it');
    this.running++;
    try {
      if (isTurn) await this.#turns.step(tournament, row);
      else if (hasBegun(tournament)) await this.#step(tournament, row);
      else
        await host.db.transaction((sql) =>
          isSourceOver ? inheritIfDue(sql, host, id) : startByItself(sql, id, host),
        );
    } catch (error) {
      const mostTries = error instanceof Unavailable ? mostLostTries(tournament) : MOST_TRIES;
      if (isTurn || row.tries < mostTries || error instanceof Interrupted) throw error;
      await this.#giveUp(tournament, row.tries, messageOf(error));
    } finally {
      this.running--;
    }
  }

  async #giveUp(tournament: Tournament, tries: number, cause: string): Promise<void> {
    await this.#store(tournament, {
      rounds: [],
      failure: { reason: `${tries} tries made no progress, and the server's log says why.`, cause },
    });
  }

  async #step(tournament: Tournament, row: DueRow): Promise<void> {
    const { seed, players } = tournament;
    const kept = this.#runs.get(seed);
    // Until its step is stored, a run is ahead of the store.
    this.#runs.delete(seed);
    const run = kept && kept.table.rounds <= tournament.round ? kept : new Run(this.host, players);
    const progress = await run.step(tournament, row);
    const { isWaiting, rounds, underWay = [], harvest } = progress;
    const isIdle = isWaiting && rounds.length + underWay.length + (harvest?.battles.length ?? 0) === 0;
    if (isIdle) await lookAgainIn(this.host.db, tournament, WAITING_SECONDS);
    if ((isIdle || (await this.#store(tournament, progress))) && !progress.isFinished)
      this.#runs.set(seed, run);
  }

  async #store(tournament: Tournament, progress: Progress): Promise<boolean> {
    if (!(await this.host.db.transaction((sql) => advance(sql, tournament, progress)))) return false;
    const { id, game } = tournament;
    const { failure, rounds, isFinished } = progress;
    const { log, metrics } = this.monitor;
    metrics?.tournamentBattles(
      game,
      rounds.flat().reduce((sum, match) => sum + battlesIn(match), 0),
    );
    if (failure)
      log.error(
        { tournament: id, reason: failure.cause ?? failure.reason, match: failure.match?.number },
        'tournament failed',
      );
    else if (isFinished) log.info({ tournament: id }, 'tournament finished');
    return true;
  }
}
