import { ok } from './client.js';

/** Opens a tournament and enters the players in turn, each with `bodyOf(index)`. Returns its path. */
export async function openWith(admin, settings, players, bodyOf = () => undefined) {
  const { Id } = await ok(
    admin.post('/tournaments', { Name: 'Cup', Format: 'round-robin', Game: 'war', ...settings }),
  );
  for (const [index, player] of players.entries())
    await ok(player.put(`/tournaments/${Id}/entry`, bodyOf(index)));
  return `/tournaments/${Id}`;
}

/** Starts it, and returns it as it has ended. */
export async function runToEnd(admin, path, watcher = admin) {
  await ok(admin.post(`${path}/start`));
  return ok(watcher.get(`${path}?wait=600`));
}
