import { type DueRow, type DueWork, mostLostTries } from '../../db/due-loop.js';
import { makeVoid } from '../../db/queries/endings.js';
import { postpone, putOff, type RunningRow } from '../../db/queries/running.js';
import type { Side } from '../../games/game.js';
import { batched } from '../../lib/batch.js';
import type { Services } from '../services.js';
import { botOf, type OwnSeat, payerOf } from './own-seat.js';
import type { Situations } from './situations.js';

interface Parts extends Services {
  situations: Situations;
  ownSeat: OwnSeat;
}

/**
 * Sees to the battles that nobody asks about: it ends one whose clock has run out, and finishes what a server has left
 * undone. Thousands can be due at once, so every common step goes through a batch.
 */
export class Timekeeper implements DueWork {
  readonly subject = 'running a battle';
  readonly table = 'running_battles';
  readonly atOnce = 1_024;
  readonly #postpone: (id: string) => Promise<boolean>;
  readonly #putOff: (id: string) => Promise<boolean>;
  /** The players whose bots it is waiting for. It waits for one battle of each, or one player could take all its places. */
  readonly #payers = new Set<number>();

  constructor(private readonly parts: Parts) {
    const { db, monitor } = parts;
    const options = { kind: 'clock checks', maxSize: 512, metrics: monitor.metrics };
    this.#postpone = batched((ids: string[]) => postpone(db, ids), options);
    this.#putOff = batched((ids: string[]) => putOff(db, ids), options);
  }

  async work(due: DueRow): Promise<'released' | undefined> {
    const { db, pool, situations } = this.parts;
    const { id } = due;
    const row = await situations.readRow(id);
    if (!row) return 'released';
    if (!row.ending) {
      if (row.toMove === row.serverSeat) return this.#playOwnSeat(due, row);
      if (row.clocks[row.toMove as Side] > 0) return (await this.#postpone(id)) ? 'released' : undefined;
      // Nobody is to blame if no server can play the game any more.
      if (!(await (pool.isUp(row) ? situations.endOnTime(id) : makeVoid(db, id)))) return undefined;
    }
    await situations.settle(id);
    return 'released';
  }

  async #playOwnSeat({ id, tries }: DueRow, row: RunningRow): Promise<'released' | undefined> {
    const { db, situations, ownSeat } = this.parts;
    if (tries > mostLostTries(row)) return void (await makeVoid(db, id));
    const situation = await situations.read(id);
    if (!situation) return undefined;
    const playing = ownSeat.play(situation);
    if (!botOf(situation)) return void (await playing);
    const payer = payerOf(situation);
    if (this.#payers.has(payer)) {
      playing.catch(() => {});
      return (await this.#putOff(id)) ? 'released' : undefined;
    }
    this.#payers.add(payer);
    return void (await playing.finally(() => this.#payers.delete(payer)));
  }
}
