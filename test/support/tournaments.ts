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

/** A plugin's game in which the higher number wins, and scores itself. 13 breaks it against any other, and 666 against all. */
export const TALL = `play({ entries: [a, b] }) {
  if (a === 666 || b === 666 || (a === 13) !== (b === 13)) throw new Error('unlucky');
  return { winner: a === b ? null : a > b ? 0 : 1, rounds: [], scores: [a, b] };
}`;

/** The `Scores` of each player's battles in these matches, by name. */
export async function scoresIn(watcher, path, matches) {
  const scores = {};
  for (const { Number: number } of matches) {
    for (const { Players, Scores } of await ok(watcher.get(`${path}/matches/${number}?format=json`)))
      for (const [side, { Username }] of Players.entries())
        scores[Username] = [...(scores[Username] ?? []), Scores[side]];
  }
  return scores;
}
