import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { battle, everyoneLoops } from '../support/battling.js';
import { Recorder } from '../support/recorder.js';
import { type Row, table } from '../support/text.js';
import { ENTRANTS, type Lab, type Site, SMALL, withSites } from './lab.js';

const SAMPLES = 10;
const MEGABYTE = 1e6;

/** Both back ends at once, with default flags, under 64 battling players each. */
export function soak(lab: Lab & { minutes: number }): Promise<string> {
  const postgres = { ...ENTRANTS.defaults, name: 'PostgreSQL' };
  const embedded = { ...ENTRANTS.defaults, name: 'Embedded', embedded: true as const };
  return withSites(
    lab,
    [postgres, embedded].map((entrant) => [entrant, SMALL]),
    async (sites) => (await Promise.all(sites.map((site) => soakOne(site, lab.minutes)))).join('\n\n'),
  );
}

async function soakOne(site: Site, minutes: number): Promise<string> {
  const recorder = new Recorder(minutes * 60);
  const players = site.players(64);
  const load = everyoneLoops(recorder, players, (connection, player) =>
    battle(recorder, connection, player, { query: 'wait=10' }),
  );
  const cluster = 'dataDir' in site.storage ? join(site.storage.dataDir, 'postgres') : undefined;
  const rows: Row[] = [
    [
      `${site.name}, minute`,
      'Battles',
      'Resident MB',
      'Heap MB',
      ...(cluster ? ['Tables MB', 'Write-ahead log MB'] : []),
    ],
  ];
  for (let sample = 1; sample <= SAMPLES; sample++) {
    const minute = (sample * minutes) / SAMPLES;
    await sleep((minute * 60 - recorder.seconds) * 1000);
    const { rss, heapUsed } = await site.programs[0].memory();
    const folders = cluster ? ['base', 'pg_wal'].map((name) => bytesIn(join(cluster, name))) : [];
    const battles = Math.floor(players.reduce((sum, player) => sum + player.battles, 0) / 2);
    rows.push([minute, battles, ...[rss, heapUsed, ...folders].map((bytes) => bytes / MEGABYTE)]);
  }
  await load;
  // Minutes of samples are worth keeping even then.
  if (recorder.errors.size > 0) process.exitCode = 1;
  return `${table(rows)}\nErrors: ${[...recorder.errors].join('; ') || 'none'}`;
}

function bytesIn(folder: string): number {
  const names = readdirSync(folder, { recursive: true, encoding: 'utf8' });
  return names.reduce(
    (sum, name) => sum + (statSync(join(folder, name), { throwIfNoEntry: false })?.size ?? 0),
    0,
  );
}
