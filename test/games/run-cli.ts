import { spawnSync } from 'node:child_process';
import { packageFile } from '../../src/lib/package-file.js';

/** Runs the built `mtcg` to its end. */
export function runCli(args: string[], input = '') {
  const { status, stdout, stderr } = spawnSync(process.execPath, [packageFile('dist/cli/main.js'), ...args], {
    input,
    encoding: 'utf8',
  });
  return { status, stdout, stderr };
}

export const ONE_LINE = /^[^\n]+\n$/;
