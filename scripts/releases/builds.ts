import { cpSync, existsSync, mkdirSync, mkdtempSync, renameSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { packageFile } from '../../src/lib/package-file.js';
import { npm, run } from '../support/commands.js';

export interface Release {
  version: string;
  commit: string;
}

/** From the oldest. */
export const RELEASES: readonly Release[] = [
  { version: '1.0.0', commit: 'db44c4692c18c7e4c7b9f0044dafc28baa18c43d' },
  { version: '1.1.0', commit: '842b473601061912e6b67bbf5dd27c02513b8bd9' },
  { version: '2.0.0', commit: '4941a4256cd094dd1b20f9f5d26d59b0ed8401ea' },
];

export const CHECKOUT = packageFile('');
const CACHE = packageFile('node_modules/.cache/mtcg-releases');

/** The folder of a release, installed from its own lock file and built. The first call makes it. */
export function buildOf(release: Release): string {
  const home = join(CACHE, release.commit);
  if (existsSync(home)) return home;
  requireInHistory(release);
  mkdirSync(CACHE, { recursive: true });
  // TypeScript cannot write the declarations of a project that lies inside node_modules.
  const outside = mkdtempSync(join(tmpdir(), 'mtcg-release-'));
  // It gets its name only when it is whole, so an interrupted build is never taken for a finished one.
  const draft = mkdtempSync(join(CACHE, 'draft-'));
  try {
    run(CHECKOUT, 'git', 'archive', '--output', join(outside, 'source.tar'), release.commit);
    run(outside, 'tar', '-xf', 'source.tar');
    npm(outside, 'ci', '--include=dev', '--ignore-scripts', '--no-audit');
    npm(outside, 'run', 'build');
    cpSync(outside, draft, { recursive: true, verbatimSymlinks: true });
    // Another run may have been quicker.
    if (!existsSync(home)) renameSync(draft, home);
  } finally {
    for (const folder of [outside, draft]) rmSync(folder, { recursive: true, force: true });
  }
  return home;
}

/** A module of the package in `home`. */
export function importFrom(home: string, file: string) {
  return import(pathToFileURL(join(home, file)).href);
}

function requireInHistory({ version, commit }: Release): void {
  try {
    run(CHECKOUT, 'git', 'cat-file', '-e', `${commit}^{commit}`);
  } catch {
    throw new Error(
      `Release ${version} (commit ${commit.slice(0, 7)}) is not in this folder's git history. Use a full clone, or run git fetch --unshallow.`,
    );
  }
}
