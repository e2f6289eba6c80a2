import { expect } from 'vitest';
import { ok, pagesOf } from '../support/client.js';
import { byName, naiveTable } from './naive.js';

/** Follows it from revision to revision, until it is as `isAwaited` wants. */
export async function until(watcher, path, isAwaited) {
  let now = await ok(watcher.get(path));
  while (!isAwaited(now)) now = await ok(watcher.get(`${path}?after=${now.Revision}&wait=60`));
  return now;
}

export const untilIdle = (watcher, path) => until(watcher, path, ({ Pending }) => Pending === 0);

/** Sends an entry, and returns it once it is played. */
export async function send(player, path, Entry) {
  await ok(player.put(`${path}/entry`, { Entry }));
  return ok(player.get(`${path}/entry?wait=60`));
}

export const namesIn = (standings) => standings.map(({ Username }) => Username);

/** The table of a round robin in `TALL`, counted from the entries by name. */
export function tallTable(entries, rankBy = 'points') {
  const names = Object.keys(entries);
  const scores = Object.fromEntries(names.map((name) => [name, []]));
  const matches = names.flatMap((one, index) =>
    names.slice(0, index).map((other) => {
      const [Players, a, b] = [[one, other], entries[one], entries[other]];
      if ((a === 13) !== (b === 13)) return { Players, Winner: null, Forfeited: Players };
      for (const name of Players) scores[name].push(entries[name]);
      return { Players, Winner: a === b ? null : a > b ? one : other, Forfeited: [] };
    }),
  );
  return naiveTable('round-robin', names, matches, { scores, rankBy });
}

export function expectTable(standings, expected) {
  expect(byName(standings)).toEqual(expected);
  expect(standings.map(({ Rank }) => Rank)).toEqual(standings.map(({ Rank }) => Rank).sort((a, b) => a - b));
}

export async function allOf(watcher, path) {
  return (await pagesOf(watcher, path)).flat();
}
