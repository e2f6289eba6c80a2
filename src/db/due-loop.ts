import type { Logger } from 'pino';
import { FaultLog } from '../lib/fault-log.js';
import { SerialLoop } from '../lib/serial-loop.js';
import type { Sql } from './backends/backend.js';
import { type DueRows, HOLD_SECONDS, type Playable, setHold, type TakenRow, takeDue } from './queries/due.js';

/** Between looks at the tables, for what another server has left or has not told us of. */
const LOOK_EVERY_MS = 1_000;
const RETRY_SECONDS = 1;
/** After this many tries without progress, work gives its row up. */
export const MOST_TRIES = 3;

/** The limit for tries that a crash or an outage has ended. Work can be their cause only through a plugin. */
export function mostLostTries({ plugins }: { plugins: readonly unknown[] | null }): number {
  return plugins?.length ? MOST_TRIES : 100;
}

export interface DueRow extends Pick<TakenRow, 'id' | 'tries'> {
  /** For long work to call often. It throws once that has become needless. */
  goOn(): void;
}

/** A kind of work that is due at a time. */
export interface DueWork extends DueRows {
  /** For the log, as in `running a tournament`. */
  readonly subject: string;
  /** How many rows one server works on at once. */
  readonly atOnce: number;
  /**
   * Resolving counts as progress. If the row is still due then, it is taken again. `released` says that the row is
   * gone, or has been let go already.
   */
  work(row: DueRow): Promise<unknown>;
}

interface Lane {
  kind: DueWork;
  looks: SerialLoop;
  inHand: Set<Promise<void>>;
  faults: FaultLog;
  timer?: NodeJS.Timeout;
}

/** The row was taken over, or this server is stopping. That does not count as a try. */
export class Interrupted extends Error {}

/**
 * Takes up the rows whose time has come, on any server. Holding a row only saves the others work, so each kind
 * makes sure in its own commit that a step counts once.
 */
export class DueLoop {
  readonly #lanes: Lane[];
  #isClosing = false;

  constructor(
    private readonly sql: Sql,
    kinds: readonly DueWork[],
    private readonly playable: Playable,
    log: Logger,
  ) {
    const faults = new FaultLog(log, 'looking for work that is due');
    this.#lanes = kinds.map((kind) => {
      const looks = new SerialLoop(() => faults.watch(this.#look(lane)));
      const lane: Lane = { kind, looks, inHand: new Set(), faults: new FaultLog(log, kind.subject) };
      return lane;
    });
  }

  /** Looks for work now, in one table or in all, and from then on by itself. */
  wake(table?: string): void {
    for (const { kind, looks } of this.#lanes) if (!table || table === kind.table) looks.wake();
  }

  async close(): Promise<void> {
    this.#isClosing = true;
    await Promise.all(this.#lanes.map(({ looks }) => looks.stop()));
    for (const { timer } of this.#lanes) clearTimeout(timer);
    await Promise.all(this.#lanes.flatMap(({ inHand }) => [...inHand]));
  }

  async #look(lane: Lane): Promise<void> {
    const { kind, inHand, faults, looks } = lane;
    let pauseMs = LOOK_EVERY_MS;
    try {
      if (inHand.size >= kind.atOnce) return;
      const { taken, nextInMs } = await takeDue(this.sql, kind, kind.atOnce - inHand.size, this.playable);
      pauseMs = Math.min(pauseMs, nextInMs ?? pauseMs);
      for (const row of taken) {
        const working = faults.watch(this.#workOn(kind, row)).then(() => {
          inHand.delete(working);
          looks.wake();
        });
        inHand.add(working);
      }
    } finally {
      clearTimeout(lane.timer);
      lane.timer = setTimeout(() => looks.wake(), pauseMs);
    }
  }

  async #workOn(kind: DueWork, row: TakenRow): Promise<void> {
    let isTakenOver = false;
    const renewals = new SerialLoop(() =>
      setHold(this.sql, kind.table, row, HOLD_SECONDS).then(
        (until) => {
          isTakenOver = until === undefined;
          row.heldUntil = until ?? row.heldUntil;
        },
        // The next renewal may get through in time.
        () => {},
      ),
    );
    renewals.wakeEvery((HOLD_SECONDS * 1000) / 3);
    const goOn = () => {
      if (this.#isClosing || isTakenOver) throw new Interrupted();
    };
    const release = (tries: number, seconds = 0) => setHold(this.sql, kind.table, { ...row, tries }, seconds);
    try {
      const outcome = await kind.work({ id: row.id, tries: row.tries, goOn }).finally(() => renewals.stop());
      if (outcome === 'released') return;
    } catch (error) {
      if (error instanceof Interrupted) return void (await release(row.tries - 1));
      await Promise.allSettled([release(row.tries, RETRY_SECONDS)]);
      throw error;
    }
    await release(0);
  }
}
