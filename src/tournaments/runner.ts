import { LRUCache } from 'lru-cache';
import type { Database } from '../db/database.js';
import { findTournaments, holdTournament, listDue, type Tournament } from '../db/queries/tournaments.js';
import { batched } from '../lib/batch.js';
import { FaultLog } from '../lib/fault-log.js';
import type { Monitor } from '../lib/monitor.js';
import { SerialLoop } from '../lib/serial-loop.js';
import type { BattlePool } from '../workers/pool.js';
import { FORMAT_VERSION } from './formats/index.js';
import { advance, startByItself } from './lifecycle.js';
import { battlesIn } from './match.js';
import { Run } from './run.js';

const STEPS_AT_ONCE = 4;
/** How many due tournaments a look considers. More than it can take, as some may need another server's plugins. */
const LOOKED_AT = 32;
/** Between looks at the table, for the tournaments of a server that has died. */
const LOOK_EVERY_MS = 2_000;
const HOLD_SECONDS = 5;
/** A server that lacks a tournament's plugin leaves it to the others for this long, and then fails it. */
const LEFT_TO_OTHERS_MS = 10_000;
const MAX_KEPT_BYTES = 64 * 1024 * 1024;

/** The tournament was cancelled or taken over, or this server is stopping. */
class Interrupted extends Error {}

/**
 * Takes up the tournaments that are due, a step at a time. Any server can, and two that play the same
 * step come to the same result, of which the row's lock lets one count.
 */
export class Runner {
  /** By an id in lower case. */
  readonly find: (id: string) => Promise<Tournament | undefined>;
  readonly #steps = new Map<string, Promise<void>>();
  /** By the tournament's seed, which no other has even after a restore. */
  readonly #runs = new LRUCache<string, Run>({
    maxSize: MAX_KEPT_BYTES,
    sizeCalculation: ({ bytes }) => bytes,
    ttl: 60_000,
    ttlAutopurge: true,
  });
  readonly #looks: SerialLoop;
  readonly #stepFaults: FaultLog;
  #timer: NodeJS.Timeout | undefined;
  #isClosing = false;

  constructor(
    private readonly db: Database,
    private readonly pool: BattlePool,
    private readonly monitor: Monitor,
  ) {
    const { log, metrics } = monitor;
    const lookFaults = new FaultLog(log, 'looking for tournaments');
    this.#stepFaults = new FaultLog(log, 'running a tournament');
    this.#looks = new SerialLoop(() => lookFaults.watch(this.#look()));
    this.find = batched((ids: string[]) => findTournaments(db, ids), {
      kind: 'tournament reads',
      maxSize: 256,
      keyOf: (id) => id,
      metrics,
    });
  }

  /** The tournaments of which this server is playing a step. */
  get running(): number {
    return this.#steps.size;
  }

  /** Looks for work now, and from then on by itself. */
  wake(): void {
    this.#looks.wake();
  }

  async close(): Promise<void> {
    this.#isClosing = true;
    await this.#looks.stop();
    clearTimeout(this.#timer);
    await Promise.all(this.#steps.values());
    this.#runs.clear();
  }

  async #look(): Promise<void> {
    this.#wakeIn(LOOK_EVERY_MS);
    for (const { id, inMs } of await listDue(this.db, LOOKED_AT)) {
      if (inMs > 0) return this.#wakeIn(Math.min(inMs, LOOK_EVERY_MS));
      if (this.#steps.size === STEPS_AT_ONCE) return;
      const tournament = !this.#steps.has(id) && (await this.find(id.toLowerCase()));
      if (!tournament || !this.#mayTake(tournament, -inMs)) continue;
      if (!(await holdTournament(this.db, tournament, { seconds: HOLD_SECONDS, mustBeDue: true }))) continue;
      // After a fault the hold runs out, which is the pause before the next try.
      const step = this.#stepFaults.watch(this.#step(tournament)).then(() => {
        this.#steps.delete(id);
        this.wake();
      });
      this.#steps.set(id, step);
    }
  }

  #wakeIn(delayMs: number): void {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.wake(), delayMs);
  }

  #mayTake({ game, plugins, formatVersion }: Tournament, overdueMs: number): boolean {
    if (formatVersion !== FORMAT_VERSION) return false;
    return overdueMs > LEFT_TO_OTHERS_MS || this.pool.hasLoaded(game, plugins ?? []);
  }

  async #step(tournament: Tournament): Promise<void> {
    const { db, pool } = this;
    const { id, game, seed } = tournament;
    if (tournament.status === 'open') return db.transaction((sql) => startByItself(sql, id, pool));
    const kept = this.#runs.get(seed);
    // Until its step is stored, a run is ahead of the store.
    this.#runs.delete(seed);
    const keepAlive = this.#holding(tournament);
    try {
      const run =
        kept?.table.rounds === tournament.round ? kept : await Run.read(db, pool, tournament, keepAlive);
      const progress = await run.step(tournament, keepAlive);
      if (!(await db.transaction((sql) => advance(sql, tournament, progress)))) return;
      const { failure, rounds } = progress;
      const { log, metrics } = this.monitor;
      metrics?.tournamentBattles(
        game,
        rounds.flat().reduce((sum, match) => sum + battlesIn(match), 0),
      );
      if (failure) log.error({ tournament: id, ...failure }, 'tournament failed');
      else if (run.table.rounds === tournament.rounds) log.info({ tournament: id }, 'tournament finished');
      else this.#runs.set(seed, run);
    } catch (error) {
      if (!(error instanceof Interrupted)) throw error;
    }
  }

  /** A function for a long step to call often. It renews the hold in time, and throws if the step is in vain. */
  #holding(tournament: Tournament): () => Promise<void> {
    let heldAtMs = performance.now();
    return async () => {
      if (this.#isClosing) throw new Interrupted();
      if (performance.now() - heldAtMs < (HOLD_SECONDS * 1000) / 3) return;
      heldAtMs = performance.now();
      if (!(await holdTournament(this.db, tournament, { seconds: HOLD_SECONDS, mustBeDue: false })))
        throw new Interrupted();
    };
  }
}
