import { once } from 'node:events';
import { fileURLToPath } from 'node:url';
import { launch, MTCG } from '../../test/support/processes.js';

const here = (file: string) => fileURLToPath(new URL(file, import.meta.url));
const PROBE = ['--expose-gc', '--import', new URL('memory-probe.js', import.meta.url).href];
const TYPESCRIPT = ['--import', import.meta.resolve('tsx')];

export const SERVE = [MTCG, 'serve', '--port', '0'];
export const BASELINE = [...TYPESCRIPT, here('baseline/server.ts')];
export const HELLO = [...TYPESCRIPT, here('hello-server.ts')];

export type Program = Awaited<ReturnType<typeof startProgram>>;

/** Starts a Node program that says where it listens. Its log is written, and thrown away. */
export async function startProgram(args: readonly string[], env = {}) {
  const { child, output, ended } = launch(process.execPath, [...PROBE, ...args], {
    env,
    stdio: ['ignore', 'ignore', 'pipe'],
  });
  const died = ended.then(() => Promise.reject(new Error(`A server ended early: ${output.stderr}`)));
  died.catch(() => {});

  async function nextLine(pattern: RegExp): Promise<string> {
    while (!pattern.test(output.stderr)) await Promise.race([once(child.stderr, 'data'), died]);
    const [line, found] = pattern.exec(output.stderr) as RegExpExecArray;
    output.stderr = output.stderr.replace(line, '');
    return found;
  }

  return {
    url: await nextLine(/listening on (\S+) /),
    metricsPort: args.includes('--metrics-port') ? await nextLine(/Metrics are on port (\d+),/) : undefined,
    async memory(): Promise<NodeJS.MemoryUsage> {
      child.kill('SIGUSR2');
      return JSON.parse(await nextLine(/^memory (.*)\n/m));
    },
    async timers(): Promise<number> {
      child.kill('SIGURG');
      return Number(await nextLine(/^timers (.*)\n/m));
    },
    async stop(): Promise<void> {
      child.kill();
      await ended;
    },
  };
}
