import { runSql } from '../../test/support/postgres.js';
import { mtcg } from '../../test/support/processes.js';
import type { Cluster } from './cluster.js';
import { ask, type Entry, type Journal } from './journal.js';

/** A dead server's tickets may still be played for this long. */
const AFTERLIFE_MS = 5_000;

/** The broken promises that are no single workload's, in words. */
export async function breachesOf(cluster: Cluster, journal: Journal, kinds: string[]): Promise<string[]> {
  const { url } = cluster.postgres;
  const audit = await mtcg(['audit', '--database-url', url]);
  const untried = Object.entries(journal.summary(kinds)).filter(([, { done }]) => done === 0);
  return [
    ...cluster.breaches,
    ...journal.breaches,
    ...(await unhealthyServers(cluster)),
    ...(audit.code === 0 ? [] : [`audit failed:\n${audit.stdout}${audit.stderr}`]),
    ...untried.map(([kind]) => `no ${kind} succeeded, so the run says nothing about it`),
    ...(await battleBreaches(url, journal.battles)),
    ...(await keyBreaches(url, journal.battles)),
  ];
}

async function unhealthyServers({ servers }: Cluster): Promise<string[]> {
  const call = { player: 'admin', method: 'GET', path: '/health' };
  const answers = await Promise.all(servers.map(({ process }) => ask(process.url, call).catch(() => {})));
  return answers.filter((answer) => answer?.status !== 200).map(() => 'a server did not recover');
}

/** Each seat of each stored battle needs a request of its own: one that got that battle, or no clear answer. */
async function battleBreaches(url: string, requests: Entry[]): Promise<string[]> {
  const seats: { id: string; key: string; played_at: Date }[] = await runSql(
    url,
    `select b.id, p.username || ' ' || b.game as key, b.played_at
     from battles b join players p on p.id in (b.first_id, b.second_id)
     where b.tournament_id is null and bot_terms is null order by b.played_at`,
  );
  const unanswered = new Map(seats.map((seat) => [`${seat.key} ${seat.id}`, seat]));
  const breaches = requests
    .filter(({ told, key, battleId }) => told === 'done' && !unanswered.delete(`${key} ${battleId}`))
    .map(
      ({ key, battleId }) => `battle ${battleId} was answered to ${key}, and is lost or was answered twice`,
    );

  const unknown = requests.filter(({ told }) => told === 'unknown');
  for (const { id, key, played_at } of unanswered.values()) {
    const atMs = played_at.getTime();
    const index = unknown.findIndex(
      (request) =>
        request.key === key && request.sentAtMs <= atMs && atMs <= request.endedAtMs + AFTERLIFE_MS,
    );
    if (index >= 0) unknown.splice(index, 1);
    else breaches.push(`battle ${id} is stored, though ${key} was refused or got another`);
  }
  return breaches;
}

/** Each key has the one battle that its client was told of, or none if the client was refused. */
async function keyBreaches(url: string, entries: Entry[]): Promise<string[]> {
  const rows = await runSql(
    url,
    `select key, answer from idempotency_keys where json_typeof(answer) = 'string'`,
  );
  const battles = new Map(rows.map(({ key, answer }) => [key, answer]));
  return entries
    .filter(({ idempotencyKey, battleId }) => idempotencyKey && battles.get(idempotencyKey) !== battleId)
    .map(
      ({ idempotencyKey: key, battleId }) =>
        `key ${key} has battle ${battles.get(key)}, and its client was told ${battleId}`,
    );
}
