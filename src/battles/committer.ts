import type { Sql } from '../db/backends/backend.js';
import { TOO_SLOW } from '../db/backends/faults.js';
import type { Database } from '../db/database.js';
import { type Battle, findBattles } from '../db/queries/battles.js';
import { isKeyClash } from '../db/queries/keys.js';
import { type StandingChange, storeBattles } from '../db/queries/results.js';
import { type CheckedSeat, checkSeats, type Unmet } from '../db/queries/rights.js';
import type { Pair } from '../games/game.js';
import type { Standing } from '../games/ratings.js';
import { mapPair } from '../games/sides.js';
import { awakeMs, byDeadline } from '../lib/awake-clock.js';
import { batched } from '../lib/batch.js';
import { LAST_TRY_MS } from '../lib/deadlines.js';
import { DatabaseUnavailable, OutcomeUnknown, Unavailable } from '../lib/errors.js';
import type { Metrics } from '../lib/monitor.js';
import { withinAllowance } from './allowance.js';
import { countOfGames, finishInOrder, type Result, standingIdOf } from './finish.js';
import { withEntries } from './history.js';
import { keyIdsOf, type Participant } from './participant.js';

const MAX_BATCH = 512;
const FIRST_PAUSE_MS = 2;
const LONGEST_PAUSE_MS = 200;

/** A battle that does not count and never will, with the condition that each side failed. */
export interface Void {
  unmet: Pair<Unmet | null>;
}

interface Pending {
  result: Result;
  dueMs: number;
  /** Whether it is in a batch whose answer has not come yet. */
  isOut: boolean;
  /** Why an earlier try did not settle it. */
  failure: Unavailable | undefined;
}

/** By battle id. A battle that has no verdict must be tried again. */
type Verdicts = Map<string, Battle | Void>;

/** Commits battles in batches, each exactly once, through lost connections and rival servers. */
export class Committer {
  readonly #send: (pending: Pending) => Promise<Battle | Void | undefined>;
  /** What the last batch wrote. It is newer than a participant's own standing if the player has several requests open. */
  #lastWritten = new Map<string, StandingChange>();

