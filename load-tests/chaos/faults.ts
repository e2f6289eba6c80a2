import { setTimeout as sleep } from 'node:timers/promises';
import type { Cluster, Server } from './cluster.js';
import { diceFor } from './dice.js';

/** Past every timeout of a server's: its lease, an idle transaction and a query. */
const LONGEST_FAULT_MS = 6_000;
const SHORTEST_PAUSE_MS = 1_000;
const LONGEST_PAUSE_MS = 2_400;

type Fault = (cluster: Cluster, server: Server, durationMs: number) => Promise<void>;

const SERVER_FAULTS: Record<string, Fault> = {
  'kill a server': (cluster, server) => cluster.restart(server, 'SIGKILL'),
  'stop a server': (cluster, server) => cluster.restart(server, 'SIGTERM'),
  'freeze a server': (cluster, server, durationMs) =>
    cluster.interrupt(server, async () => {
      server.process.child.kill('SIGSTOP');
      await sleep(durationMs);
      server.process.child.kill('SIGCONT');
    }),
  'cut its connections': async (_cluster, { proxy }) => proxy.cutAll(),
  'hang its connections': async (_cluster, { proxy }, durationMs) => {
    proxy.hang();
    await sleep(durationMs);
    proxy.up();
  },
};

const POSTGRES_FAULTS: Record<string, Fault> = {
  'restart PostgreSQL': ({ postgres }) => postgres.stop('fast').then(postgres.start),
  'crash PostgreSQL': ({ postgres }) => postgres.stop('immediate').then(postgres.start),
};

/** Faults overlap, but one victim has one at a time. Resolves with their counts, once all is running again. */
export async function injectFaults(cluster: Cluster, seed: number, count: number, maxSeconds: number) {
  const dice = diceFor(seed, 'faults');
  const faults = { ...SERVER_FAULTS, ...POSTGRES_FAULTS };
  const injected = Object.fromEntries(Object.keys(faults).map((name) => [name, { faults: 0 }]));
  const recoveries = new Map<object, Promise<unknown>>();
  const endMs = Date.now() + maxSeconds * 1000;
  // Drawn like cards, so that a short run has every kind too.
  const deck: string[] = [];

  for (let done = 0; done < count && Date.now() < endMs; done++) {
    if (deck.length === 0) deck.push(...Object.keys(faults));
    const [name] = deck.splice(dice.below(deck.length), 1);
    const server = dice.pick(cluster.servers);
    const victim = name in POSTGRES_FAULTS ? cluster.postgres : server;
    await recoveries.get(victim);
    await sleep(SHORTEST_PAUSE_MS + dice.below(LONGEST_PAUSE_MS - SHORTEST_PAUSE_MS));
    const recovery = faults[name](cluster, server, dice.below(LONGEST_FAULT_MS));
    recoveries.set(
      victim,
      recovery.catch((error) => cluster.breaches.push(`no recovery from "${name}": ${error.message}`)),
    );
    injected[name].faults++;
  }
  await Promise.all(recoveries.values());
  return injected;
}
