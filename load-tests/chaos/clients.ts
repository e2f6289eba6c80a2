import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Cluster } from './cluster.js';
import type { Dice } from './dice.js';
import { type Answer, ask, type Call, type Journal } from './journal.js';

export const WAIT_MS = 1_000;
export const LONGEST_PAUSE_MS = 60;
/** Longer than any run of faults, on a busy machine too. */
const PERSISTENCE_MS = 180_000;

export type Clients = ReturnType<typeof clientsOf>;

/** The ways in which a workload calls the servers. */
export function clientsOf(cluster: Cluster, journal: Journal) {
  /** For before and after the faults. Gives the answer's JSON. */
  async function must(player: string, method: string, path: string, body?: unknown) {
    const { told, text } = await ask(cluster.servers[0].process.url, { player, method, path, body });
    if (told !== 'done') throw new Error(`${method} ${path} failed without any fault: ${text}`);
    return JSON.parse(text);
  }

  async function register(names: string[]): Promise<string[]> {
    for (const name of names) await must(name, 'POST', '/users', { Username: name, Password: randomUUID() });
    return names;
  }

  function send(dice: Dice, call: Call) {
    // A balancer needs a moment to notice a dead server, so some calls go there too.
    const running = cluster.servers.filter(({ isRunning }) => isRunning);
    return journal.send(
      dice.pick(running.length > 0 && dice.below(20) > 0 ? running : cluster.servers),
      call,
    );
  }

  /** Repeats a call on any server, until it is answered with something other than 503. */
  async function persist(dice: Dice, call: Call): Promise<Answer & { wasUnknown: boolean }> {
    let wasUnknown = false;
    for (let tries = 1, endMs = Date.now() + PERSISTENCE_MS; Date.now() < endMs; tries++) {
      const answer = await send(dice, call);
      if (answer.told !== 'unknown' && answer.status !== 503) return { ...answer, wasUnknown };
      wasUnknown ||= answer.told === 'unknown';
      journal.retries++;
      await sleep(2 * dice.below(LONGEST_PAUSE_MS) + tries);
    }
    throw new Error(`${call.method} ${call.path} failed for ${PERSISTENCE_MS / 1000} s.`);
  }

  /** Follows the manual: a refusal after a lost answer is final only once that earlier try is withdrawn. */
  async function keyedBattle(dice: Dice, call: Call): Promise<Answer> {
    let answer = await persist(dice, call);
    while (answer.told === 'refused' && answer.wasUnknown) {
      await persist(dice, { player: call.player, method: 'DELETE', path: '/battles' });
      answer = await persist(dice, { ...call, path: call.path.replace(/wait=\d+/, 'wait=0') });
    }
    return answer;
  }

  return { must, register, send, persist, keyedBattle };
}
