import { CHANNELS } from '../../db/backends/backend.js';
import type { Database } from '../../db/database.js';
import { type EventsWanted, readEvents, type StoredEvent } from '../../db/events.js';
import { batched } from '../../lib/batch.js';
import type { Metrics } from '../../lib/monitor.js';
import { Refusal } from '../../lib/refusal.js';
import type { Client } from '../http/message.js';

/** A woken poll has few events to read. The bound keeps a batch of them small even so. */
const MOST_AFTER_WAIT = 100;

export interface Poll extends EventsWanted {
  waitMs: number;
  client: Client;
  /** Rejects if the poll's token is no longer good. */
  checkToken(): Promise<unknown>;
}

/** The requests that wait for a player's next event. Each is a timer, and reads only when a notice wakes it. */
export class Polls {
  readonly #alarms = new Map<number, Set<Alarm>>();
  readonly #read: (wanted: EventsWanted) => Promise<StoredEvent[]>;
  #parked = 0;
  #isClosing = false;

  constructor(
    db: Database,
    private readonly maxForPlayer: number,
    metrics: Metrics | undefined,
  ) {
    this.#read = batched((wanted: EventsWanted[]) => readEvents(db, wanted), {
      kind: 'event reads',
      maxSize: 128,
      ownerOf: ({ player }) => player,
      metrics,
    });
    db.backend.listen(CHANNELS.events, (player) =>
      player === '' ? this.#wakeAll() : this.#wake(Number(player)),
    );
  }

  get parked(): number {
    return this.#parked;
  }

  /** Resolves with the first events that come, or with none at the end of the wait. */
  async wait({ player, after, limit, waitMs, client, checkToken }: Poll): Promise<StoredEvent[]> {
    const alarm = this.#add(player);
    let isOver = false;
    const timer = setTimeout(() => {
      isOver = true;
      alarm.ring();
    }, waitMs);
    client.onHangUp = () => alarm.ring();
    try {
      // The first read finds what came since the route's own, and the last what a lost notice told of.
      for (; !client.hungUp; await alarm.rung) {
        if (this.#isClosing) throw new Refusal('shutting_down', 'The server is shutting down. Ask again.');
        alarm.set();
        const isLast = isOver;
        const wanted = { player, after, limit: Math.min(limit, MOST_AFTER_WAIT) };
        const [events] = await Promise.all([this.#read(wanted), checkToken()]);
        if (events.length > 0 || isLast) return events;
      }
      return [];
    } finally {
      clearTimeout(timer);
      this.#remove(player, alarm);
    }
  }

  close(): void {
    this.#isClosing = true;
    this.#wakeAll();
  }

  #add(player: number): Alarm {
    const alarms = this.#alarms.get(player) ?? new Set();
    if (alarms.size >= this.maxForPlayer) {
      throw new Refusal('too_many_waiting', `You have ${alarms.size} polls open, which is the most allowed.`);
    }
    const alarm = new Alarm();
    this.#alarms.set(player, alarms.add(alarm));
    this.#parked++;
    return alarm;
  }

  #remove(player: number, alarm: Alarm): void {
    const alarms = this.#alarms.get(player);
    alarms?.delete(alarm);
    if (alarms?.size === 0) this.#alarms.delete(player);
    this.#parked--;
  }

  #wake(player: number): void {
    for (const alarm of this.#alarms.get(player) ?? []) alarm.ring();
  }

  #wakeAll(): void {
    for (const player of this.#alarms.keys()) this.#wake(player);
  }
}

/** Set before each read, so that a notice that comes during the read is not missed. */
class Alarm {
  rung: Promise<void> | undefined;
  ring = () => {};

  set(): void {
    this.rung = new Promise((resolve) => {
      this.ring = resolve;
    });
  }
}
