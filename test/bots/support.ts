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

/** It loads, and fails at its first move. */
export const TYPO = 'export default ({ moves }) => mvoes[0];';

/** Sends a file, and gives the entry once that has been played. */
export async function submit(player, path, source, file = 'bot.js') {
  await ok(player.put(`${path}/bot/${file}`, source));
  return ok(player.get(`${path}/entry?wait=600`));
}

/** The `Status` of each of the player's submissions, from the newest. */
export async function statusesOf(player, path) {
  return (await ok(player.get(`${path}/submissions`))).map(({ Status }) => Status);
}

/** Keeps the battles that are queued from now on from being played, until the returned function is called. */
export async function holdQueue(sql, condition = 'true') {
  await sql(`create function later() returns trigger language plpgsql as
    $$ begin new.due_at = now() + interval '1 day'; return new; end $$`);
  await sql(
    `create trigger later before insert on bot_battles for each row when (${condition}) execute function later()`,
  );
  return async () => {
    await sql('drop trigger later on bot_battles');
    await sql('update bot_battles set due_at = now() where due_at is not null');
  };
}
