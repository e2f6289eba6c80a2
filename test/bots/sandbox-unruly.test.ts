import { execFile } from 'node:child_process';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { expect, it } from 'vitest';
import { packageFile } from '../../src/lib/package-file.js';
import { startBot } from '../../src/workers/sandbox/bot.js';
import { answerOf, answersOf, moving, TURN } from './answers.js';
import { UNRULY } from './unruly.js';

/** Shows its dice, the engine's count of steps, and how deep the stack goes. */
const WITNESS = moving(`let steps = 0, depth = 0;
  while (fuel() > 0.98) steps++;
  try { (function down() { depth++; down(); })(); } catch {}
  console.log('here');
  return [steps, depth, roll(1000)];`);
const undisturbed = await answersOf(WITNESS);

it.each(Object.entries(UNRULY))('a bot that %s loses, and harms no other', async (_name, unruly) => {
  const rival = await startBot(WITNESS, 'dice');
  expect(await answerOf(unruly.source)).toEqual({
    fault: expect.stringMatching(unruly.fault),
    timedOut: unruly.slow === true,
  });
  expect(await answersOf(WITNESS)).toEqual(undisturbed);
  expect(rival.move(TURN)).toHaveProperty('move', expect.any(Array));
  expect(undisturbed.answers[0].move[1]).toBeGreaterThan(1000);
  rival.close();
});

it('a bot that runs out of memory and then of time is not worth another try', async () => {
  const source = `try { new ArrayBuffer(1 << 30); } catch {} (${UNRULY.loopsInBuiltIn.source.slice(15)})({});`;
  expect(await answerOf(source)).toMatchObject({ fault: expect.stringMatching('memory'), timedOut: false });
});

it('memory stays level over bots whose instances are reused or thrown away', async () => {
  const { hoards, evaluatesDeeply, recurses, returnsHugeText, chainsPromises } = UNRULY;
  const sources = [hoards, evaluatesDeeply, recurses, returnsHugeText, chainsPromises].map(
    (bot) => bot.source,
  );
  const script = `
    import { startBot } from '${pathToFileURL(packageFile('dist/workers/sandbox/bot.js'))}';
    const peaks = [];
    for (const rounds of [20, 40]) {
      for (const source of Array(rounds).fill(${JSON.stringify(sources)}).flat()) {
        const bot = await startBot(source, '');
        if (!bot.move(${JSON.stringify(TURN)}).fault) process.exit(1);
        bot.close();
      }
      peaks.push(process.resourceUsage().maxRSS / 1024);
    }
    console.log(JSON.stringify(peaks));`;
  const { stdout } = await promisify(execFile)(process.execPath, ['--input-type=module', '-e', script]);
  const [earlyMiB, lateMiB] = JSON.parse(stdout);
  // The later hoarders alone fill over 1,000 MiB.
  expect(lateMiB - earlyMiB).toBeLessThan(150);
});
