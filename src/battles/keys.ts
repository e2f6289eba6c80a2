import type { Database } from '../db/database.js';
import type { Battle } from '../db/queries/battles.js';
import { type EarlierUse, findUses, type KeyedRequest } from '../db/queries/keys.js';
import { batched } from '../lib/batch.js';
import type { Metrics } from '../lib/monitor.js';
import { Refusal } from '../lib/refusal.js';
import { keyIdOf, keyIdsOf, type Participant } from './participant.js';

export function keyReused(): Refusal {
  return new Refusal(
    'idempotency_key_reused',
    'You used this Idempotency-Key for another request in the last 24 hours.',
  );
}

/**
 * Tells a request with an `Idempotency-Key` what has become of that key. Requests with one key wait
 * side by side, and it is the commit that lets only one of them count.
 */
export class BattleKeys {
  readonly #findUse: (request: KeyedRequest) => Promise<EarlierUse | null>;
  /** The requests that are open on this server, and the battles that it is playing, by `keyIdOf`. */
  readonly #open = new Map<string, { fingerprint: string; requests: number }>();
  readonly #underWay = new Map<string, Promise<unknown>>();

  constructor(db: Database, metrics: Metrics | undefined) {
    this.#findUse = batched((requests: KeyedRequest[]) => findUses(db, requests), {
      kind: 'key reads',
      maxSize: 512,
      ownerOf: ({ playerId }) => playerId,
      metrics,
    });
  }

  /** The id of the key's battle, or all of a practice, which nothing else stores. Throws if it went with another request. */
  async battleOf(request: KeyedRequest): Promise<Battle | string | undefined> {
    const underWay = this.#underWay.get(keyIdOf(request.playerId, request.key));
    if (underWay) await underWay;
    const earlier = await this.#findUse(request);
    if (earlier && earlier.fingerprint !== request.fingerprint) throw keyReused();
    return earlier?.answer as Battle | string | undefined;
  }

  /** Refuses other requests with this key for as long as `wait` takes. */
  async whileOpen<T>({ playerId, key, fingerprint }: KeyedRequest, wait: () => Promise<T>): Promise<T> {
    const id = keyIdOf(playerId, key);
    const open = this.#open.get(id) ?? { fingerprint, requests: 0 };
    if (open.fingerprint !== fingerprint) throw keyReused();
    this.#open.set(id, open);
    open.requests++;
    try {
      return await wait();
    } finally {
      if (--open.requests === 0) this.#open.delete(id);
    }
  }

  /** Holds back `battleOf` for these participants' keys, which would call a key unused just before it is used. */
  noteFight(participants: readonly Participant[], fight: Promise<unknown>): void {
    for (const id of keyIdsOf(participants)) {
      const all: Promise<unknown> = Promise.allSettled([fight, this.#underWay.get(id)]).then(
        () => this.#underWay.get(id) === all && this.#underWay.delete(id),
      );
      this.#underWay.set(id, all);
    }
  }
}
