import type { Logger } from 'pino';
import type { Sql } from '../../db/backends/backend.js';
import { TRIM_EVERY_MS, trimStandingChanges } from '../../db/queries/scoreboard.js';
import { awakeMs } from '../../lib/awake-clock.js';
import { FaultLog } from '../../lib/fault-log.js';
import { SerialLoop } from '../../lib/serial-loop.js';
import { Scoreboard } from './scoreboard.js';

/** Often enough that the log is never trimmed twice in between. */
const UPKEEP_EVERY_MS = TRIM_EVERY_MS / 2;
const KEPT_UNREAD_MS = 600_000;
const MAX_STANDINGS = 400_000;

/** The scoreboards that this server holds in memory. It also keeps the log of changes short, whether it holds any or not. */
export class Scoreboards {
  /** By game, with the one that was read last at the end. */
  readonly #held = new Map<string, { board: Scoreboard; readAtMs: number }>();
  readonly #upkeep: SerialLoop;

  constructor(
    private readonly sql: Sql,
    log: Logger,
    private readonly maxStandings = MAX_STANDINGS,
  ) {
    const faults = new FaultLog(log, 'the upkeep of scoreboards');
    this.#upkeep = new SerialLoop(() => faults.watch(this.keepUp()));
  }

  /** The standings of all boards together. */
  get size(): number {
    return [...this.#held.values()].reduce((sum, { board }) => sum + board.size, 0);
  }

  start(): void {
    this.#upkeep.wakeEvery(UPKEEP_EVERY_MS);
  }

  stop(): Promise<void> {
    return this.#upkeep.stop();
  }

  of(game: string): Scoreboard {
    const board = this.#held.get(game)?.board ?? new Scoreboard(this.sql, game);
    this.#held.delete(game);
    this.#held.set(game, { board, readAtMs: awakeMs() });
    this.#dropSurplus();
    return board;
  }

  async keepUp(): Promise<void> {
    this.#dropSurplus();
    await trimStandingChanges(this.sql);
    await Promise.all([...this.#held.values()].map(({ board }) => board.refresh()));
  }

  /** The board that was read last stays whatever its size, or else each read of it would load it again. */
  #dropSurplus(): void {
    for (const [game, { readAtMs }] of this.#held) {
      const isCrowded = this.#held.size > 1 && this.size > this.maxStandings;
      if (isCrowded || awakeMs() > readAtMs + KEPT_UNREAD_MS) this.#held.delete(game);
    }
  }
}
