import { type Clients, WAIT_MS } from './clients.js';
import type { Dice } from './dice.js';

/** A tournament that still runs after this many is stuck. */
const MOST_WAITS = 200;

/** Starts a tournament, and follows it to its end. Faults can use up its tries, so it gives how often it had to start again. */
export async function runTournament({ persist }: Clients, dice: Dice, path: string): Promise<number> {
  const watch = { player: 'admin', method: 'GET', path: `${path}?wait=${WAIT_MS / 1000}`, waitMs: WAIT_MS };
  for (let failures = 0; ; failures++) {
    await persist(dice, { player: 'admin', method: 'POST', path: `${path}/start` });
    let [text, waits] = ['', 0];
    do text = (await persist(dice, watch)).text ?? '';
    while (JSON.parse(text).Status === 'running' && ++waits < MOST_WAITS);
    if (!text.includes('tries made no progress')) return failures;
  }
}
