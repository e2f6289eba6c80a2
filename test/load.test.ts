import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { packageFile } from '../src/lib/package-file.js';
import { runSql } from './support/postgres.js';
import { launch, run } from './support/processes.js';
import { eventually } from './support/rig.js';
import { useServer } from './support/servers.js';
import { onPostgres, scratchFolder } from './support/stores.js';

const LOAD = ['--import', 'tsx', packageFile('load-tests/load/main.ts')];

onPostgres('the load test', () => {
  const site = useServer('postgres');
  const load = (...flags) => [...LOAD, ...flags, '--url', site.url, '--players', '4'];

  it('stocks a shop, runs its scenarios and writes its reports', async () => {
    const [json, html] = ['report.json', 'report.html'].map((name) => join(scratchFolder(), name));
    const flags = ['--seconds', '2', '--parked', '20', '--json', json, '--html', html];
    const { code, stdout, stderr } = await run(process.execPath, load(...flags));
    expect(code, stdout + stderr).toBe(0);
    const { scenarios } = JSON.parse(readFileSync(json, 'utf8'));
    expect(scenarios.map(({ scenario }) => scenario)).toEqual(['battles', 'mixed', 'parked']);
    expect(scenarios[0].battlesPerSecond).toBeGreaterThan(0);
    const page = readFileSync(html, 'utf8');
    expect(page).toContain('<svg');
    expect(page).not.toMatch(/(src|href)=/);
  });

  it('fails when the stats differ from the battles answered', async () => {
    const { child, output, ended } = launch(
      process.execPath,
      load('--scenario', 'battles', '--seconds', '5'),
    );
    onTestFinished(() => child.kill());
    const [{ id }] = await runSql(site.store.url, 'select coalesce(max(id), 0) as id from players');
    const tamper = 'update standings set draws = draws + 1 where player_id > $1 and wins > 0 returning 1';
    await eventually(async () => expect(await runSql(site.store.url, tamper, [id])).not.toEqual([]));
    expect(await ended).toBe(1);
    expect(output.stdout).toContain('stats differ from the battles answered');
  });

  it('writes tokens that the curl example can battle with', async () => {
    const tokens = join(scratchFolder(), 'tokens.txt');
    await run(process.execPath, load('setup', '--out', tokens));
    const { stdout } = await run('sh', [packageFile('load-tests/examples/xargs-curl.sh'), tokens, site.url]);
    expect(stdout.trim()).toBe('4 200');
  });
});
