import { copyFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import * as exported from '../../src/index.js';
import { packageFile } from '../../src/lib/package-file.js';
import { run } from '../support/processes.js';
import { blocksOf } from './markdown.js';
import { projectWith, tool } from './tools.js';

const cwd = projectWith('@types');
writeFileSync(join(cwd, 'from-code.js'), blocksOf('docs/commands.md', 'js')[0]);

it('the package exports a server and the games', () => {
  expect(Object.keys(exported).sort()).toEqual(['mtcg', 'startServer', 'war']);
});

it("the example plugins and the manual's code fit the package's types", async () => {
  copyFileSync(packageFile('examples/plugin/index.js'), join(cwd, 'crypt.js'));
  for (const name of ['blotto.js', 'dilemma.js', 'kuhn.js'])
    copyFileSync(packageFile(`examples/games/${name}`), join(cwd, name));
  writeFileSync(join(cwd, 'undercut.js'), blocksOf('docs/games.md', 'js')[0]);
  writeFileSync(join(cwd, 'tictactoe.js'), blocksOf('docs/moves.md', 'js')[0]);
  copyFileSync(packageFile('examples/players/player.mts'), join(cwd, 'player.mts'));
  writeFileSync(join(cwd, 'swamp.js'), blocksOf('docs/plugins.md', 'js')[0]);
  writeFileSync(
    join(cwd, 'misuse.ts'),
    `// @ts-expect-error Types that let this through would prove nothing.
     export const plugin: import('mtcg').Plugin = { name: 'a', version: '1', species: () => [class {}] };
     export const game: import('mtcg').PluginGame<string> = {
       name: 'a',
       description: 'b',
       // @ts-expect-error An entry has the type that the game gives it.
       play: ({ entries }) => ({ winner: null, rounds: [{ sum: entries[0] * 2 }] }),
     };`,
  );
  // Plain JavaScript gives a method's parameters no type, not even where it overrides a typed one.
  const checks = { strict: true, noImplicitAny: false, checkJs: true, skipLibCheck: true, noEmit: true };
  const compilerOptions = { ...checks, target: 'ES2023', module: 'NodeNext', types: ['node'] };
  writeFileSync(join(cwd, 'tsconfig.json'), JSON.stringify({ compilerOptions }));
  await tool('typescript/bin/tsc', [], { cwd });
});

it("the manual's code runs, and ends by itself", async () => {
  const { code, stdout, stderr } = await run(process.execPath, ['from-code.js'], { cwd });
  expect(code, stderr).toBe(0);
  expect(stdout).toMatch(/Status: 'ok'.*(red|blue) wins/s);
});
