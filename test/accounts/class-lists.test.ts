import { readFileSync } from 'node:fs';
import { parse } from 'csv-parse/sync';
import { expect, it } from 'vitest';
import { backupOf, restoredFrom } from '../store/backups.js';
import { releaseFile } from '../store/releases.js';
import { logInAll, SAMPLE_PLUGINS, SAMPLE_SERVER } from '../store/sample-data.js';
import { client, logIn, ok, outcome, PASSWORD, register } from '../support/client.js';
import { hashAtFullCost } from '../support/quick-argon2.js';
import { rig } from '../support/rig.js';
import { ADMIN_PASSWORD, SECURE, useServer } from '../support/servers.js';
import { onBothBackends, onPostgres } from '../support/stores.js';
import { openWith, runToEnd } from '../support/tournaments.js';

const send = async (admin, list, query = '') =>
  parse(await ok(admin.post(`/roster${query}`, list)), { bom: true, columns: true });
const tryLogIn = (url, Username, Password) => outcome(client(url).post('/sessions', { Username, Password }));

onBothBackends('an account from a class list', (backend) => {
  const site = useServer(backend, SECURE);
  const accountOf = (name) => ok(site.admin.get(`/users/${name}`));
  async function student(name, realName) {
    await send(site.admin, `Username,Name,Password\n${name},${realName},${PASSWORD}`);
    return logIn(site.url, name);
  }

  it('keeps its row in the results, whatever its student does', async () => {
    const [ada, bo] = [await student('ada', 'Ada Ash'), await student('bo', 'Bo Birch')];
    const cup = await openWith(site.admin, {}, [ada, bo]);
    await runToEnd(site.admin, cup);
    await ok(ada.put('/users/ada', { Name: 'Bo Birch' }));
    expect(await outcome(ada.put('/users/ada', { RealName: 'Bo Birch' }))).toBe('403 admin_only');
    expect(await outcome(ada.put('/users/ada', { KeptColumns: {} }))).toBe('403 admin_only');
    expect(await outcome(bo.send('DELETE', '/users/bo', { Password: PASSWORD }))).toBe('403 admin_only');

    for (const list of [`${cup}/standings`, '/users']) {
      const names = (await ok(site.admin.get(list))).map(({ Username, Name }) => `${Username}: ${Name}`);
      expect(names).toEqual(expect.arrayContaining(['ada: Ada Ash', 'bo: Bo Birch']));
    }
    expect(await ok(ada.get('/users/ada'))).toEqual({
      Listed: true,
      Username: 'ada',
      Name: 'Bo Birch',
      Bio: null,
      Image: null,
    });
  });

  it('gets another real name from the admin, which a list does not undo', async () => {
    await student('cy', 'Cy Ceder');
    const fetched = await accountOf('cy');
    await ok(site.admin.put('/users/cy', { ...fetched, RealName: 'Cy Cedar' }));
    expect(await send(site.admin, 'Username,Name\ncy,Cy Ceder')).toMatchObject([{ Name: 'Cy Cedar' }]);
    const changed = { Bio: 'No', KeptColumns: { Id: '1' } };
    expect(await outcome(site.admin.put('/users/cy', changed))).toBe('400 invalid_field');
    expect(await accountOf('cy')).toEqual({ ...fetched, RealName: 'Cy Cedar' });
    await ok(site.admin.put('/users/cy', { RealName: null, Name: 'Chosen' }));
    expect(await ok(site.admin.get('/users?search=cy'))).toMatchObject([{ Name: 'Chosen' }]);
  });

  it('gets the name and the columns that it lacks from a second list', async () => {
    await send(site.admin, 'Username,Group,7\ndi,,a', '?keep=Group&keep=7');
    const list = 'Username,First name,Surname,GROUP,7,Id\nDI,Di,Dogwood,B,b,007';
    expect(await send(site.admin, list, '?keep=Id&keep=group&keep=7')).toEqual([
      { Username: 'di', Name: 'Di Dogwood', Password: '', Status: 'exists' },
    ]);
    expect((await accountOf('di')).KeptColumns).toEqual({ Group: 'B', 7: 'a', Id: '007' });
  });

  it('gets a new password with reissue=true, unless its student has logged in', async () => {
    const list = 'Username,Password\nlost,\ngiven,-secret-123\nback,\nadmin,\n';
    const [lost, given, back] = await send(site.admin, list);
    expect(given).toMatchObject({ Password: '', Status: 'created' });
    await ok((await logIn(site.url, 'back', back.Password)).delete('/sessions'));
    expect((await send(site.admin, list)).map(({ Status }) => Status)).toEqual(Array(4).fill('exists'));

    const again = await send(site.admin, `${list}late,`, '?reissue=true');
    expect(again.map(({ Status, Password }) => [Status, Password !== ''])).toEqual([
      ['reissued', true],
      ['reissued', false],
      ['exists', false],
      ['exists', false],
      ['created', true],
    ]);
    expect(await tryLogIn(site.url, 'lost', lost.Password)).toBe('401 invalid_credentials');
    const working = {
      lost: again[0].Password,
      given: '-secret-123',
      back: back.Password,
      admin: ADMIN_PASSWORD,
    };
    for (const [name, password] of Object.entries(working)) await logIn(site.url, name, password);
    expect(await accountOf('admin')).toMatchObject({ KeptColumns: null });
  });
});

