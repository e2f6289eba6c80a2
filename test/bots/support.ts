import { readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { packageFile } from '../../src/lib/package-file.js';
import { LANGUAGES } from '../../src/sandbox/languages.js';
import { ok, register } from '../support/client.js';
import { move } from '../support/moves.js';
import { openWith } from '../support/tournaments.js';

export const RANDOM = readFileSync(packageFile('examples/bots/random.js'), 'utf8');
export const LEFTMOST = 'export default ({ moves }) => moves[0];';

/** `source` is JavaScript's text, or a `Source`. */
export function sendBot(player, path, source) {
  if (typeof source === 'string') return player.put(`${path}/bot`, source);
  return player.put(`${path}/bot/bot${LANGUAGES[source.language].endings[0]}`, Buffer.from(source.bytes));
}

/** A tournament in connect4 with a new player for each source. `null` enters one to play live. */
export async function openFor({ admin, url }, settings, sources) {
  const path = await openWith(admin, { Game: 'connect4', ...settings }, []);
  const players = [];
  for (const source of sources) {
    const player = await register(url);
    await ok(source === null ? player.put(`${path}/entry`) : sendBot(player, path, source));
    players.push(player);
  }
  return { path, players };
}

/** Makes the first legal move whenever `playerNow()` is to move, through any fault, until `signal` aborts. */
export async function playLive(playerNow, signal) {
  while (!signal.aborted) {
    try {
      for (const turn of await ok(playerNow().get('/turns?wait=600', { signal })))
        await move(playerNow(), `/battles/${turn.Battle}`, turn.Number, turn.Moves[0]);
    } catch {
      await sleep(20);
    }
  }
}
