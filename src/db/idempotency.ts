import { batched } from '../lib/batch.js';
import type { Metrics } from '../lib/monitor.js';
import { Refusal } from '../lib/refusal.js';
import type { Sql } from './backends/backend.js';
import type { Database } from './database.js';
import { type EarlierUse, findUses, type KeyedRequest, storeKey } from './queries/keys.js';

/** Names an `Idempotency-Key` among those of all players. */
export const keyIdOf = (player: number, key: string) => `${player} ${key}`;

/**
 * Every request with an `Idempotency-Key` goes the same way: it looks for the key's answer, does its work, and
 * stores the key in that work's commit. Two requests with one key both do the work, and the one whose commit fails looks again.
 */
export class IdempotencyKeys {
  readonly #findUse: (request: KeyedRequest) => Promise<EarlierUse | null>;
  /** The requests that wait on this server, and the commits that it has under way, by `keyIdOf`. */
  readonly #open = new Map<string, { fingerprint: string; requests: number }>();
  readonly #underWay = new Map<string, Promise<unknown>>();

  constructor(
    private readonly db: Database,
    metrics: Metrics | undefined,
  ) {
    this.#findUse = batched((requests: KeyedRequest[]) => findUses(db, requests), {
      kind: 'key reads',
      maxSize: 512,
      ownerOf: ({ playerId }) => playerId,
      metrics,
    });
  }

  /** What is stored with the key, if it has been used. Throws if it went with another request. */
  async answerOf<Answer>(request: KeyedRequest): Promise<Answer | undefined> {
    await this.#underWay.get(keyIdOf(request.playerId, request.key));
    const earlier = await this.#findUse(request);
    if (earlier && earlier.fingerprint !== request.fingerprint) throw keyReused();
    return earlier?.answer as Answer | undefined;
  }

  /** Runs `work` in a transaction, unless the key has its answer already. A refusal or a crash leaves the key unused. */
  async once<Answer>(
    request: KeyedRequest | undefined,
    work: (sql: Sql) => Promise<Answer>,
  ): Promise<Answer> {
    if (!request) return this.db.transaction(work);
    const earlier = await this.answerOf<Answer>(request);
    if (earlier !== undefined) return earlier;
    try {
      return await this.db.transaction(async (sql) => {
        const answer = await work(sql);
        if (await storeKey(sql, request, answer)) return answer;
        throw keyReused();
      });
    } catch (error) {
      const twins = error instanceof Refusal ? await this.answerOf<Answer>(request) : undefined;
      if (twins === undefined) throw error;
      return twins;
    }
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

  /** Holds back `answerOf` for these keys, which would call them unused just before `commit` uses them. */
  noteCommit(keyIds: readonly string[], commit: Promise<unknown>): void {
    for (const id of keyIds) {
      const all: Promise<unknown> = Promise.allSettled([commit, this.#underWay.get(id)]).then(
        () => this.#underWay.get(id) === all && this.#underWay.delete(id),
      );
      this.#underWay.set(id, all);
    }
  }
}

function keyReused(): Refusal {
  return new Refusal(
    'idempotency_key_reused',
    'You used this Idempotency-Key for another request in the last 24 hours.',
  );
}
