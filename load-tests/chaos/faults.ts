import { setTimeout as sleep } from 'node:timers/promises';
import type { Cluster, Server } from './cluster.js';
import { diceFor } from './dice.js';

/** Past every timeout of a server's: its lease, an idle transaction and a query. */
const LONGEST_FAULT_MS = 6_000;
const SHORTEST_PAUSE_MS = 1_000;
const LONGEST_PAUSE_MS = 2_400;
/** Well over the 3 s from which the players' time is given back. */
const SHORTEST_OUTAGE_MS = 4_000;
/** Marks that statement on the wire. */
const STORING_MOVES = '"expected":';

type Fault = (cluster: Cluster, server: Server, durationMs: number) => Promise<void>;

const SERVER_FAULTS: Record<string, Fault> = {
  'kill a server': (cluster, server) => cluster.restart([server], 'SIGKILL'),
  'stop a server': (cluster, server) => cluster.restart([server], 'SIGTERM'),
  'freeze a server': (cluster, server, durationMs) => cluster.freeze([server], () => sleep(durationMs)),
  'cut its connections': async (_cluster, { proxy }) => proxy.cutAll(),
  'hang its connections': async (_cluster, { proxy }, durationMs) => {
    proxy.hang();
    await sleep(durationMs);
    proxy.up();
  },
  "lose the answer to a move's commit": async (_cluster, { proxy }) => {
    // Whatever else is broken now may keep every move away from this server for a while.
    await Promise.race([
      proxy.holdAt(STORING_MOVES).then((held) => held.loseAnswer()),
      sleep(LONGEST_FAULT_MS),
    ]);
  },
};

const POSTGRES_FAULTS: Record<string, Fault> = {
  'restart PostgreSQL': ({ postgres }) => postgres.stop('fast').then(postgres.start),
  'crash PostgreSQL': ({ postgres }) => postgres.stop('immediate').then(postgres.start),
};

const outage = (cluster: Cluster, durationMs: number) => () =>
  cluster.outage(SHORTEST_OUTAGE_MS + durationMs / 2);

const OUTAGES: Record<string, Fault> = {
  'kill every server': (cluster, _server, durationMs) =>
    cluster.restart(cluster.servers, 'SIGKILL', outage(cluster, durationMs)),
  'freeze every server': (cluster, _server, durationMs) =>
    cluster.freeze(cluster.servers, outage(cluster, durationMs)),
  'keep PostgreSQL down': (cluster, _server, durationMs) =>
    cluster.postgres.stop('immediate').then(outage(cluster, durationMs)).then(cluster.postgres.start),
};

/** Faults overlap, but one victim has one at a time. Resolves with their counts, once all is running again. */
export async function injectFaults(cluster: Cluster, seed: number, count: number, maxSeconds: number) {
  const dice = diceFor(seed, 'faults');
  const faults = { ...SERVER_FAULTS, ...POSTGRES_FAULTS, ...OUTAGES };
  const injected = Object.fromEntries(Object.keys(faults).map((name) => [name, { faults: 0 }]));
  const recoveries = new Map<object, Promise<unknown>>();
  const endMs = Date.now() + maxSeconds * 1000;
  // Drawn like cards, so that a short run has every kind too.
  const deck: string[] = [];

  for (let done = 0; done < count && Date.now() < endMs; done++) {
    if (deck.length === 0) deck.push(...Object.keys(faults));
    const [name] = deck.splice(dice.below(deck.length), 1);
    const server = dice.pick(cluster.servers);
    const victims =
      name in OUTAGES
        ? [cluster.postgres, ...cluster.servers]
        : [name in POSTGRES_FAULTS ? cluster.postgres : server];
    await Promise.all(victims.map((victim) => recoveries.get(victim)));
    await sleep(SHORTEST_PAUSE_MS + dice.below(LONGEST_PAUSE_MS - SHORTEST_PAUSE_MS));
    const recovery = faults[name](cluster, server, dice.below(LONGEST_FAULT_MS)).catch((error) =>
      cluster.breaches.push(`no recovery from "${name}": ${error.message}`),
    );
    for (const victim of victims) recoveries.set(victim, recovery);
    injected[name].faults++;
  }
  await Promise.all(recoveries.values());
  return injected;
}
