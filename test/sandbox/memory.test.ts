import { pathToFileURL } from 'node:url';
import { expect, it } from 'vitest';
import { packageFile } from '../../src/lib/package-file.js';
import { SHORT_CLOCK, UNRULY } from '../bots/unruly.js';
import { run } from '../support/processes.js';
import { SIGHT, setupOf } from './answers.js';

it('memory stays level over bots whose instances are reused or thrown away', async () => {
  const setups = UNRULY.filter(({ deed }) => ['hoards', 'recurses', 'reads a file'].includes(deed)).map(
    ({ source }) => setupOf({ ...source, bytes: [...source.bytes] }, { clock: SHORT_CLOCK }),
  );
  const script = `
    import { Bot } from '${pathToFileURL(packageFile('dist/sandbox/bot.js'))}';
    const peaks = [];
    for (const rounds of [6, 12]) {
      for (const { source, ...setup } of Array(rounds).fill(${JSON.stringify(setups)}).flat()) {
        const bot = new Bot({ ...setup, source: { ...source, bytes: Buffer.from(source.bytes) } });
        try { bot.load(); bot.move(${JSON.stringify(SIGHT)}, 0); process.exit(1); } catch {}
        bot.close();
      }
      peaks.push(process.resourceUsage().maxRSS / 1024);
    }
    console.log(JSON.stringify(peaks));`;
  const [earlyMiB, lateMiB] = JSON.parse(
    (await run(process.execPath, ['--input-type=module', '-e', script])).stdout,
  );
  // The later hoarders alone fill over 4,000 MiB.
  expect(lateMiB - earlyMiB).toBeLessThan(300);
});
