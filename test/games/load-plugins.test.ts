import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { UserError } from '../../src/lib/errors.js';
import { packageFile } from '../../src/lib/package-file.js';
import { loadPlugins } from '../../src/workers/load-plugins.js';

const plugin = (name, species = name) => `{
  name: '${name}', version: '1',
  species: ({ Monster }) => [class extends Monster { static species = '${species}'; static description = 'New.'; }],
}`;

const FILES = {
  'game/common.cjs': `module.exports = ${plugin('common')}`,
  'game/compiled.cjs': `exports.__esModule = true; exports.default = ${plugin('compiled')}`,
  'game/folder/index.js': `module.exports = ${plugin('folder')}`,
  'node_modules/@pack/esm/package.json': JSON.stringify({
    type: 'module',
    exports: { '.': { types: './none.d.ts', import: './main.js' }, './extra': { import: './more.js' } },
  }),
  'node_modules/@pack/esm/main.js': `export default ${plugin('esm')}`,
  'node_modules/@pack/esm/more.js': `export default ${plugin('extra')}`,
  'node_modules/old/package.json': JSON.stringify({ main: 'lib/old' }),
  'node_modules/old/lib/old.js': `module.exports = ${plugin('old')}`,
  'game/empty/notes.txt': '',
  'game/throws.mjs': 'throw new Error("first line\\nsecond line")',
  'game/no-default.mjs': 'export const name = "none"',
  'game/clash.mjs': `export default ${plugin('clash', 'dragon')}`,
};

const home = process.cwd();
const root = mkdtempSync(join(tmpdir(), 'mtcg-plugins-'));

beforeAll(() => {
  for (const [path, text] of Object.entries(FILES)) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), text);
  }
  process.chdir(join(root, 'game'));
});

afterAll(() => {
  process.chdir(home);
  rmSync(root, { recursive: true });
});

test.each([
  ['./common.cjs', 'common'],
  ['compiled.cjs', 'compiled'],
  ['folder', 'folder'],
  ['@pack/esm', 'esm'],
  ['@pack/esm/extra', 'extra'],
  ['old', 'old'],
  [packageFile('examples/plugin'), 'crypt'],
])('loads %s', async (specifier, name) => {
  expect((await loadPlugins([specifier])).versions.games.plugins).toMatchObject([{ Name: name }]);
});

test('one plugin named twice is loaded once', async () => {
  expect((await loadPlugins(['folder', './folder/index.js'])).versions.games.plugins).toHaveLength(1);
});

test.each([
  ['./missing.js', /no such file, folder or package/],
  ['missing', /no such file, folder or package/],
  ['empty', /no index\.js/],
  ['throws.mjs', /first line$/],
  ['no-default.mjs', /default export must be an object/],
  ['clash.mjs', /"dragon" is taken/],
])('refuses %s in one line that names it', async (specifier, cause) => {
  const error = await loadPlugins([specifier]).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(UserError);
  expect(error.message).toContain(`Cannot load the plugin ${specifier}: `);
  expect(error.message).toMatch(cause);
});
