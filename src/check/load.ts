import { createHistogram } from 'node:perf_hooks';
import type { Passed } from './checklist.js';
import type { Asked } from './exchange.js';
import { NO_REMATCH } from './fights.js';
import type { Customer, Players } from './players.js';
import type { Probe } from './probe.js';
import { Undecided } from './verdicts.js';

const CLIENTS = 8;
/** Each request uses up a local port for a while, and some systems have only 16,000. */
const MAX_REQUESTS = 5000;

/** Reads for `seconds`, and then battles for as long. */
export async function checkLoad(probe: Probe, players: Players, seconds: number): Promise<void> {
  const { report, calls } = probe;
  let clients: Customer[] = [];
  report.section('Load');
  await probe.check(
    { title: `${CLIENTS} players get ready to send a request each at a time`, demand: 'setUp' },
    async () => {
      clients = await players.ofRisingStrength(CLIENTS);
    },
  );
  await probe.check({ title: 'reads of cards, deck, stats and scoreboard', demand: 'readLoad' }, () => {
    const paths = ['/cards', '/deck', '/stats', '/scoreboard'] as const;
    const reads = clients.map(({ name }, index) => calls.get(name, paths[index % paths.length] ?? '/cards'));
    return measure(probe, reads, seconds, 1);
  });
  await probe.check({ title: 'battles', demand: 'battleLoad' }, async () => {
    const battles = clients.map(({ name }) => calls.battle(name));
    await probe.allAccepted(battles);
    if (!(await players.canFightAgain(clients))) throw new Undecided(NO_REMATCH);
    return measure(probe, battles, seconds, 2);
  });
}

/** Sends `requests` in waves, so that at the end no player is left waiting for a rival. */
async function measure(
  probe: Probe,
  requests: Asked[],
  seconds: number,
  answersEach: number,
): Promise<Passed> {
  const latenciesUs = createHistogram();
  async function timed(request: Asked) {
    const sentMs = performance.now();
    const outcome = await probe.attempt(request);
    latenciesUs.record(Math.ceil((performance.now() - sentMs) * 1000));
    return outcome;
  }

  const startMs = performance.now();
  const elapsed = () => (performance.now() - startMs) / 1000;
  do await probe.allAccepted(requests, timed);
  while (elapsed() < seconds && latenciesUs.count < MAX_REQUESTS);

  const count = latenciesUs.count / answersEach;
  const at = (percentile: number) => `p${percentile} ${figure(latenciesUs.percentile(percentile) / 1000)} ms`;
  const rate = `${figure(count / elapsed())} a second`;
  return { figures: `${rate}, ${at(50)}, ${at(99)} (${count} in ${elapsed().toFixed(1)} s)` };
}

function figure(value: number): string {
  return value.toLocaleString('en-US', { maximumSignificantDigits: 3 });
}
