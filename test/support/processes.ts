import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { fileURLToPath } from 'node:url';

export const MTCG = fileURLToPath(new URL('../../dist/cli/main.js', import.meta.url));

/** A test's processes live too briefly for optimised code to pay. Scripts that use this file keep it. */
export const BRIEF_LIFE_FLAGS = process.env.VITEST ? ['--liftoff-only', '--no-opt'] : [];

/** The developer's own settings must not reach a test's server, and least of all their database. */
export function cleanEnv(extra = {}) {
  const kept = Object.entries(process.env).filter(([name]) => !/^(MTCG_|DATABASE_URL$)/.test(name));
  return { ...Object.fromEntries(kept), ...extra };
}

/** Starts a program, and collects its output. `ended` gives the exit code, or the signal's name. */
export function launch(command, args, { env, ...options } = {}) {
  const child = spawn(command, args, { env: cleanEnv(env), ...options });
  const output = { stdout: '', stderr: '' };
  for (const name of ['stdout', 'stderr']) {
    child[name]?.setEncoding('utf8').on('data', (text) => {
      output[name] += text;
    });
  }
  const ended = once(child, 'close').then(([code, signal]) => code ?? signal);
  return { child, output, ended };
}

export function launchMtcg(args, { nodeFlags = [], ...options } = {}) {
  return launch(process.execPath, [...BRIEF_LIFE_FLAGS, ...nodeFlags, MTCG, ...args], options);
}

async function endOf({ output, ended }) {
  const code = await ended;
  return { code, ...output };
}

export const run = (command, args, options = {}) => endOf(launch(command, args, options));
export const mtcg = (args, options = {}) => endOf(launchMtcg(args, options));

/** `mtcg serve` as a process of its own, on a free port unless `flags` name one. `stop` gives its exit code. */
export async function spawnServer(flags, options = {}) {
  const { child, output, ended } = launchMtcg(['serve', '--port', '0', ...flags], options);
  const url = await new Promise((resolve, reject) => {
    child.stderr.on('data', () => {
      const listening = /listening on (\S+) /.exec(output.stderr);
      if (listening) resolve(listening[1]);
    });
    ended.then(() => reject(new Error(`The server did not start: ${output.stderr}`)));
  });
  function stop(signal = 'SIGTERM') {
    child.kill(signal);
    return ended;
  }
  return { url, port: Number(new URL(url).port), child, output, ended, stop };
}
