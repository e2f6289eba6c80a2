import { setTimeout as sleep } from 'node:timers/promises';
import { type Clients, LONGEST_PAUSE_MS } from './clients.js';
import type { Cluster } from './cluster.js';
import { type Dice, diceFor } from './dice.js';
import type { Journal } from './journal.js';

/** What a workload is made from, before the first fault. It registers players of its own. */
export interface Stage {
  cluster: Cluster;
  journal: Journal;
  clients: Clients;
  seed: number;
}

/** Some clients, and the promises that were made to them. */
export interface Workload {
  /** Those of its entries in the journal. A run in which one never succeeds fails. */
  kinds: string[];
  /** Each is called again and again, side by side with the others, for as long as the faults go on. */
  actors: ((dice: Dice) => Promise<unknown>)[];
  /** Asked once the faults are over, and every actor has finished. */
  verdict(): Promise<{ breaches: string[]; summary: string[] }>;
}

/** Returns a function that lets them all finish. An actor that throws is a breach, and acts no more. */
export function startActors(workloads: Map<string, Workload>, journal: Journal, seed: number) {
  let isStopping = false;

  async function repeat(act: Workload['actors'][number], name: string) {
    const dice = diceFor(seed, name);
    try {
      while (!isStopping) {
        await act(dice);
        await sleep(dice.below(LONGEST_PAUSE_MS));
      }
    } catch (error) {
      journal.breaches.push(`${name} gave up: ${(error as Error).message}`);
    }
  }

  const acting = [...workloads].flatMap(([name, { actors }]) =>
    actors.map((act, index) => repeat(act, `actor ${index} of ${name}`)),
  );
  return async () => {
    isStopping = true;
    await Promise.all(acting);
  };
}
