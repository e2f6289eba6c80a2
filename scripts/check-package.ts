// Installs mtcg outside the checkout, in each way that the manual offers, and uses it there.
// The clone and the git URL see only what is committed.
import { equal, match, ok, throws } from 'node:assert/strict';
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { packageFile } from '../src/lib/package-file.js';
import { VERSION } from '../src/lib/version.js';
import { codeIn, rowsOf } from '../test/docs/markdown.js';
import { inWat } from '../test/sandbox/support.js';
import { check, reportTally } from './support/checks.js';
import { npm, run, withServer } from './support/commands.js';

const CHECKOUT = packageFile('');
const TARBALL = `mtcg-${VERSION}.tgz`;
const scratch = mkdtempSync(join(tmpdir(), 'mtcg-package-'));

/** `--no` keeps npm from fetching a package of that name, should ours be missing. */
function mtcg(cwd: string, ...args: string[]): string {
  return npm(cwd, 'exec', '--no', '--', 'mtcg', ...args);
}

function servesWithPlugin(cwd: string, home: string): Promise<void> {
  return withServer(home, ['--plugin', join(home, 'examples/plugin')], { cwd }, async ({ url }) => {
    const body = JSON.stringify({ Username: 'red', Password: 'red' });
    equal((await fetch(`${url}/users`, { method: 'POST', body })).status, 201);
    const species = await fetch(`${url}/species`, { headers: { Authorization: 'Bearer red-mtcgToken' } });
    match(await species.text(), /"vampire"/);
    match(await (await fetch(`${url}/docs/swagger-ui-bundle.js`)).text(), /SwaggerUIBundle/);
    const page = await (await fetch(url, { headers: { Accept: 'application/xhtml+xml' } })).text();
    match(await (await fetch(url + /\/site\/[\w-]+\.js/.exec(page))).text(), /Tournaments/);
  });
}

/** An example bot wins a tournament's battle against a player who makes one move and resigns. */
function hostsMovesAndBot(cwd: string, home: string): Promise<void> {
  return withServer(home, ['--ephemeral'], { cwd }, async ({ url }) => {
    async function call(name: string, method: string, path: string, body?: string) {
      const headers = { Authorization: `Bearer ${name}-mtcgToken` };
      const response = await fetch(url + path, { method, headers, body });
      ok(response.ok, `${method} ${path} gave ${response.status}`);
      return response.json();
    }
    for (const Username of ['admin', 'red', 'blue'])
      await call(Username, 'POST', '/users', JSON.stringify({ Username, Password: 'secret' }));
    const settings = { Id: 'cup', Name: 'Cup', Game: 'connect4', Format: 'knockout', Battles: 1 };
    await call('admin', 'POST', '/tournaments', JSON.stringify(settings));
    await call(
      'red',
      'PUT',
      '/tournaments/cup/bot/random.py',
      readFileSync(join(home, 'examples/bots/random.py'), 'utf8'),
    );
    await call('blue', 'PUT', '/tournaments/cup/entry');
    await call('admin', 'POST', '/tournaments/cup/start');
    const [{ Battle, Number: first }] = await call('blue', 'GET', '/turns?wait=60');
    const move = JSON.stringify({ Number: first, Move: 4 });
    equal((await call('blue', 'POST', `/battles/${Battle}/moves?wait=60`, move)).Number, first + 2);
    equal((await call('blue', 'POST', `/battles/${Battle}/resign`)).Result.Winner, 'red');
  });
}

/** The file of a compiled bot that always plays this column. */
function compiledBot(column: number): string {
  const file = join(scratch, `column-${column}.wasm`);
  const print = '(call $print (i32.const 1) (i32.const 0) (i32.const 2))';
  writeFileSync(file, inWat(print, { data: `${column}\\n` }).bytes);
  return file;
}

/** `install` fills the empty folder, and returns where the package then is. */
async function tryInstalled(name: string, install: (folder: string) => string): Promise<void> {
  console.log(`From ${name}`);
  const folder = mkdtempSync(join(scratch, 'project-'));
  const startedMs = performance.now();
  const home = await check('installs', () => install(folder));
  if (!home) return;
  console.log(`        That took ${((performance.now() - startedMs) / 1000).toFixed(1)} s.`);
  await check('mtcg demo', () => match(mtcg(folder, 'demo'), / 1\. .*Battle id: /s));
  await check('mtcg war', () => match(mtcg(folder, 'war', '--seed', '7'), /wins after \d+ rounds/));
  await check('mtcg serve --plugin', () => servesWithPlugin(folder, home));
  await check('mtcg play, with a bot in JavaScript', () =>
    match(mtcg(folder, 'play', 'connect4', join(home, 'examples/bots/random.js'), 'computer'), /wins\.|Draw/),
  );
  await check('mtcg play, with bots in WebAssembly', () =>
    match(mtcg(folder, 'play', 'connect4', compiledBot(1), compiledBot(2)), /column-1\.wasm wins\./),
  );
  await check('a battle with moves, against a bot in Python', () => hostsMovesAndBot(folder, home));
  await check('mtcg check', () =>
    withServer(home, ['--ephemeral', '--log-level=silent'], { cwd: folder }, async ({ url }) =>
      match(mtcg(folder, 'check', url), /passed, 0 failed/),
    ),
  );
  await check('import', () => {
    const code = "console.log(Object.keys(await import('mtcg')).join())";
    match(run(folder, process.execPath, '--input-type=module', '--eval', code), /startServer/);
  });
}

/** Runs the manual's command for another project that names `example`, with `source` in its place. */
function asDependency(folder: string, example: string, source: string): string {
  const commands = rowsOf('docs/commands.md', 'For', 'Run').flatMap(([, cell]) => codeIn(cell));
  const command = commands.find((line) => line.endsWith(example) && !line.includes('--global'));
  ok(command, `docs/commands.md has no command that installs ${example}.`);
  writeFileSync(join(folder, 'package.json'), '{"private": true}');
  npm(folder, ...command.split(' ').slice(1, -1), '--engine-strict', '--no-audit', source);
  return join(folder, 'node_modules', 'mtcg');
}

try {
  const tarballs = join(scratch, 'tarballs');
  mkdirSync(tarballs);
  await tryInstalled('a fresh clone', (folder) => {
    run(scratch, 'git', 'clone', '--quiet', CHECKOUT, folder);
    npm(folder, 'ci', '--no-audit');
    // Packed here, where no earlier build can lend it a file.
    npm(folder, 'pack', '--pack-destination', tarballs);
    console.log(`        Its tarball has ${(statSync(join(tarballs, TARBALL)).size / 1e6).toFixed(1)} MB.`);
    return folder;
  });
  await tryInstalled('a clone without development packages', (folder) => {
    run(scratch, 'git', 'clone', '--quiet', CHECKOUT, folder);
    throws(() => npm(folder, 'ci', '--omit=dev', '--no-audit'), /^mtcg is not built.*npm ci --include=dev/m);
    npm(folder, 'ci', '--include=dev', '--no-audit');
    npm(folder, 'ci', '--omit=dev', '--no-audit');
    ok(!existsSync(join(folder, 'node_modules', 'typescript')));
    return folder;
  });
  await tryInstalled('npm pack', (folder) =>
    asDependency(folder, `/path/to/${TARBALL}`, join(tarballs, TARBALL)),
  );
  await tryInstalled('a git URL', (folder) =>
    asDependency(folder, 'git+file:///path/to/checkout', `git+${pathToFileURL(CHECKOUT)}`),
  );
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
reportTally('package');
