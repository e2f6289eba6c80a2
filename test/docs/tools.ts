import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { packageFile } from '../../src/lib/package-file.js';
import { run } from '../support/processes.js';
import { hasPostgres, scratchFolder } from '../support/stores.js';

/** For tests that are not about the store: whichever starts sooner. */
export const QUICK_BACKEND = hasPostgres ? 'postgres' : 'embedded';

/** Runs a script of a development dependency, which must succeed, and returns its output. */
export async function tool(script, args, options = {}) {
  const path = packageFile(`node_modules/${script}`);
  const { code, stdout, stderr } = await run(process.execPath, [path, ...args], options);
  expect(code, stdout + stderr).toBe(0);
  return stdout;
}

/** A folder outside the checkout in which `mtcg` and the named packages can be imported. */
export function projectWith(...packages) {
  const folder = scratchFolder();
  const modules = join(folder, 'node_modules');
  mkdirSync(modules);
  writeFileSync(join(folder, 'package.json'), '{"type": "module"}');
  symlinkSync(packageFile(''), join(modules, 'mtcg'), 'junction');
  for (const name of packages)
    symlinkSync(packageFile(`node_modules/${name}`), join(modules, name), 'junction');
  return folder;
}
