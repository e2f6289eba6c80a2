import { battle, type Player } from '../support/battling.js';
import { type Call, connected } from '../support/connection.js';
import { Recorder } from '../support/recorder.js';
import type { Site } from './lab.js';

export const ADMIN = 'admin-mtcgToken';

export function registerAdmin(site: Site): Promise<unknown> {
  return json(site, {
    method: 'POST',
    path: '/users',
    body: { Username: 'admin', Password: 'for the benchmark' },
  });
}

export function json({ programs }: Site, call: Call) {
  return connected(programs[0].url, (connection) => connection.json(call));
}

export async function secondsToPlay(site: Site, path: string): Promise<number> {
  const startMs = performance.now();
  await json(site, { method: 'POST', path: `${path}/start`, token: ADMIN });
  const { Status } = await json(site, { path: `${path}?wait=600` });
  if (Status !== 'finished') throw new Error(`A tournament is ${Status}.`);
  return (performance.now() - startMs) / 1000;
}

/** Calls `work` again and again for as long as the tournament runs. */
export async function during(site: Site, path: string, work: () => Promise<unknown>): Promise<void> {
  let isOver = false;
  const playing = secondsToPlay(site, path).finally(() => {
    isOver = true;
  });
  while (!isOver) await work();
  await playing;
}

export async function p99During(site: Site, path: string): Promise<number> {
  const players: Player[] = site.players(2);
  const recorder = new Recorder(600);
  await connected(players[0].url, (one) =>
    connected(players[1].url, (other) =>
      during(site, path, () =>
        Promise.all([one, other].map((connection, side) => battle(recorder, connection, players[side]))),
      ),
    ),
  );
  if (recorder.errors.size > 0) throw new Error(`${site.name}: ${[...recorder.errors].join('; ')}`);
  return recorder.figures()[0].p99Ms;
}
