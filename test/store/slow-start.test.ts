import { expect, it, onTestFinished, vi } from 'vitest';
import { openDatabase } from '../../src/db/open.js';
import { newStore } from '../support/stores.js';

it('an embedded store that is still starting when its vacuum falls due answers each query with its own rows', async () => {
  const { storage } = await newStore('embedded');
  vi.useFakeTimers({ toFake: ['setInterval', 'clearInterval'] });
  onTestFinished(() => void vi.useRealTimers());
  const opening = openDatabase(storage);
  vi.advanceTimersByTime(15_000);
  const db = await opening;
  onTestFinished(() => db.backend.close());
  for (const number of [1, 2])
    expect(await db.query('select $1::int as number', [number])).toEqual([{ number }]);
});
