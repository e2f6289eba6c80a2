import { expect, it, vi } from 'vitest';
import { Database } from '../../src/db/database.js';
import { openEmbedded } from '../../src/db/embedded.js';
import { newStore } from '../support/stores.js';

it('the embedded store gives each call its own answer after a start that outlasts its first vacuum', async () => {
  const { storage } = await newStore('embedded');
  vi.useFakeTimers({ toFake: ['setInterval'] });
  const opening = openEmbedded(storage.dataDir);
  vi.advanceTimersToNextTimer();
  vi.useRealTimers();
  const db = new Database(await opening);
  const numbers = [1, 2, 3];
  const answers = await Promise.all(numbers.map((number) => db.query('select $1::int as number', [number])));
  await db.backend.close();
  expect(answers).toEqual(numbers.map((number) => [{ number }]));
});
