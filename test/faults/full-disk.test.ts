import { spawnSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { appendFileSync, cpSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, inject, it, onTestFinished } from 'vitest';
import { openDatabase } from '../../src/db/open.js';
import { OutcomeUnknown, Unavailable } from '../../src/lib/errors.js';
import { complaintOf, succeeds } from '../cli/outcomes.js';
import { SAMPLE_BACKUP } from '../store/releases.js';
import { ok, outcome } from '../support/client.js';
import { recordingLog } from '../support/log.js';
import { launch, spawnServer } from '../support/processes.js';
import { enrol, eventually, expectBattle, expectStats } from '../support/rig.js';
import { scratchFolder } from '../support/stores.js';

const MOUNT = 'mount -t tmpfs -o size=96m tmpfs "$0"';
const namespaceFlags = ['-m', '-Urm'].find(
  (flags) => spawnSync('unshare', [flags, 'sh', '-c', MOUNT, scratchFolder()]).status === 0,
);

/** A real, small file system. It is mounted in one process's own namespace, and so ends with that process. */
async function smallDisk() {
  const folder = scratchFolder();
  const { child } = launch('unshare', [namespaceFlags, 'sh', '-c', `${MOUNT} && echo && exec cat`, folder]);
  onTestFinished(() => void child.kill());
  await once(child.stdout, 'data');
  const root = `/proc/${child.pid}/root${folder}`;
  const [dataDir, ballast] = [join(root, 'data'), join(root, 'ballast')];
  return {
    dataDir,
    addStore: () => cpSync(inject('template'), dataDir, { recursive: true }),
    fill: () => expect(() => appendFileSync(ballast, Buffer.alloc(97 << 20))).toThrow('ENOSPC'),
    free: () => rmSync(ballast),
  };
}

describe.skipIf(!namespaceFlags)('on a full disk, the embedded store', () => {
  it('is unhealthy and says why, is still read, and serves again once there is room', async () => {
    const disk = await smallDisk();
    disk.addStore();
    const flags = ['--data-dir', disk.dataDir];
    const server = await spawnServer([...flags, '--workers', '1', '--log-level', 'warn']);
    onTestFinished(async () => void (await server.stop('SIGKILL')));
    const [, red, blue] = await enrol(server.url, 2);
    await expectBattle(red, blue);

    disk.fill();
    expect(await outcome(red.get('/health'))).toBe('503 database_unavailable');
    expect(
      await outcome(red.put(`/users/${red.name}`, { Image: randomBytes(100_000).toString('hex') })),
    ).toBe('503 database_unavailable');
    await eventually(() => expect(server.output.stdout).toMatch(/No space left.*checkpoint failed/));
    await expectStats(red, 1);

    disk.free();
    await eventually(() => ok(red.get('/health')));
    await expectStats(red, 1);
    await expectBattle(red, blue);
    expect(await server.stop()).toBe(0);
    await succeeds(['audit', ...flags]);
  });

  it('panics when its log cannot grow, says why, reopens, and holds all that it answered', async () => {
    const disk = await smallDisk();
    disk.addStore();
    const { log, lines } = recordingLog();
    const db = await openDatabase({ dataDir: disk.dataDir }, { log });
    onTestFinished(() => db.backend.close());
    const addPackage = () => db.transaction((sql) => sql.query('insert into packages default values'));
    const countPackages = async () => (await db.query('select count(*) from packages'))[0].count;
    await addPackage();

    disk.fill();
    await addPackage();
    const flood = `select pg_logical_emit_message(true, '', repeat('x', 1000000)) from generate_series(1, 64)`;
    const failure = await db.commitStatement((sql) => sql.query(flood)).catch((error) => error);
    expect(failure).toBeInstanceOf(OutcomeUnknown);
    expect(failure.message).toContain('No space left');
    await expect(countPackages()).rejects.toThrow(Unavailable);
    await expect(db.health.check()).rejects.toThrow(Unavailable);
    await eventually(() => expect(lines.join('\n')).toMatch(/^the embedded store failed: .*No space left/m));

    disk.free();
    await eventually(() => db.health.check());
    expect(lines).toContain('the embedded store works again');
    await addPackage();
    expect(await countPackages()).toBe(3);
  });

  it.each(['new', 'used'])('does not open a %s folder, says why, and opens it later', async (age) => {
    const disk = await smallDisk();
    if (age === 'used') disk.addStore();
    const restore = ['restore', SAMPLE_BACKUP, '--data-dir', disk.dataDir];
    disk.fill();
    expect(await complaintOf(restore)).toMatch(/no space left.*Free some space/i);
    disk.free();
    await succeeds(restore);
  });
});
