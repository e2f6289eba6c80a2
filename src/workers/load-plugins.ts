import { createHash } from 'node:crypto';
import { existsSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { isDeepStrictEqual } from 'node:util';
import { exports as exportsOf } from 'resolve.exports';
import type { GameList } from '../games/game-list.js';
import { GameVersions, type LoadedPlugin, readPlugin } from '../games/game-versions.js';
import type { GamePlugin } from '../games/plugins/types.js';
import { messageOf, UserError } from '../lib/errors.js';
import { printableLine } from '../lib/printable.js';
import { takeOverDefaultLocale } from './dialects/locale.js';
import { settlePowers } from './dialects/powers.js';
import { withImportedFiles } from './imported-files.js';
import { whileLoading } from './purity.js';
import type { Loaded, PluginSource } from './tasks.js';

export type LoadedPlugins = Pick<Loaded, 'sources' | 'missing'> & { versions: GameVersions };

/** Once for a thread, before its first plugin. */
let settlingDialect: Promise<void> | undefined;

const PACKAGE_SPECIFIER = /^((?:@[^/]+\/)?[^./][^/]*)(\/.+)?$/;

/**
 * The built-in games, and those of some plugins. Each specifier is a file, a folder or an installed
 * package, as seen from the current directory.
 *
 * @example
 * const { versions } = await loadPlugins(['./my-monsters.js', 'mtcg-swamp']);
 */
export async function loadPlugins(specifiers: readonly string[]): Promise<LoadedPlugins> {
  let versions = new GameVersions();
  const sources: PluginSource[] = [];
  for (const specifier of specifiers) {
    try {
      const file = realpathSync(locate(specifier));
      if (sources.some((source) => source.file === file)) continue;
      const { plugin, hashes } = await loadFile(file);
      versions = await whileLoading(async () => new GameVersions([...versions.plugins, plugin]));
      sources.push({ id: plugin.id, file, hashes });
    } catch (error) {
      throw new UserError(failureLine(specifier, error));
    }
  }
  refuseTakenNames(versions.games, sources);
  return { versions, sources, missing: {} };
}

/** Checks only the versions that play new battles. An older one may use a name that a built-in game has taken since. */
function refuseTakenNames({ games }: GameList, sources: readonly PluginSource[]): void {
  for (const { id, file } of sources) {
    for (const game of games.filter(({ plugin }) => plugin === id)) {
      const holder = games.find(({ name }) => name === game.name);
      if (holder === game) continue;
      const owner = holder?.plugin ? `the plugin "${holder.plugin.Name}"` : 'a built-in game';
      throw new UserError(failureLine(file, `the game name "${game.name}" is taken by ${owner}`));
    }
  }
}

/** Loads those of the plugins that have not changed since the first load. A changed file is not run at all. */
export async function loadPluginsAgain(sources: readonly PluginSource[]): Promise<LoadedPlugins> {
  const plugins: LoadedPlugin[] = [];
  const missing: LoadedPlugins['missing'] = {};
  const firstHashes: PluginSource['hashes'] = Object.assign({}, ...sources.map(({ hashes }) => hashes));
  function refuseChanged(files: readonly string[]): void {
    const changed = files.find((file) => hashOf(file) !== firstHashes[file]);
    if (changed)
      throw new Error(`${changed} has changed since the server started. Put it back, or restart the server.`);
  }
  for (const { id, file, hashes } of sources) {
    try {
      refuseChanged(Object.keys(hashes));
      const loaded = await loadFile(file);
      // A file that two plugins import is listed with the first, which may have been left out.
      refuseChanged(Object.keys(loaded.hashes));
      if (!isDeepStrictEqual(loaded.plugin.id, id))
        throw new Error('its name or version has changed since the server started.');
      plugins.push(loaded.plugin);
    } catch (error) {
      missing[id.Name] = failureLine(file, error);
    }
  }
  // An older version must not play in the place of a missing one.
  const versions = new GameVersions(plugins.filter(({ id }) => !Object.hasOwn(missing, id.Name)));
  return { versions, sources, missing };
}

async function loadFile(file: string): Promise<{ plugin: LoadedPlugin; hashes: PluginSource['hashes'] }> {
  settlingDialect ??= settleDialect();
  await settlingDialect;
  const [exported, imported] = await withImportedFiles(() => whileLoading(() => importPlugin(file)));
  const hashes = Object.fromEntries([file, ...imported].map((path) => [path, hashOf(path)]));
  return { plugin: await whileLoading(() => readPlugin(exported)), hashes };
}

async function settleDialect(): Promise<void> {
  takeOverDefaultLocale();
  await settlePowers();
}

function hashOf(file: string): string {
  return createHash('sha256').update(readFileSync(file)).digest('hex');
}

function failureLine(plugin: string, error: unknown): string {
  const [cause] = messageOf(error).split('\n');
  return printableLine(`Cannot load the plugin ${plugin}: ${cause}${hintFor(error)}`);
}

function hintFor(error: unknown): string {
  // Node does not tell an importer the line.
  if (error instanceof SyntaxError) return '. node --check on its file shows where.';
  const isTypeScript = (error as NodeJS.ErrnoException | undefined)?.code === 'ERR_UNKNOWN_FILE_EXTENSION';
  return isTypeScript ? '. Compile it to JavaScript first.' : '';
}

async function importPlugin(file: string): Promise<Partial<GamePlugin>> {
  const { default: exported } = await import(pathToFileURL(file).href);
  // CommonJS that was compiled from `export default` keeps the value one level down.
  const plugin = exported?.default ?? exported;
  if (typeof plugin === 'object' && plugin !== null) return plugin;
  throw new Error('its default export must be an object with name, version, and species or games');
}

/** Node 20 resolves an `import` only from the importing file, so packages are looked up as `require` would. */
function locate(specifier: string): string {
  const path = resolve(specifier);
  if (existsSync(path) && statSync(path).isFile()) return path;

  const require = createRequire(join(process.cwd(), 'index.js'));
  const [, name, subpath = ''] = PACKAGE_SPECIFIER.exec(specifier) ?? [];
  const installed = name && require.resolve.paths(name)?.map((folder) => join(folder, name));
  const isLocal = existsSync(path);
  const folder = isLocal ? path : (installed || []).find(existsSync);
  const entry = folder && exportedFile(folder, isLocal ? '.' : `.${subpath}`);
  if (entry) return entry;
  try {
    return require.resolve(isLocal ? path : specifier);
  } catch {
    throw new Error(
      folder
        ? 'it has no index.js, and no package.json that names its entry'
        : `no such file, folder or package is found from ${process.cwd()}`,
    );
  }
}

/** The file that a package's `exports` offer to an `import`, which `require.resolve` cannot see. */
function exportedFile(folder: string, subpath: string): string | undefined {
  const manifest = join(folder, 'package.json');
  if (!existsSync(manifest)) return undefined;
  const description = JSON.parse(readFileSync(manifest, 'utf8'));
  try {
    const [target] = exportsOf(description, subpath) ?? [];
    return target && join(folder, target);
  } catch {
    // It may still offer the file to `require`.
    return undefined;
  }
}
