import { expect, vi } from 'vitest';
import { audit } from '../../src/db/admin/audit.js';
import { openDatabase } from '../../src/db/open.js';
import { logIn, playerWithDeck, register } from './client.js';
import { sqlOn } from './postgres.js';
import { spawnServer } from './processes.js';
import { startProxy } from './proxy.js';
import { ADMIN_PASSWORD, serve } from './servers.js';
import { newStore } from './stores.js';

/** What the server promises: an answer within this long of a request's wait, and an end as long after SIGTERM. */
export const PROMISED_MS = 10_000;

export const BLOCKED_SESSIONS = `pg_stat_activity where datname = current_database() and wait_event_type = 'Lock'`;
export const OPEN_TICKETS = 'tickets where not closed';

/** A store of one test's own, with whatever the test starts on it. All of it ends with the test. */
export async function rig({ onTestFinished }, backend = 'postgres') {
  const store = await newStore(backend);
  const sql = sqlOn(store.url);
  const count = async (rows) => Number((await sql(`select count(*) from ${rows}`))[0].count);

  return {
    store,
    sql,
    count,
    untilCount: (rows, expected) => eventually(async () => expect(await count(rows)).toBe(expected)),

    /** Call it before anyone registers. Gives the id of the nth player to come, as text that marks a statement on the wire. */
    async markPlayerIds() {
      await sql('alter table players alter id restart with 770000');
      return (index) => String(770_000 + index);
    },

    async proxy() {
      const proxy = await startProxy(store.url);
      onTestFinished(() => proxy.close());
      return proxy;
    },

    /** In this process. With `through`, it reaches PostgreSQL by that proxy. */
    async serve({ through = undefined, ...options } = {}) {
      const storage = through ? { databaseUrl: through.url } : store.storage;
      const server = await serve({ storage }, { workers: 1, ...options });
      onTestFinished(() => server.close());
      return server;
    },

    /** In a process of its own, which can be killed and frozen. */
    async spawn(flags = [], { through = undefined, ...options } = {}) {
      const storage = through ? ['--database-url', through.url] : store.flags;
      const server = await spawnServer([...storage, '--workers', '1', ...flags], options);
      onTestFinished(async () => void (await server.stop('SIGKILL')));
      return server;
    },

    async expectSound() {
      const db = await openDatabase(store.storage);
      const findings = await db.maintenance('read', audit).finally(() => db.backend.close());
      expect(findings.filter(({ breaches }) => breaches > 0)).toEqual([]);
    },
  };
}

/** The admin, then `count` players with decks. */
export async function enrol(url, count, { secure = false } = {}) {
  const admin = await (secure ? logIn(url, 'admin', ADMIN_PASSWORD) : register(url, 'admin'));
  const players = [];
  while (players.length < count) players.push(await playerWithDeck(admin));
  return [admin, ...players];
}

export function eventually(check) {
  return vi.waitFor(check, { timeout: 40_000, interval: 25 });
}

export function times(count, act) {
  return Promise.all(Array.from({ length: count }, (_, index) => act(index)));
}

export function battleIdOf({ headers }) {
  return headers.get('content-location')?.split('/').at(-1);
}

/** Has both players ask, and expects one battle for the two. Returns its id. */
export async function expectBattle(one, other, query = '') {
  const answers = await Promise.all([one, other].map((player) => player.post(`/battles${query}`)));
  for (const { status, text } of answers) expect(status, text).toBe(200);
  expect(battleIdOf(answers[0])).toBe(battleIdOf(answers[1]));
  return battleIdOf(answers[0]);
}

export async function inTime(answering, waitMs = 0) {
  const startedMs = performance.now();
  const answer = await answering;
  expect(performance.now() - startedMs).toBeLessThan(waitMs + PROMISED_MS);
  return answer;
}

export async function expectStats(player, games) {
  const { Games, Wins, Losses, Elo } = (await player.get('/stats')).body;
  expect({ Games, Elo }).toEqual({ Games: games, Elo: 100 + 3 * Wins - 5 * Losses });
}
