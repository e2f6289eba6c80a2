import { run } from '../../test/support/processes.js';

/** Answers a second under wrk, all of which must be successes. */
export async function wrk(connections: number, seconds: number, ...target: string[]) {
  const { stdout } = await run('wrk', [
    '-t1',
    `-c${connections}`,
    `-d${seconds}s`,
    '--timeout=10s',
    ...target,
  ]).catch(() => {
    throw new Error('This benchmark needs wrk on the PATH.');
  });
  const rate = /Requests\/sec: +([\d.]+)/.exec(stdout)?.[1];
  if (!rate || /Non-2xx|Socket errors/.test(stdout)) throw new Error(`wrk saw errors:\n${stdout}`);
  return { rate: Number(rate) };
}
