import { LRUCache } from 'lru-cache';
import type { DueRow, DueWork } from '../db/due-loop.js';
import { findTournaments, readTournament, type Tournament } from '../db/queries/tournaments.js';
import { batched } from '../lib/batch.js';
import type { Monitor } from '../lib/monitor.js';
import { battlesIn } from './formats/match.js';
import type { Host } from './host.js';
import { advance, startByItself } from './lifecycle.js';
import { Run } from './run.js';

const MAX_KEPT_BYTES = 64 * 1024 * 1024;

/**
 * Plays the tournaments that are due, a step at a time. Any server can, and two that play the same
 * step come to the same result, of which the row's lock lets one count.
 */
export class Runner implements DueWork {
  readonly subject = 'running a tournament';
  readonly table = 'tournaments';
  readonly atOnce = 4;
  /** The tournaments of which this server is playing a step. */
  running = 0;
  /** By an id in lower case. */
  readonly find: (id: string) => Promise<Tournament | undefined>;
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
  }

  async work({ id, keepAlive }: DueRow): Promise<void> {
    const { db } = this.host;
    const tournament = await readTournament(db, id);
    if (tournament?.status === 'open')
      await db.transaction((sql) => startByItself(sql, tournament.id, this.host));
    if (tournament?.status !== 'running') return;
    this.running++;
    await this.#step(tournament, keepAlive).finally(() => this.running--);
  }

  async #step(tournament: Tournament, keepAlive: () => Promise<void>): Promise<void> {
    const { id, game, seed } = tournament;
    const kept = this.#runs.get(seed);
    // Until its step is stored, a run is ahead of the store.
    this.#runs.delete(seed);
    const run =
      kept?.table.rounds === tournament.round ? kept : await Run.read(this.host, tournament, keepAlive);
    const progress = await run.step(tournament, keepAlive);
    if (!(await this.host.db.transaction((sql) => advance(sql, tournament, progress)))) return;

    const { failure, rounds } = progress;
    const { log, metrics } = this.monitor;
    metrics?.tournamentBattles(
      game,
      rounds.flat().reduce((sum, match) => sum + battlesIn(match), 0),
    );
    if (failure) log.error({ tournament: id, ...failure }, 'tournament failed');
    else if (run.table.rounds === tournament.rounds) log.info({ tournament: id }, 'tournament finished');
    else this.#runs.set(seed, run);
  }
}
