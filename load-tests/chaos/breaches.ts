import { GameVersions } from '../../dist/games/game-versions.js';
import { replayTournament } from '../../dist/tournaments/replay.js';
import { runSql } from '../../test/support/postgres.js';
import { mtcg } from '../../test/support/processes.js';
import type { Cluster } from './cluster.js';
import { eventBreaches } from './event-breaches.js';
import { ask, type Entry, type Journal } from './journal.js';

/** A dead server's tickets may still be played for this long. */
const AFTERLIFE_MS = 5_000;

/** Every broken promise, in words. */
export async function breachesOf(cluster: Cluster, journal: Journal): Promise<string[]> {
  const { url } = cluster.postgres;
  const isBattle = ({ kind }: Entry) => ['mtcg', 'war', 'challenge'].includes(kind);
  const payments = journal.entries.filter((entry) => !isBattle(entry));
  const audit = await mtcg(['audit', '--database-url', url]);
  const untried = Object.entries(journal.summary()).filter(([, { done }]) => done === 0);
  return [
    ...cluster.breaches,
    ...journal.breaches,
    ...(await unhealthyServers(cluster)),
    ...(audit.code === 0 ? [] : [`audit failed:\n${audit.stdout}${audit.stderr}`]),
    ...untried.map(([kind]) => `no ${kind} succeeded, so the run says nothing about it`),
    ...(await battleBreaches(url, journal.entries.filter(isBattle))),
    ...(await keyBreaches(url, journal.entries)),
    ...(await paymentBreaches(url, payments)),
    ...(await eventBreaches(url, journal)),
    ...(await tournamentBreaches(cluster, journal)),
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
     from battles b join players p on p.id in (b.first_id, b.second_id) order by b.played_at`,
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

/** Each has finished with those who entered, and with the table that its record replays to. */
async function tournamentBreaches({ servers }: Cluster, { tournaments }: Journal): Promise<string[]> {
  const breaches = tournaments.size === 0 ? ['no tournament was played'] : [];
  for (const [id, entrants] of tournaments) {
    const { told, text } = await ask(servers[0].process.url, {
      player: 'admin',
      method: 'GET',
      path: `/tournaments/${id}/record`,
    });
    const replay = told === 'done' ? replayTournament(JSON.parse(text), new GameVersions()) : undefined;
    const breach = replay
      ? (replay.mismatch ?? (replay.standings.length !== entrants.length && 'it has other players'))
      : text;
    if (breach) breaches.push(`tournament ${id}: ${breach}`);
  }
  return breaches;
}

async function paymentBreaches(url: string, payments: Entry[]): Promise<string[]> {
  // A player's first package is from before the load.
  const rows: { key: string }[] = await runSql(
    url,
    `select concat_ws(' ', l.kind, p.username, case l.kind
       when 'topup' then l.coins::text
       when 'package' then null
       else (select public_id from cards where id = l.cards_to_payer[1]) end) as key
     from ledger l join players p on p.id = coalesce(l.payer_id, l.payee_id)
     where l.kind <> 'signup' and l.id not in (select min(id) from ledger where kind = 'package' group by payer_id)`,
  );
  const tallies = new Map<string, { stored: number; done: number; refused: number; unknown: number }>();
  function tallyOf(key: string) {
    const tally = tallies.get(key) ?? { stored: 0, done: 0, refused: 0, unknown: 0 };
    tallies.set(key, tally);
    return tally;
  }
  for (const { key } of rows) tallyOf(key).stored++;
  for (const { key, told } of payments) tallyOf(key)[told]++;

  // A purchase has no key of its own until it is answered, so a lost one could hide behind an unknown one.
  const cards = new Set((await runSql(url, 'select public_id from cards')).map((row) => row.public_id));
  const lost = payments.filter(
    ({ kind, told, text = '' }) =>
      kind === 'package' && told === 'done' && !cards.has(JSON.parse(text)[0].Id),
  );
  return [
    ...[...tallies]
      .filter(([, { stored, done, unknown }]) => stored < done || stored > done + unknown)
      .map(([key, tally]) => `${key}: ${JSON.stringify(tally)}`),
    ...lost.map(({ key }) => `${key} was answered, and its cards are lost`),
  ];
}
