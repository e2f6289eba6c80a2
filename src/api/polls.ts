import { type Backend, CHANNELS } from '../db/backends/backend.js';
import type { QueueOwner } from '../lib/fair-queue.js';
import { Refusal } from '../lib/refusal.js';
import type { Client } from '../server/http/message.js';

export interface Poll<Answer> {
  /** The text of the notices that wake it. */
  topic: string;
  /** Must go through a batch, since one notice can wake thousands. The last read must rely on no notice. */
  read(isLast: boolean): Promise<Answer>;
  isAwaited(answer: Answer): boolean;
}

interface Poller {
  /** The player or the address whose limit the poll counts against. */
  owner: QueueOwner;
  waitMs: number;
  client: Client;
}

/** The requests that wait for something to be committed. Each is a timer, and reads only when a notice wakes it. */
export class Polls {
  readonly #byTopic = new Map<string, Set<Alarm>>();
  readonly #countByOwner = new Map<QueueOwner, number>();
  parked = 0;
  isClosing = false;

  constructor(
    backend: Backend,
    private readonly maxForOwner: number,
  ) {
    backend.listen(CHANNELS.events, (topic) => this.wake(topic || undefined));
  }

  /** Resolves with the first answer that is awaited, or with the last one at the end of the wait. */
  async wait<Answer>(poll: Poll<Answer>, { owner, waitMs, client }: Poller): Promise<Answer> {
    const alarm = this.#add(poll.topic, owner);
    const timer = setTimeout(() => alarm.end(), waitMs);
    client.onHangUp = () => alarm.end();
    if (client.hungUp) alarm.end();
    try {
      // The first read finds what has come since the route looked. The last makes up for any notice that was lost.
      for (; ; await alarm.rung) {
        if (this.isClosing) throw new Refusal('shutting_down', 'The server is shutting down. Ask again.');
        alarm.set();
        const isLast = alarm.hasEnded;
        const answer = await poll.read(isLast);
        if (isLast || poll.isAwaited(answer)) return answer;
      }
    } finally {
      clearTimeout(timer);
      this.#remove(poll.topic, owner, alarm);
    }
  }

  close(): void {
    this.isClosing = true;
    this.wake();
  }

  /** Without a topic, this wakes every poll. */
  wake(topic?: string): void {
    for (const alarms of topic === undefined ? this.#byTopic.values() : [this.#byTopic.get(topic)])
      for (const alarm of alarms ?? []) alarm.ring();
  }

  #add(topic: string, owner: QueueOwner): Alarm {
    const open = this.#countByOwner.get(owner) ?? 0;
    if (open >= this.maxForOwner)
      throw new Refusal('too_many_waiting', `You have ${open} polls open, which is the most allowed.`);
    const alarm = new Alarm();
    this.#byTopic.set(topic, (this.#byTopic.get(topic) ?? new Set()).add(alarm));
    this.#countByOwner.set(owner, open + 1);
    this.parked++;
    return alarm;
  }

  #remove(topic: string, owner: QueueOwner, alarm: Alarm): void {
    const alarms = this.#byTopic.get(topic);
    if (alarms?.delete(alarm) && alarms.size === 0) this.#byTopic.delete(topic);
    const open = (this.#countByOwner.get(owner) ?? 0) - 1;
    if (open > 0) this.#countByOwner.set(owner, open);
    else this.#countByOwner.delete(owner);
    this.parked--;
  }
}

/** Set before each read, so that a notice that comes during the read is not missed. */
class Alarm {
  rung: Promise<void> | undefined;
  ring = () => {};
  hasEnded = false;

  set(): void {
    this.rung = new Promise((resolve) => {
      this.ring = resolve;
    });
  }

  end(): void {
    this.hasEnded = true;
    this.ring();
  }
}
