import { replayTournament } from '../../dist/contests/results/replay.js';
import { GameVersions } from '../../dist/games/game-versions.js';
import { runSql } from '../../test/support/postgres.js';
import type { Cluster } from './cluster.js';
import { eventBreaches } from './event-breaches.js';
import { ask, type Entry, type Journal } from './journal.js';

export async function cardBreaches(cluster: Cluster, journal: Journal): Promise<string[]> {
  const { url } = cluster.postgres;
  return [
    ...(await paymentBreaches(url, journal.payments)),
    ...(await eventBreaches(url, journal)),
    ...(await tournamentBreaches(cluster, journal)),
  ];
}

/** Each has finished with those who entered, and with the table that its record replays to. */
async function tournamentBreaches({ servers }: Cluster, { tournaments }: Journal): Promise<string[]> {
  const breaches = tournaments.size === 0 ? ['no tournament was played'] : [];
  for (const [id, { entrants }] of tournaments) {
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
