import { deepEqual, match } from 'node:assert/strict';
import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { blocksOf } from '../../test/docs/markdown.js';
import { SHELL_PRELUDE } from '../../test/docs/shell.js';
import { run } from '../../test/support/processes.js';
import { check } from '../support/checks.js';
import { withServer } from '../support/commands.js';
import { CHECKOUT } from './builds.js';

/** Runs the examples of the release's manual, word for word, with the checkout in that release's place. */
export async function checkManual(home: string, cwd: string): Promise<void> {
  const blocks = (page: string, language: string): string[] => blocksOf(join(home, page), language);
  mkdirSync(join(cwd, 'node_modules'));
  symlinkSync(CHECKOUT, join(cwd, 'node_modules/mtcg'), 'junction');
  writeFileSync(join(cwd, 'hands.mjs'), blocks('README.md', 'js')[0]);
  writeFileSync(join(cwd, 'undercut.mjs'), blocks('docs/games.md', 'js')[0]);
  writeFileSync(join(cwd, 'program.mjs'), blocks('docs/commands.md', 'js')[0]);

  async function shell(script: string, address = ''): Promise<string> {
    const options = { cwd, env: { ADDRESS: address } };
    const { code, stdout, stderr } = await run('bash', ['-c', `${SHELL_PRELUDE}\n${script}`], options);
    deepEqual(
      { code, stderr: stderr.replace(/^(Verified:|Played twice|See it again) .*\n/gm, '') },
      { code: 0, stderr: '' },
    );
    return stdout;
  }

  async function checkCurls(flags: readonly string[], pages: readonly string[]): Promise<void> {
    await withServer(CHECKOUT, ['--ephemeral', ...flags], { cwd }, async ({ url }) => {
      for (const page of pages) {
        const calls = blocks(page, 'sh').filter((block) => /curl |^cat > /m.test(block));
        const script = calls.map((block) => `(${block}wait)`).join('\n');
        await check(`the calls of ${page} hold`, async () =>
          match(await shell(script, new URL(url).host), /wins|Draw/),
        );
      }
    });
  }

  await check('its program runs', async () => match(await shell('node program.mjs'), /Status: 'ok'.*wins/s));
  for (const page of ['README.md', 'docs/games.md']) {
    const line = blocks(page, 'sh').find((block) => /mtcg play .*--plugin/.test(block));
    await check(`the game of ${page} plays as it shows`, async () =>
      deepEqual(await shell(line), blocks(page, 'text').at(-1)),
    );
  }
  await checkCurls(['--restock'], ['README.md', 'docs/api.md', 'docs/tournaments.md', 'docs/ladders.md']);
  await checkCurls(['--plugin', 'undercut.mjs'], ['docs/games.md']);
}
