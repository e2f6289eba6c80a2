import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { replay } from '../../src/battles/replay.js';
import { replayTournament } from '../../src/contests/results/replay.js';
import { VERSION } from '../../src/lib/version.js';
import { loadPlugins } from '../../src/workers/load-plugins.js';
import { succeeds } from '../cli/outcomes.js';
import { serve } from '../support/servers.js';
import { newStore, onBothBackends, scratchFolder } from '../support/stores.js';
import {
  RELEASES,
  readJsonLines,
  releaseFile,
  SAMPLE_BACKUP,
  tablesIn,
  withoutEmptyDecks,
} from './releases.js';
import { logInAll, playOn, SAMPLE_SERVER } from './sample-data.js';

/** Events are served for 30 days. After that, only their rows can be compared. */
const EVENTS_LAST_MS = 29 * 86_400_000;

it('this release has a fixture, with rows in each of its tables', () => {
  expect(RELEASES, 'npm run fixture writes it').toContain(VERSION);
  for (const [name, rows] of Object.entries(tablesIn(SAMPLE_BACKUP))) expect(rows, name).not.toHaveLength(0);
});

describe.each(RELEASES)('what release %s wrote', (version) => {
  const backup = releaseFile(version, 'backup.jsonl');
  const plugins = readdirSync(releaseFile(version))
    .filter((name) => name.endsWith('.mjs'))
    .map((name) => releaseFile(version, name));
  const records = readdirSync(releaseFile(version, 'battles')).map((name) =>
    JSON.parse(readFileSync(releaseFile(version, 'battles', name), 'utf8')),
  );

  it('replays offline', async () => {
    const { versions: games } = await loadPlugins(plugins);
    for (const record of records) {
      expect(replay(record, games)).toMatchObject({
        mismatch: undefined,
        checked: record.Moves ? 'moves' : 'rounds',
      });
    }
    for (const [request, record] of readJsonLines(releaseFile(version, 'answers.jsonl')))
      if (request.endsWith('/record')) expect(replayTournament(record, games).mismatch).toBeUndefined();
  });

  onBothBackends('restored', (backend) => {
    const again = join(scratchFolder(), 'again.jsonl');
    let server;
    let callers;
    beforeAll(async () => {
      const store = await newStore(backend);
      await succeeds(['restore', backup, ...store.flags]);
      await succeeds(['backup', again, ...store.flags]);
      server = await serve(store, { ...SAMPLE_SERVER, plugins });
      callers = await logInAll(server.url);
    });
    afterAll(() => server?.close());

    it('keeps every row', () => {
      const restored = tablesIn(again);
      for (const [table, rows] of Object.entries(tablesIn(backup, { withSources: true }))) {
        for (const { bot, ...row } of rows) {
          expect(restored[table], table).toContainEqual(expect.objectContaining(row));
          // Release 2.0.0 kept a bot's source in its entry's row.
          const source = bot && `\\x${Buffer.from(bot).toString('hex')}`;
          if (source)
            expect(restored.bots).toContainEqual({
              player_id: row.player_id,
              hash: row.bot_hash,
              language: 'javascript',
              source,
            });
        }
      }
    });

    it('answers as that release did', async () => {
      for (const [request, answer] of readJsonLines(releaseFile(version, 'answers.jsonl'))) {
        const [name, target] = request.split(' ');
        if (
          target.startsWith('/events') &&
          answer.some(({ At }) => Date.now() - Date.parse(At) > EVENTS_LAST_MS)
        )
          continue;
        expect(await callers[name]('GET', target), request).toMatchObject(withoutEmptyDecks(answer));
      }
    });

    it('plays every stored battle again, round for round', async () => {
      const stored = tablesIn(backup)
        .battles.filter(
          ({ tournament_id, bot_terms, reason }) =>
            !tournament_id && !bot_terms?.isTry && reason !== 'running',
        )
        .map(({ id }) => id);
      expect(records.map(({ Id }) => Id).sort()).toEqual(stored.sort());
      for (const record of records) {
        const served = await callers.admin('GET', `/battles/${record.Id}?format=json`);
        expect(served).toMatchObject(withoutWording(withoutEmptyDecks(record)));
      }
    });

    if (tablesIn(backup).bot_battles)
      it('plays the battles that were still queued', async () => {
        const { Submission } = await callers.admin('GET', '/tournaments/queued/entry?player=pupil&wait=600');
        expect(Submission.Status).toBe('active');
      });

    it('takes new players, cards, deals and battles', async () => {
      expect((await playOn(server.url, 'newcomer')).Rounds).not.toHaveLength(0);
    });
  });
});

function withoutWording(record) {
  return JSON.parse(JSON.stringify(record, (key, value) => (key === 'Text' ? undefined : value)));
}
