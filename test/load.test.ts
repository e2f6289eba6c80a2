import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { packageFile } from '../src/lib/package-file.js';
import { textOf } from './docs/markdown.js';
import { client, logIn, tally } from './support/client.js';
import { movesPlugin } from './support/moves.js';
import { BLOTTO } from './support/plugins.js';
import { runSql } from './support/postgres.js';
import { launch, run } from './support/processes.js';
import { eventually, rig, times } from './support/rig.js';
import { ADMIN_PASSWORD, SECURE, useServer } from './support/servers.js';
import { onPostgres, scratchFolder } from './support/stores.js';

const LOAD = ['--import', 'tsx', packageFile('load-tests/load/main.ts')];

onPostgres('the load test', () => {
  // Its default game must not change what the load test plays.
  const site = useServer('postgres', { defaultGame: 'war', plugins: [movesPlugin({ secret: 'entry: {}' })] });
  const load = (...flags) => [...LOAD, ...flags, '--url', site.url, '--players', '4'];

  const leftOver = () =>
    runSql(
      site.store.url,
      `select username from players where username like 'load-%' union all select public_id from deals`,
    );

  it('stocks a shop, runs its scenarios, writes its reports and removes its players', async () => {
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
    expect(await leftOver()).toEqual([]);
  });

  it("loads a plugin into its own server, and plays that game with the schema's example", async (test) => {
    const { store, count } = await rig(test);
    const flags = ['--database-url', store.url, '--players', '4', '--seconds', '1', '--parked', '4'];
    const { code, stdout, stderr } = await run(process.execPath, [
      ...LOAD,
      ...flags,
      '--plugin',
      BLOTTO,
      '--game',
      'blotto',
    ]);
    expect(code, stdout + stderr).toBe(0);
    expect(stdout).toMatch(/^battles: .* in blotto .*^parked: /ms);
    expect(await count("battles where game = 'blotto'")).toBeGreaterThan(4);
  });

  it('plays a game with moves to its end, with the entries that it is given', async () => {
    const start = (...flags) => run(process.execPath, load('--seconds', '1', '--parked', '4', ...flags));
    const [played, ...refused] = await Promise.all([
      start('--game', 'secret', '--entry', '"a"', '--entry', '[1]'),
      start('--game', 'secret'),
      start('--game', 'chess'),
    ]);
    expect(played.code, played.stdout + played.stderr).toBe(0);
    expect(played.stdout).toContain('POST /battles/{id}/moves');
    const reasons = await runSql(site.store.url, "select distinct reason from battles where game = 'secret'");
    expect(reasons).toEqual([{ reason: 'rules' }]);
    expect(refused).toMatchObject([
      { code: 1, stderr: expect.stringContaining('Give one with --entry') },
      { code: 1, stderr: expect.stringContaining('no game "chess", only mtcg, war, connect4, secret') },
    ]);
  });

  it('removes its players and deals when it is interrupted', async () => {
    const { child, output, ended } = launch(process.execPath, load('--scenario', 'mixed', '--seconds', '80'));
    onTestFinished(() => child.kill('SIGKILL'));
    await eventually(async () => expect(await runSql(site.store.url, 'select from deals')).not.toEqual([]));
    child.kill('SIGINT');
    expect([await ended, await leftOver()]).toEqual([1, []]);
    expect(output.stderr).toContain('Interrupted');
  });

  it('says before it starts if a limit would stop it, and takes the remedy', async (test) => {
    const { serve, count } = await rig(test);
    const { url } = await serve({ ...SECURE, maxRegistrations: 3, maxWaiting: 10, ratedPerPair: 1 });
    const { token } = await logIn(url, 'admin', ADMIN_PASSWORD);
    const start = (...flags) =>
      run(process.execPath, [...LOAD, '--url', url, '--players', '4', '--seconds', '1', ...flags]);
    expect(await start()).toMatchObject({ code: 1, stderr: expect.stringContaining('--admin-token') });
    expect(await start('--admin-token', token)).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('--max-waiting'),
    });
    expect(await count('players')).toBe(1);
    expect(await start('--admin-token', token, '--scenario', 'battles')).toMatchObject({ code: 0 });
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

    // As with ab or autocannon, which have one token for all requests.
    const player = client(site.url, readFileSync(tokens, 'utf8').split('\n')[0]);
    const answers = await times(4, () => player.post('/battles?game=mtcg&wait=0.05'));
    expect(tally(answers)).toEqual({ '409 no_opponent': 4 });
    expect(textOf('docs/performance.md')).toMatch(
      /`ab` and `autocannon` send one token[^#]*409 `no_opponent`/,
    );
  });
});
