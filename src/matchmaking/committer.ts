import { setTimeout as sleep } from 'node:timers/promises';
import type { Sql } from '../db/backends/backend.js';
import { type Battle, findBattles } from '../db/battles.js';
import type { Database } from '../db/database.js';
import { type StandingChange, storeBattles } from '../db/results.js';
import { lockStandings } from '../db/standings.js';
import { closeTickets, lockOpenTickets, notifyServers } from '../db/tickets.js';
import type { Pair } from '../games/game.js';
import type { Standing } from '../games/ratings.js';
import { awakeMs, byDeadline } from '../lib/awake-clock.js';
import { batched } from '../lib/batch.js';
import { DatabaseUnavailable, OutcomeUnknown, Unavailable } from '../lib/errors.js';
import type { Metrics } from '../lib/monitor.js';
import { fold, gamesOf, keyOf, type Result } from './fold.js';
import type { Contender } from './ticket.js';

const MAX_BATCH = 512;
const RETRY_PAUSE_MS = 200;

export interface Commit {
  result: Result;
  /** Rows of `tickets` that must still be open, and are closed with the battle. */
  ticketIds: Pair<string> | undefined;
  dueMs: number;
}

interface Pending extends Commit {
  /** In a group whose answer has not come yet. */
  isOut: boolean;
  failure: Unavailable | undefined;
}

/** The battle as stored, or nothing if it is void: a ticket was closed first, or a player is gone. */
type Committed = Battle | undefined;

interface Written {
  battles: Committed[];
  changes: Map<string, StandingChange>;
}

/** Commits battles in groups, each exactly once, through lost connections and rival servers. */
export class Committer {
  readonly #send: (pending: Pending) => Promise<Committed>;
  readonly #db: Database;
  /** What the last group wrote: newer than a ticket's own standing when its player has several open. */
  #lastWritten = new Map<string, StandingChange>();

  constructor(db: Database, metrics: Metrics | undefined) {
    this.#db = db;
    this.#send = batched((group) => this.#commitGroup(group), {
      kind: 'commits',
      maxSize: MAX_BATCH,
      metrics,
    });
  }

  /** Settles by the commit's own deadline, whatever becomes of the groups that it is sent in. */
  commit({ result, ticketIds, dueMs }: Commit): Promise<Committed> {
    const pending: Pending = { result, ticketIds, dueMs, isOut: false, failure: undefined };
    return byDeadline(this.#keepTrying(pending), dueMs, () => lateError(pending));
  }

  async #keepTrying(pending: Pending): Promise<Committed> {
    while (awakeMs() < pending.dueMs) {
      try {
        const battle = await this.#send(pending);
        if (pending.isOut) return battle;
      } catch (error) {
        if (!(error instanceof Unavailable)) throw error;
        pending.isOut = false;
        // Once one try may have landed, a later one that surely did not cannot rule it out.
        if (!(pending.failure instanceof OutcomeUnknown)) pending.failure = error;
        await sleep(RETRY_PAUSE_MS);
      }
    }
    throw lateError(pending);
  }

  async #commitGroup(group: Pending[]): Promise<Committed[]> {
    // The players of an overdue battle have been told that it does not count.
    for (const pending of group) pending.isOut = awakeMs() < pending.dueMs;
    const commits = group.filter(({ isOut }) => isOut);
    if (commits.length === 0) return [];
    const mayGuess = commits.every(({ ticketIds, failure }) => !ticketIds && !failure);
    const { battles, changes } =
      (mayGuess && (await this.#db.commitStatement((sql) => this.#guess(sql, commits)))) ||
      (await this.#db.transaction((sql) => lockAndStore(sql, commits)));
    this.#lastWritten = changes;
    let next = 0;
    return group.map(({ isOut }) => (isOut ? battles[next++] : undefined));
  }

  /** The usual way, in one round trip: rate from the standings we know, and let the database check them. */
  #guess(sql: Sql, commits: Commit[]): Promise<Written | undefined> {
    return store(sql, commits, (contender) => {
      const written = this.#lastWritten.get(keyOf(contender))?.after;
      return written && gamesOf(written) > gamesOf(contender.standing) ? written : contender.standing;
    });
  }
}

function lateError({ isOut, failure }: Pending): Unavailable {
  const reason = 'it did not answer in time';
  return isOut ? new OutcomeUnknown(reason) : (failure ?? new DatabaseUnavailable(reason));
}

async function lockAndStore(sql: Sql, commits: Commit[]): Promise<Written> {
  const results = commits.map(({ result }) => result);
  const ticketIds = commits.flatMap((commit) => commit.ticketIds ?? []);
  const open = ticketIds.length > 0 ? await lockOpenTickets(sql, ticketIds) : new Set<string>();
  const locked = await lockStandings(
    sql,
    results.flatMap(({ contenders }) => contenders),
  );
  const standings = new Map(locked.map((row) => [keyOf(row), row.standing]));
  // Read under the locks, so that an earlier try has either landed or never will.
  const earlier = await findBattles(
    sql,
    results.map(({ id }) => id),
  );
  const fresh = commits.filter(
    ({ result, ticketIds }, index) =>
      !earlier[index] &&
      result.contenders.every((contender) => standings.has(keyOf(contender))) &&
      (ticketIds?.every((id) => open.has(id)) ?? true),
  );
  if (fresh.length === 0) return { battles: earlier, changes: new Map() };

  const written = await store(sql, fresh, (contender) => standings.get(keyOf(contender)) as Standing);
  if (!written) throw new Error('A standing changed while it was locked.');
  await closeWithBattles(sql, fresh);
  const stored = new Map(written.battles.map((battle) => [battle?.id, battle]));
  return { ...written, battles: results.map(({ id }, index) => earlier[index] ?? stored.get(id)) };
}

async function store(
  sql: Sql,
  commits: Commit[],
  storedStanding: (contender: Contender) => Standing,
): Promise<Written | undefined> {
  const { battles, changes } = fold(
    commits.map(({ result }) => result),
    storedStanding,
  );
  const wasCurrent = await storeBattles(sql, battles, [...changes.values()]);
  return wasCurrent ? { battles: battles.map(({ battle }) => battle), changes } : undefined;
}

async function closeWithBattles(sql: Sql, commits: Commit[]): Promise<void> {
  const ticketIds = commits.flatMap(({ ticketIds }) => ticketIds ?? []);
  if (ticketIds.length === 0) return;
  const battleIds = commits.flatMap(({ ticketIds, result }) => (ticketIds ? [result.id, result.id] : []));
  await closeTickets(sql, ticketIds, battleIds);
  await notifyServers(sql);
}
