import { pathToFileURL } from 'node:url';
import { expect, it } from 'vitest';
import { packageFile } from '../../src/lib/package-file.js';
import { pluginFile } from '../support/plugins.js';
import { run } from '../support/processes.js';

/** Ends threads at moments all over their start, and over the load of a further module of tasks. */
const SCRIPT = `
  import { setTimeout as sleep } from 'node:timers/promises';
  import { Threads } from '${pathToFileURL(packageFile('dist/workers/threads.js'))}';
  const filename = ${JSON.stringify(packageFile('dist/contests/running/tasks.js'))};
  let thread;
  process.on('worker', (started) => { thread = started; });

  async function load(endAfterMs) {
    const threads = new Threads(1, [], { warn() {}, error() {}, info() {} });
    const startedMs = performance.now();
    const loading = threads.start().then(() => threads.run('none', null, { filename })).catch(() => {});
    await (endAfterMs ? sleep(endAfterMs) : loading);
    const tookMs = performance.now() - startedMs;
    await Promise.all([threads.close(), thread.terminate(), loading]);
    return tookMs;
  }
  const wholeMs = await load();
  for (let step = 10; step < 40; step++) await load((wholeMs * step) / 40);
  console.log('survived');`;

it('a thread that is ended while it loads does not take the process with it', async () => {
  expect(await run(process.execPath, [pluginFile(SCRIPT)])).toMatchObject({ code: 0, stdout: 'survived\n' });
});
