import { ok } from 'node:assert/strict';
import { check } from '../support/checks.js';
import { assertSameAnswers, audit, type Samples } from './samples.js';

/** Has the release fill an empty store through its API, and then serves that store from the checkout. */
export async function checkStore(samples: Samples, store: readonly string[]): Promise<void> {
  const { fillWithSamples, logInAll, playOn, readEverything } = samples;
  const released = await check('is filled by the release', () =>
    samples.withOldServer(store, async ({ url }) => ({
      records: await fillWithSamples(url),
      answers: await readEverything(await logInAll(url)),
    })),
  );
  if (!released) return;

  await check('is served by the checkout', () =>
    samples.withNewServer(store, async ({ url }) => {
      const callers = await logInAll(url);
      await check('gives the same answers', async () =>
        assertSameAnswers(await readEverything(callers), released.answers),
      );
      await check('replays each battle as its players were told it', async () => {
        const replayed = {};
        for (const [name, { Id }] of Object.entries(released.records))
          replayed[name] = await callers.admin('GET', `/battles/${Id}?format=json`);
        assertSameAnswers(replayed, released.records);
      });
      await check('takes new players, cards, deals and battles', async () =>
        ok((await playOn(url, 'newcomer')).Rounds.length > 0),
      );
    }),
  );
  await check('passes the audit', () => audit(store));
}
