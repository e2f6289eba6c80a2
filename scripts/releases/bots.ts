import { deepEqual, equal, ok } from 'node:assert/strict';
import { readdirSync, writeFileSync } from 'node:fs';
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

/** The release is stopped in the middle of a round robin of bots, with a bot pending on a ladder. The checkout finishes both. */
export async function finishContestsOfBots(
  samples: Samples,
  databaseUrl: string,
  scratch: string,
): Promise<void> {
  const store = ['--database-url', databaseUrl];
  const thinks =
    'export default ({ moves, roll, fuel }) => { while (fuel() > 0.8); return moves[roll(moves.length)]; };';
  const settings = { Name: 'Bots', Format: 'round-robin', Game: 'connect4', Battles: 4 };
  await samples.withOldServer(store, async ({ url }) => {
    await samples.fillWithSamples(url);
    const { admin, ...players } = await samples.logInAll(url);
    async function open(Id: string, Ladder: boolean) {
      await admin('POST', '/tournaments', { ...settings, Id, Ladder });
      for (const player of Object.values<typeof admin>(players).slice(0, 3))
        await player('PUT', `/tournaments/${Id}/bot`, Buffer.from(thinks));
    }
    await open('final', false);
    await admin('POST', '/tournaments/final/start');
    while ((await admin('GET', '/tournaments/final?wait=0.1')).Round === 0);
    await open('climb', true);
    equal((await admin('GET', '/tournaments/final')).Status, 'running');
    ok((await admin('GET', '/tournaments/climb')).Pending > 0);
  });
  const record = await samples.withNewServer(store, async ({ url }) => {
    const anyone = samples.callerFor(url);
    equal((await anyone('GET', '/tournaments/final?wait=120')).Status, 'finished');
    while ((await anyone('GET', '/tournaments/climb?wait=0.2')).Pending > 0);
    for (const id of ['final', 'climb']) {
      const matches: { BattleIds: string[] }[] = await anyone('GET', `/tournaments/${id}/matches`);
      deepEqual(matches.map(({ BattleIds }) => BattleIds.length).filter(Boolean), [4, 4, 4]);
    }
    return anyone('GET', '/tournaments/final/record');
  });
  audit(store);
  const file = join(scratch, 'final.json');
  writeFileSync(file, JSON.stringify(record));
  run(scratch, process.execPath, commandIn(CHECKOUT), 'replay', file);
}