onPostgres('a class list', () => {
  it('has its accounts in a backup, until the admin deletes them', async (test) => {
    const { serve, store, expectSound } = await rig(test);
    const server = await serve();
    const admin = await register(server.url, 'admin');
    await send(admin, 'Username,Name,Id\nstays,Sam Spruce,id-one\ngoes,Gil Ginkgo,id-two', '?keep=Id');
    await ok(admin.delete('/users/goes'));
    await server.close();
    await expectSound();
    const file = await backupOf(store);
    expect(readFileSync(file, 'utf8')).not.toMatch(/Ginkgo|id-two/);

    const restored = await restoredFrom(test, file);
    const again = await logIn((await restored.serve()).url, 'admin');
    expect(await ok(again.get('/users/stays'))).toMatchObject({
      RealName: 'Sam Spruce',
      KeptColumns: { Id: 'id-one' },
    });
    expect(await send(again, 'Username\nstays', '?reissue=true')).toMatchObject([{ Status: 'reissued' }]);
  });

  it('takes the listed names off the profiles of release 2.0.0, and reissues none of its passwords', async (test) => {
    const { serve } = await restoredFrom(test, releaseFile('2.0.0', 'backup.jsonl'));
    const plugins = Object.keys(SAMPLE_PLUGINS).map((name) => releaseFile('2.0.0', name));
    const { url } = await serve({ ...SAMPLE_SERVER, plugins, public: true });
    const admin = await logIn(url, 'admin', SAMPLE_SERVER.adminPassword);
    await ok(admin.put('/users/blue', { Name: 'A nickname' }));
    const shownNames = async () => (await ok(client(url).get('/scoreboard'))).map(({ Name }) => Name).sort();
    expect(await shownNames()).toEqual(['A nickname', 'Rot 🐉', 'grün']);

    expect(await send(admin, 'Username,Name\nred,Rot 🐉\nblue,Blau', '?reissue=true')).toEqual([
      { Username: 'red', Name: 'Rot 🐉', Password: '', Status: 'exists' },
      { Username: 'blue', Name: 'Blau', Password: '', Status: 'exists' },
    ]);
    expect(await shownNames()).toEqual(['A nickname', 'grün', 'red']);
    const { red } = await logInAll(url);
    await expect(red('DELETE', '/users/red', { Password: 'a sample password' })).rejects.toThrow(
      'admin_only',
    );
  });

  it('leaves the password of a student who logs in while the new ones are hashed', async (test) => {
    const { url } = await (await rig(test)).serve(SECURE);
    const admin = await logIn(url, 'admin', ADMIN_PASSWORD);
    const list = ['Username', ...Array.from({ length: 60 }, (_, n) => `s${n}`)].join('\n');
    const [{ Password }] = await send(admin, list);
    hashAtFullCost(test);
    const reissuing = send(admin, list, '?reissue=true');
    // Once a later list has been answered, the first is past its checks.
    await send(admin, 'Username\nadmin');
    await logIn(url, 's0', Password);
    expect((await reissuing).slice(0, 2)).toMatchObject([{ Status: 'exists' }, { Status: 'reissued' }]);
    await logIn(url, 's0', Password);
  });
});
