import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { packageFile } from '../../src/lib/package-file.js';
import { complaintOf, succeeds } from '../cli/outcomes.js';
import { client, keyed, logIn, ok, outcome, register } from '../support/client.js';
import { gamePlugin } from '../support/plugins.js';
import { runSql } from '../support/postgres.js';
import { ADMIN_PASSWORD, SECURE, serve } from '../support/servers.js';
import { newStore, onBothBackends, onPostgres, scratchFolder } from '../support/stores.js';
import { readJsonLines, releaseFile, tablesIn } from './releases.js';

onBothBackends('a backup', (backend) => {
  it('keeps any JSON as it is, and no login', async (test) => {
    const mirror = `computerEntry: ({ rival }) => ({ z: rival.z.split('').reverse().join(''), a: '\\0' })`;
    const options = { ...SECURE, plugins: [gamePlugin({ mirror })] };
    const practise = (player) =>
      player.post(
        '/battles?format=json',
        { game: 'mirror', computer: 'now', Entry: { z: 'hi😀', a: 1 } },
        keyed('k'),
      );
    const [origin, target, file] = [
      await newStore(backend),
      await newStore(backend),
      join(scratchFolder(), 'saved'),
    ];

    const first = await serve(origin, options);
    test.onTestFinished(() => first.close());
    const admin = await logIn(first.url, 'admin', ADMIN_PASSWORD);
    const { text } = await practise(admin);
    expect(text).toContain('{"z":"\\ude00\\ud83dih","a":"\\u0000"}');
    // A deletion looks into the admin's stored answers.
    await ok(admin.delete(`/users/${(await register(first.url)).name}`));
    await first.close();
    await succeeds(['backup', file, ...origin.flags]);
    await succeeds(['restore', file, ...target.flags]);

    const second = await serve(target, options);
    test.onTestFinished(() => second.close());
    expect(await outcome(client(second.url, admin.token).get('/stats'))).toBe('401 invalid_token');
    expect((await practise(await logIn(second.url, 'admin', ADMIN_PASSWORD))).text).toBe(text);
  });
});

onPostgres('a backup of an earlier release', () => {
  it('is restored without its logins', async () => {
    const { flags, url } = await newStore('postgres');
    const old = releaseFile('1.1.0', 'backup.jsonl');
    expect(tablesIn(old, { withLogins: true }).sessions).not.toHaveLength(0);
    await succeeds(['restore', old, ...flags]);
    expect(await runSql(url, 'select from sessions')).toEqual([]);
  });
});

onPostgres('a store of an earlier release', () => {
  it.each([4, 11])(
    'with %i migrations is left as it is by audit, backup and a refused restore',
    async (schema) => {
      const { flags, url } = await newStore('bare postgres');
      const folder = packageFile('src/db/migrations');
      await runSql(url, 'create schema mtcg');
      await runSql(url, 'create table migrations (file text primary key)');
      for (const name of readdirSync(folder).sort().slice(0, schema))
        await runSql(
          url,
          `${readFileSync(join(folder, name), 'utf8')}; insert into migrations values ('${name}')`,
        );
      await runSql(url, `insert into players (username, name_key, password_hash) values ('old', 'old', '')`);
      const contents = () => runSql(url, `select schema_to_xml_and_xmlschema('mtcg', true, false, '')::text`);
      const before = await contents();

      const file = join(scratchFolder(), 'saved');
      expect(await succeeds(['audit', ...flags])).toContain('ok      Stats equal the battles');
      await succeeds(['backup', file, ...flags]);
      expect(await complaintOf(['restore', file, ...flags])).toContain('not empty');
      expect(await contents()).toEqual(before);
      expect(readJsonLines(file)[0].schema).toBe(schema);
      expect('tournaments' in tablesIn(file)).toBe(schema > 8);
      await succeeds(['restore', file, ...(await newStore('postgres')).flags]);
    },
  );
});
