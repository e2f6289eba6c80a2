// What a `Replayer` starts. The plugins run in a thread of it, under the usual guards.
import { pino } from 'pino';
import { messageOf } from '../../lib/errors.js';
import { Threads } from '../threads.js';
import type { ReplayerTask } from './replayer.js';

let threads: Threads | undefined;

process.on('message', async ({ specifiers, sources, name, task }: ReplayerTask) => {
  threads ??= new Threads(1, specifiers, pino({ level: 'silent' }), { sources });
  const answer = await threads.run(name, task).then(
    (result) => ({ result }),
    (error: unknown) => ({ error: messageOf(error) }),
  );
  process.send?.(answer);
});
process.on('disconnect', () => process.exit());
