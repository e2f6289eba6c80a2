import { deepEqual, equal } from 'node:assert/strict';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { commandIn, run } from '../support/commands.js';
import { CHECKOUT } from './builds.js';
import { audit, type Samples } from './samples.js';

/** Its moves show whether it has kept its variables. */
const COUNTS = 'let count = 0; export default () => ++count;';

/**
 * The release begins a battle against a bot that its owner then replaces. The checkout goes on with it, in the same store and in
 * one restored from the release's backup, and plays the release's example bots.
 */
export async function goOnAgainstBot(
  samples: Samples,
  home: string,
  databaseUrl: string,
  scratch: string,
): Promise<void> {
  const store = ['--database-url', databaseUrl];
  const Battle = await samples.withOldServer(store, async ({ url }) => {
    await samples.fillWithSamples(url);
    const { red, blue } = await samples.logInAll(url);
    async function send(source: string) {
      await red('PUT', '/tournaments/bots/bot', Buffer.from(source));
      await red('GET', '/tournaments/bots/entry?wait=60');
    }
    await send(COUNTS);
    const turn = await blue('POST', '/battles?game=connect4&computer=now&ladder=bots&opponent=red');
    await send('export default () => 6;');
    if (turn.Seat === 1) await blue('GET', `/battles/${turn.Battle}/turn?after=1&wait=60`);
    await blue('POST', `/battles/${turn.Battle}/moves?wait=60`, { Number: turn.Seat + 1, Move: 7 });
    return turn.Battle;
  });
  const [backup, copy] = [join(scratch, 'bots.jsonl'), ['--data-dir', join(scratch, 'restored')]];
  run(scratch, process.execPath, commandIn(home), 'backup', backup, ...store);
  run(scratch, process.execPath, commandIn(CHECKOUT), 'restore', backup, ...copy);

  for (const flags of [store, copy]) {
    await samples.withNewServer(flags, async ({ url }) => {
      const { blue } = await samples.logInAll(url);
      const { Number: number, Seat } = await blue('GET', `/battles/${Battle}/turn`);
      const { View, Result } = await blue('POST', `/battles/${Battle}/moves?wait=60`, {
        Number: number,
        Move: 7,
      });
      equal(Result, null);
      deepEqual(View.Columns.slice(0, Seat + 2), Array(Seat + 2).fill([1 - Seat]));
    });
    audit(flags);
  }
  for (const file of readdirSync(join(home, 'examples/bots')).filter((name) => !name.endsWith('.cpp'))) {
    const bot = join(home, 'examples/bots', file);
    const log = run(scratch, process.execPath, commandIn(CHECKOUT), 'play', 'connect4', bot, 'computer');
    equal(log.includes('forfeit'), false, `${file} forfeits: ${log}`);
  }
}
