import { LANGUAGES, type Source } from '../../dist/sandbox/languages.js';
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

/** Calls `work` again and again for as long as the tournament runs, and gives its seconds. */
export async function during(site: Site, path: string, work: () => Promise<unknown>): Promise<number> {
  let isOver = false;
  const playing = secondsToPlay(site, path).finally(() => {
    isOver = true;
  });
  while (!isOver) await work();
  return playing;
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

/** JavaScript goes to the address that every release has. */
export function sendBot(
  site: Site,
  path: string,
  token: string,
  { language, bytes }: Source,
): Promise<unknown> {
  const file = language === 'javascript' ? '' : `/bot${LANGUAGES[language].endings[0]}`;
  return json(site, { method: 'PUT', path: `${path}/bot${file}`, token, body: Buffer.from(bytes) });
}

/** A round robin in connect4, with a player for each bot. */
export async function openForBots(site: Site, sources: readonly Source[], settings: object): Promise<string> {
  const body = { Name: 'Benchmark', Format: 'round-robin', Game: 'connect4', ...settings };
  const path = `/tournaments/${(await json(site, { method: 'POST', path: '/tournaments', token: ADMIN, body })).Id}`;
  for (const [index, { token }] of site.players(sources.length).entries())
    await sendBot(site, path, token, sources[index]);
  return path;
}
