import { randomInt } from 'node:crypto';
import { Command, InvalidArgumentError, Option } from 'commander';
import { breachesOf } from './breaches.js';
import { cardPlayers } from './card-players.js';
import { clientsOf } from './clients.js';
import { Cluster } from './cluster.js';
import { contestants } from './contestants.js';
import { injectFaults } from './faults.js';
import { Journal } from './journal.js';
import { movers } from './movers.js';
import { startActors, type Workload } from './workload.js';

const WORKLOADS = { cards: cardPlayers, moves: movers, contests: contestants };
const NAMES = Object.keys(WORKLOADS);

function wholeNumber(text: string): number {
  if (!/^\d{1,9}$/.test(text)) throw new InvalidArgumentError('It must be a whole number.');
  return Number(text);
}

const {
  seed,
  faults,
  maxSeconds,
  asyncCommit,
  workloads: names,
} = new Command('chaos')
  .description(
    'Break three servers and their PostgreSQL under load, then compare the answers with the store.',
  )
  .option('--seed <number>', 'repeats the faults, though not their exact timing', wholeNumber, randomInt(1e9))
  .option('--faults <count>', 'how many faults to inject', wholeNumber, 120)
  .option('--max-seconds <seconds>', 'inject no more faults after this long', wholeNumber, 300)
  .addOption(new Option('--workloads <names...>', 'what the clients do').choices(NAMES).default(NAMES, 'all'))
  .option('--async-commit', 'let PostgreSQL answer before it writes, to see this check fail')
  .parse()
  .opts();

console.log(`Seed ${seed}: up to ${faults} faults in up to ${maxSeconds} s`);
const cluster = await Cluster.start(
  asyncCommit ? { synchronous_commit: 'off', wal_writer_delay: '10s' } : {},
);
for (const signal of ['SIGINT', 'SIGTERM']) {
  process.once(signal, () => cluster.remove().then(() => process.exit(1)));
}
try {
  const startedMs = Date.now();
  const journal = new Journal();
  const clients = clientsOf(cluster, journal);
  await clients.register(['admin']);
  const workloads = new Map<string, Workload>();
  for (const name of names) workloads.set(name, await WORKLOADS[name]({ cluster, journal, clients, seed }));
  const stopActors = startActors(workloads, journal, seed);
  const injected = await injectFaults(cluster, seed, faults, maxSeconds).finally(stopActors);

  const verdicts = await Promise.all([...workloads.values()].map((workload) => workload.verdict()));
  const kinds = [...workloads.values()].flatMap(({ kinds }) => kinds);
  const breaches = [
    ...(await breachesOf(cluster, journal, kinds)),
    ...verdicts.flatMap(({ breaches }) => breaches),
  ];

  console.table(injected);
  if (kinds.length > 0) console.table(journal.summary(kinds));
  for (const line of verdicts.flatMap(({ summary }) => summary)) console.log(line);
  console.log(`Clients retried ${journal.retries} times.`);
  console.log(`The longest overrun of a request's wait was ${journal.longestOverrunMs} ms.`);
  for (const breach of breaches.slice(0, 20)) console.log(`BREACH  ${breach}`);
  const total = Object.values(injected).reduce((sum, { faults }) => sum + faults, 0);
  const seconds = Math.round((Date.now() - startedMs) / 1000);
  console.log(`Seed ${seed}: ${total} faults in ${seconds} s, ${breaches.length} breaches`);
  process.exitCode = breaches.length === 0 ? 0 : 1;
} finally {
  await cluster.remove();
}
