import type { Database } from '../db/database.js';
import {
  closeTickets,
  notifyServers,
  type OpenTicket,
  readTicketSeats,
  type TicketSeat,
} from '../db/tickets.js';
import type { Pair } from '../games/game.js';
import { PlayFailed } from '../workers/pool.js';
import type { Arena } from './arena.js';

/**
 * Plays the shared pairs that fall to this server: those whose newer ticket is its own. It claims
 * nothing first. The commit decides, and both tickets' servers learn the result from the table.
 */
export class SharedBattles {
  readonly #db: Database;
  readonly #arena: Arena;
  readonly #onVoid: () => void;
  readonly #playing = new Set<string>();
  #finished: string[] = [];

  /** @param onVoid One ticket of a void battle may still be open, and need another opponent. */
  constructor(db: Database, arena: Arena, onVoid: () => void) {
    this.#db = db;
    this.#arena = arena;
    this.#onVoid = onVoid;
  }

  /** Call it before a look, not after: an older view still shows a finished battle's tickets as open. */
  forgetFinished(): void {
    for (const id of this.#finished) this.#playing.delete(id);
    this.#finished = [];
  }

  /** Resolves once the battles have started. */
  async playOwnShare(pairs: readonly Pair<OpenTicket>[]): Promise<void> {
    const own = pairs.filter(
      ([older, newer]) => newer.mine && !this.#playing.has(older.id) && !this.#playing.has(newer.id),
    );
    if (own.length === 0) return;
    const rows = await readTicketSeats(
      this.#db,
      own.flat().map(({ id }) => id),
    );
    const seats = new Map(rows.map((row) => [row.id, row]));
    for (const [older, newer] of own) {
      const [first, second] = [seats.get(older.id), seats.get(newer.id)];
      if (first && second) void this.#play([first, second]);
    }
  }

  async #play(contenders: Pair<TicketSeat>): Promise<void> {
    const ticketIds = [contenders[0].id, contenders[1].id] as const;
    for (const id of ticketIds) this.#playing.add(id);
    try {
      const match = { contenders, formats: [], dueMs: Number.POSITIVE_INFINITY, ticketIds };
      if (!(await this.#arena.fight(match))) this.#onVoid();
    } catch (error) {
      // After any other fault the tickets stay open, and a later look tries them again.
      if (error instanceof PlayFailed) await this.#closeWithoutBattle(ticketIds).catch(() => {});
    }
    this.#finished.push(...ticketIds);
  }

  #closeWithoutBattle(ticketIds: Pair<string>): Promise<void> {
    return this.#db.transaction(async (sql) => {
      await closeTickets(sql, ticketIds);
      await notifyServers(sql);
    });
  }
}