  constructor(
    private readonly db: Database,
    metrics: Metrics | undefined,
    private readonly ratedPerPair?: number,
  ) {
    this.#send = batched((batch: Pending[]) => this.#commitBatch(batch), {
      kind: 'commits',
      maxSize: MAX_BATCH,
      ownerOf: ({ result }) => result.participants[0].player,
      metrics,
    });
  }

  /** Settles by `dueMs`, whatever becomes of the batches that it is sent in. */
  commit(result: Result, dueMs: number): Promise<Battle | Void> {
    const pending: Pending = { result, dueMs, isOut: false, failure: undefined };
    return byDeadline(this.#keepTrying(pending), dueMs, () => lateError(pending));
  }

  #latestStanding(participant: Participant): Standing {
    const written = this.#lastWritten.get(standingIdOf(participant))?.after;
    return written && countOfGames(written) > countOfGames(participant.standing)
      ? written
      : participant.standing;
  }

  async #keepTrying(pending: Pending): Promise<Battle | Void> {
    for (let pauseMs = FIRST_PAUSE_MS; hasTimeToTry(pending); pauseMs *= 2) {
      try {
        const verdict = await this.#send(pending);
        if (verdict) return verdict;
        pending.failure ??= new DatabaseUnavailable('a row that the battle needs stays locked');
      } catch (error) {
        if (!(error instanceof Unavailable)) throw error;
        // Once one try may have landed, a later one that surely did not cannot rule it out.
        if (!mayHaveLanded(pending)) pending.failure = error;
      }
      pending.isOut = false;
      await new Promise((resume) => setTimeout(resume, Math.min(pauseMs, LONGEST_PAUSE_MS)));
    }
    throw lateError(pending);
  }

  async #commitBatch(batch: Pending[]): Promise<(Battle | Void | undefined)[]> {
    const keys = new Set<string>();
    // The players of an overdue battle have been told that it does not count.
    for (const pending of batch) pending.isOut = awakeMs() < pending.dueMs && takesKeys(pending, keys);
    const sent = batch.filter(({ isOut }) => isOut);
    if (sent.length === 0) return [];
    // A pair's allowance can only be read under the locks.
    const mayGuess = this.ratedPerPair === undefined && sent.every(({ failure }) => !failure);
    try {
      const verdicts =
        (mayGuess && (await this.db.commitStatement((sql) => this.#guess(sql, sent)))) ||
        (await this.db.transaction((sql) => this.#lockAndStore(sql, sent)));
      return batch.map(({ result }) => verdicts.get(result.id));
    } catch (error) {
      if (isKeyClash(error)) return [];
      throw error;
    }
  }

  /** The usual way, in one round trip: rate from the standings that we know, and let the database check. */
  #guess(sql: Sql, sent: Pending[]): Promise<Verdicts | undefined> {
    const results = sent.map(({ result }) => result);
    return this.#store(sql, results, false, (participant) => this.#latestStanding(participant));
  }

  /** The sure way: lock and read first, and store the battles that nothing stands in the way of. */
  async #lockAndStore(sql: Sql, sent: Pending[]): Promise<Verdicts> {
    const seats = await checkSeats(sql, sent.flatMap(seatsOf), { lock: true });
    // Read under the locks, so that an earlier try has either landed or never will.
    const unsure = sent.filter(mayHaveLanded).map(({ result }) => result.id);
    const landed = unsure.length > 0 ? await findBattles(sql, unsure) : [];
    const verdicts: Verdicts = new Map();
    const standings = new Map<string, Standing>();
    const ready: Result[] = [];
    for (const [index, { result }] of sent.entries()) {
      const stored = landed.find(({ id }) => id === result.id);
      if (stored) {
        const entries = mapPair(result.participants, ({ entry }) => entry.value);
        verdicts.set(result.id, withEntries(stored, entries));
        continue;
      }
      const [one, other] = seats.slice(2 * index, 2 * index + 2) as [CheckedSeat, CheckedSeat];
      const unmet = mapPair([one, other], ({ obstacle }) => (obstacle === 'locked' ? null : obstacle));
      if (unmet.some(Boolean)) verdicts.set(result.id, { unmet });
      if (one.obstacle || other.obstacle) continue;
      standings
        .set(standingIdOf(result.participants[0]), one)
        .set(standingIdOf(result.participants[1]), other);
      ready.push(result);
    }
    if (ready.length === 0) return verdicts;
    const stored = await this.#store(
      sql,
      this.ratedPerPair === undefined ? ready : await withinAllowance(sql, ready, this.ratedPerPair),
      true,
      (participant) => standings.get(standingIdOf(participant)) as Standing,
    );
    if (!stored) throw new Error('A row changed while it was locked.');
    return new Map([...verdicts, ...stored]);
  }

  async #store(
    sql: Sql,
    results: Result[],
    areSeatsLocked: boolean,
    storedStanding: (participant: Participant) => Standing,
  ): Promise<Verdicts | undefined> {
    const { battles, changes } = finishInOrder(results, storedStanding);
    const { serverId } = this.db;
    if (!(await storeBattles(sql, battles, [...changes.values()], { areSeatsLocked, serverId })))
      return undefined;
    this.#lastWritten = changes;
    return new Map(battles.map(({ battle }) => [battle.id, battle]));
  }
}

/** Of two battles with the same Idempotency-Key, only the first is sent. The other then finds the key used. */
function takesKeys({ result }: Pending, taken: Set<string>): boolean {
  const ids = keyIdsOf(result.participants);
  if (ids.some((id) => taken.has(id))) return false;
  for (const id of ids) taken.add(id);
  return true;
}

function mayHaveLanded({ failure }: Pending): boolean {
  return failure instanceof OutcomeUnknown;
}

function hasTimeToTry(pending: Pending): boolean {
  const wasRefused = pending.failure !== undefined && !mayHaveLanded(pending);
  return awakeMs() + (wasRefused ? LAST_TRY_MS : 0) < pending.dueMs;
}

function seatsOf(pending: Pending) {
  const { participants, conditions } = pending.result;
  // A lease can come back. A try that is still on its way would then land, after we had called it void.
  const needsLease = !mayHaveLanded(pending);
  return mapPair(participants, ({ player, game }, side) => ({
    player,
    game,
    ...conditions[side],
    needsLease,
  }));
}

function lateError({ isOut, failure }: Pending): Unavailable {
  return isOut ? new OutcomeUnknown(TOO_SLOW) : (failure ?? new DatabaseUnavailable(TOO_SLOW));
}
