import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { openDatabase } from '../../src/db/open.js';
import { packageFile } from '../../src/lib/package-file.js';
import { succeeds } from '../cli/outcomes.js';
import { client, outcome } from '../support/client.js';
import { runSql } from '../support/postgres.js';
import { serve } from '../support/servers.js';
import { newStore, onPostgres, scratchFolder } from '../support/stores.js';
import { SAMPLE_BACKUP } from './releases.js';

async function copyOf({ flags }) {
  const [file, copy] = [join(scratchFolder(), 'saved'), await newStore('postgres')];
  await succeeds(['backup', file, ...flags]);
  await succeeds(['restore', file, ...copy.flags]);
  return copy;
}

onPostgres('a restore', () => {
  it('completes the rows of release 2.0.0 just as a migration does', async (test) => {
    const old = await newStore('bare postgres');
    const folder = packageFile('src/db/migrations');
    const migrations = readdirSync(folder)
      .sort()
      .slice(0, 17)
      .map(
        (name) => `${readFileSync(join(folder, name), 'utf8')}; insert into migrations values ('${name}')`,
      );
    await runSql(old.url, 'create schema mtcg');
    await runSql(old.url, `create table migrations (file text primary key); ${migrations.join(';')}`);
    await runSql(
      old.url,
      `insert into players (username, name_key, password_hash) values ('old', 'old', '');
       insert into tournaments (public_id, name, game, format, format_version, battles, round_seconds, seed, ladder, rules_version)
       select id, id, 'connect4', 'swiss', 2, 1, 0, '', ladder, rules
       from (values ('a', false, null), ('b', true, null), ('c', true, 1)) given (id, ladder, rules)`,
    );
    const restored = await copyOf(old);
    await (await openDatabase(old.storage)).backend.close();

    for (const store of [old, restored]) {
      expect(await runSql(store.url, 'select stage, opening from tournaments order by public_id')).toEqual([
        { stage: 'entries', opening: 4 },
        { stage: 'ladder', opening: 4 },
        { stage: 'rounds', opening: null },
      ]);
      const server = await serve(store);
      test.onTestFinished(() => server.close());
      const lookAlike = { Username: '\u043eld', Password: 'correct horse' };
      expect(await outcome(client(server.url).post('/users', lookAlike))).toBe('409 username_taken');
    }
  });

  it('takes the largest bot and the longest battle', async () => {
    const store = await newStore('postgres');
    await succeeds(['restore', SAMPLE_BACKUP, ...store.flags]);
    await runSql(
      store.url,
      `insert into bots select min(id), 'largest', 'wasm', convert_to(repeat('x', 4 * 1024 * 1024), 'UTF8') from players;
       update battles set moves = repeat('"', 2000 * (4096 + 5)) where id = (select id from battles limit 1)`,
    );
    const sizes = ({ url }) =>
      runSql(
        url,
        'select (select max(length(source)) from bots) as bot, max(length(moves)) as moves from battles',
      );
    expect(await sizes(await copyOf(store))).toEqual([{ bot: 4_194_304, moves: 8_202_000 }]);
  });
});
