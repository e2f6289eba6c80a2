import { existsSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { exports as exportsOf } from 'resolve.exports';
import { Bestiary } from '../games/mtcg/bestiary.js';
import type { Plugin } from '../games/mtcg/plugin.js';
import { messageOf, UserError } from '../lib/errors.js';
import { printableLine } from '../lib/printable.js';

const PACKAGE_SPECIFIER = /^((?:@[^/]+\/)?[^./][^/]*)(\/.+)?$/;

/**
 * The built-in species and those of some plugins. Each specifier is a file, a folder or an installed
 * package, as seen from the current directory.
 *
 * @example
 * const bestiary = await loadBestiary(['./my-monsters.js', 'mtcg-swamp']);
 */
export async function loadBestiary(specifiers: readonly string[]): Promise<Bestiary> {
  const bestiary = new Bestiary();
  const loaded = new Set<string>();
  for (const specifier of specifiers) {
    try {
      const file = realpathSync(locate(specifier));
      if (!loaded.has(file)) bestiary.add(await importPlugin(file));
      loaded.add(file);
    } catch (error) {
      const [cause] = messageOf(error).split('\n');
      throw new UserError(printableLine(`Cannot load the plugin ${specifier}: ${cause}`));
    }
  }
  return bestiary;
}

async function importPlugin(file: string): Promise<Plugin> {
  const { default: exported } = await import(pathToFileURL(file).href);
  // CommonJS that was compiled from `export default` keeps the value one level down.
  const plugin = exported?.default ?? exported;
  if (typeof plugin === 'object' && plugin !== null) return plugin;
  throw new Error('its default export must be an object with name, version and species');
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
