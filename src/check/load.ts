import { createHistogram } from 'node:perf_hooks';
import type { Asked } from './exchange.js';
import type { Customer, Players } from './players.js';
import { isAccepted, type Probe, quoteOf, repliesOf } from './probe.js';
import { NO_REMATCH } from './races.js';
import { Unfulfilled } from './report.js';

const CLIENTS = 8;
/** Each request uses up a local port for a while, and some systems have only 16,000. */
const MAX_REQUESTS = 5000;

/** Reads for `seconds`, and then battles for as long. */
export async function checkLoad(probe: Probe, players: Players, seconds: number): Promise<void> {
  const { report, calls } = probe;
  let clients: Customer[] = [];
  report.section(`Load: ${CLIENTS} requests at a time, each on a new connection`);
  await report.check(`${CLIENTS} players get ready`, async () => {
    clients = await players.withDecks(CLIENTS);
  });
  if (clients.length === 0) return;

  await report.check('reads of cards, deck, stats and scoreboard', () => {
    const paths = ['/cards', '/deck', '/stats', probe.edition.scoreboard];
    const reads = clients.map(({ name }, index) => calls.get(name, paths[index % paths.length] ?? ''));
    return measure(probe, reads, seconds, 1);
  });
  await report.check('battles', async () => {
    const battles = clients.map(({ name }) => calls.battle(name));
    await probe.allAccepted(battles);
    return (await players.canFightAgain(clients)) ? measure(probe, battles, seconds, 2) : NO_REMATCH;
  });
}

/** Sends `requests` in waves, so that at the end no player is left waiting for a rival. */
async function measure(
  probe: Probe,
  requests: Asked[],
  seconds: number,
  answersEach: number,
): Promise<string> {
  const latenciesUs = createHistogram();
  async function timed(request: Asked) {
    const sentMs = performance.now();
    const outcome = await probe.attempt(request);
    latenciesUs.record(Math.ceil((performance.now() - sentMs) * 1000));
    return outcome;
  }

  const startMs = performance.now();
  const elapsed = () => (performance.now() - startMs) / 1000;
  do {
    const refusal = repliesOf(requests, await Promise.all(requests.map(timed))).find(
      (reply) => !isAccepted(reply),
    );
    if (refusal) throw new Unfulfilled('success (2xx) for each', quoteOf(refusal), [requests]);
  } while (elapsed() < seconds && latenciesUs.count < MAX_REQUESTS);

  const count = latenciesUs.count / answersEach;
  const at = (percentile: number) => `p${percentile} ${figure(latenciesUs.percentile(percentile) / 1000)} ms`;
  return `${figure(count / elapsed())} a second, ${at(50)}, ${at(99)} (${count} in ${elapsed().toFixed(1)} s)`;
}

function figure(value: number): string {
  return value.toLocaleString('en-US', { maximumSignificantDigits: 3 });
}
