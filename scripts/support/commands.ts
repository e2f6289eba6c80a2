import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { cleanEnv, launch } from '../../test/support/processes.js';

const LIMIT_MS = 900_000;

/** Runs a program that must succeed, and gives its standard output. */
export function run(cwd: string, program: string, ...args: string[]): string {
  const options = { cwd, env: cleanEnv(), timeout: LIMIT_MS, encoding: 'utf8' } as const;
  const { status, error, stdout, stderr } = spawnSync(program, args, options);
  if (status !== 0) throw error ?? new Error(`${[program, ...args].join(' ')} failed:\n${stdout}${stderr}`);
  return stdout;
}

/** Through npm's own script, since Windows cannot start `npm.cmd` without a shell. */
export function npm(cwd: string, ...args: string[]): string {
  const script = process.env.npm_execpath;
  if (!script) throw new Error('Start this with npm run.');
  return run(cwd, process.execPath, script, ...args);
}

/** The `mtcg` command of the package in the folder `home`. */
export const commandIn = (home: string) => join(home, 'dist/cli/main.js');

export interface Server {
  url: string;
  output: { stdout: string; stderr: string };
}

/** Runs `mtcg serve` from the package in `home`, on a free port, for as long as `work` takes. */
export async function withServer<T>(
  home: string,
  flags: readonly string[],
  options: { cwd?: string; env?: object },
  work: (server: Server) => Promise<T>,
): Promise<T> {
  const args = [commandIn(home), 'serve', '--port=0', ...flags];
  const { child, output, ended } = launch(process.execPath, args, { ...options, timeout: LIMIT_MS });
  try {
    const url = await new Promise<string>((resolve, reject) => {
      child.stderr.on('data', () => {
        const [, url] = /listening on (\S+) /.exec(output.stderr) ?? [];
        if (url) resolve(url);
      });
      ended.then(() => reject(new Error(`The server did not start: ${output.stderr}`)));
    });
    return await work({ url, output });
  } finally {
    child.kill();
    await ended;
  }
}
