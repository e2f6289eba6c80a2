import { fork } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Player } from '../support/battling.js';
import { type Call, type Connection, connected } from '../support/connection.js';
import { unexpected } from '../support/recorder.js';
import { figure, type Row, table } from '../support/text.js';
import { ratio } from './compare.js';
import type { Stream } from './flood.js';
import { FLOODS, ordinaryStreams, RIVALS } from './flood-kinds.js';
import type { Plan, Tally } from './flooder.js';
import { entrantsOn, type Lab, type Site, SMALL, type StoreName, withSites } from './lab.js';
import { SERVE } from './programs.js';

interface Options extends Lab {
  floods: (keyof typeof FLOODS)[];
  stores: StoreName[];
}

const POPULATION = { ...SMALL, battles: 20_000 };
const MAX_RATIO = 10;
const HEALTH_PAUSE_MS = 10;
/** Outlasts the embedded store's first vacuum, of all that was just filled in, which no flood is to blame for. */
const WARM_UP = { connections: 16, seconds: 12 };

/** What two players who battle, and a health check, suffer beside each flood. A failed or slow one fails the run. */
export async function floods(lab: Options): Promise<string> {
  const scratch = mkdtempSync(join(tmpdir(), 'mtcg-floods-'));
  const peakFile = join(scratch, 'peak');
  const probe = new URL(`peak-probe.js?${new URLSearchParams({ file: peakFile })}`, import.meta.url);
  const args = ['--max-old-space-size=512', '--import', probe.href, ...SERVE, '--restock'];
  const rows: Row[] = [
    [
      'Flood',
      'Store',
      'Connections',
      'Slowest ms',
      'Beside ordinary ones',
      'Ratio',
      'Peak MB',
      'Its answers',
    ],
  ];
  const faults: string[] = [];
  try {
    for (const entrant of entrantsOn(lab.stores)) {
      await withSites(lab, [[{ ...entrant, args }, POPULATION]], async ([site]) => {
        rows.push(...(await floodRows(lab, site, peakFile, faults)));
      });
    }
  } catch (error) {
    faults.push((error as Error).message);
  } finally {
    rmSync(scratch, { recursive: true });
  }
  if (faults.length > 0) process.exitCode = 1;
  return [table(rows), ...faults.map((fault) => `Failed: ${fault}`)].join('\n');
}

async function floodRows(lab: Options, site: Site, peakFile: string, faults: string[]): Promise<Row[]> {
  const [server] = site.programs;
  const crowd = site.players(POPULATION.players);
  const pair = crowd.splice(-2);
  const ordinaryMs = new Map<number, number>();
  const rows: Row[] = [];

  async function beside(what: string, streams: Stream[], seconds = lab.seconds) {
    // This signal also collects the garbage of the run before, and throws if the server has died.
    await server.memory();
    const { slowestMs, failures, tally } = await probedBeside(pair, streams, seconds);
    faults.push(...[...failures].map((failure) => `${site.name}, ${what}: ${failure}`));
    await server.memory();
    return { slowestMs, tally, peakMb: Number(readFileSync(peakFile, 'utf8')) / 1e6 };
  }

  await beside('warm-up', ordinaryStreams(crowd, WARM_UP.connections), WARM_UP.seconds);
  for (const name of lab.floods) {
    const { prepare, status } = FLOODS[name];
    const streams = await connected(server.url, async (connection) => prepare(connection));
    const count = streams.reduce((sum, { connections }) => sum + connections, 0);
    const baseMs =
      ordinaryMs.get(count) ?? (await beside('no flood', ordinaryStreams(crowd, count))).slowestMs;
    ordinaryMs.set(count, baseMs);
    const { slowestMs, tally, peakMb } = await beside(name, streams);
    if (!tally[status]) faults.push(`${site.name}, ${name}: the flood never got a ${status}`);
    if (name === 'battles') for (const id of RIVALS) crowd[id - 1].battles += (tally[200] ?? 0) / 2;
    const answers = Object.entries(tally).map(([code, times]) => `${figure(times)} of ${code}`);
    if (slowestMs > MAX_RATIO * baseMs) faults.push(`${site.name}, ${name}: over ${MAX_RATIO} times slower`);
    rows.push([
      name,
      site.name,
      count,
      slowestMs,
      baseMs,
      ratio(slowestMs, baseMs),
      peakMb,
      answers.join(', '),
    ]);
  }
  return rows;
}

/** Sends the streams from another process, and probes from its first request to its last answer. */
async function probedBeside(pair: Player[], streams: Stream[], seconds: number) {
  const [{ url }] = pair;
  const failures = new Set<string>();
  let slowestMs = 0;
  let isOver = false;

  async function succeeds(connection: Connection, call: Call): Promise<boolean> {
    const sentMs = performance.now();
    const failure = await connection.send(call).then(
      (answer) => (answer.status === 200 ? undefined : unexpected(answer)),
      (error: Error) => error.message,
    );
    slowestMs = Math.max(slowestMs, performance.now() - sentMs);
    if (failure) failures.add(`${call.path} gave ${failure}`);
    return !failure;
  }

  async function battles(connections: Connection[]): Promise<void> {
    const ask = async (player: Player, side: number) => {
      const call = { method: 'POST', path: '/battles?wait=10', token: player.token };
      if (await succeeds(connections[side], call)) player.battles++;
    };
    while (!isOver) await Promise.all(pair.map(ask));
  }

  async function healthChecks(connection: Connection): Promise<void> {
    for (; !isOver; await sleep(HEALTH_PAUSE_MS)) await succeeds(connection, { path: '/health' });
  }

  const flooder = fork(new URL('flooder.ts', import.meta.url));
  const died = once(flooder, 'close').then(() => Promise.reject(new Error('The flooder ended early.')));
  const nextMessage = async () => (await Promise.race([once(flooder, 'message'), died]))[0];
  flooder.send({ port: Number(new URL(url).port), streams, seconds } satisfies Plan);
  await nextMessage();
  const flooding = nextMessage().finally(() => {
    isOver = true;
  });
  const [tally] = await Promise.all([
    flooding as Promise<Tally>,
    connected(url, (one) => connected(url, (other) => battles([one, other]))),
    connected(url, healthChecks),
  ]);
  return { slowestMs, failures, tally };
}
