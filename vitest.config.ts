import { availableParallelism } from 'node:os';
import { fileURLToPath } from 'node:url';
import { defineConfig } from 'vitest/config';

const files = (...names: string[]) => names.map((name) => `test/${name}.test.ts`);

/** These replace the clock or a module before they import anything, so they cannot share what is loaded. */
const WITH_FAKE_CLOCK = files('batch', 'fair-queue', 'battles/committer', 'matchmaking/tickets');
const SIMULATION = files('matchmaking/simulation');
/** Pure as well, but each plays many thousands of cases. */
const LONG = files(
  'ratings',
  'games/mtcg/{odds,computer}',
  'games/war/game',
  'tournaments/formats',
  'sandbox/*',
);
const PURE = files(
  'layers',
  'moves/cache',
  'seed',
  'shared-reads',
  'games/**/*',
  'matchmaking/queue*',
  'tournaments/text',
  'input/json',
  'site/{problems,round-story}',
  'accounts/client-address',
);

const limits = { testTimeout: 180_000, hookTimeout: 180_000 };

export default defineConfig({
  test: {
    // Many tests mostly wait, for a deadline or a lease.
    maxWorkers: Math.max(4, availableParallelism() - 1),
    projects: [
      { test: { name: 'unit', include: PURE, exclude: LONG, isolate: false, ...limits } },
      { test: { name: 'unit with a fake clock', include: WITH_FAKE_CLOCK, ...limits } },
      { test: { name: 'matchmaking simulation', include: SIMULATION, ...limits } },
      // The sandbox's tests run bots on their own stack, which must be deep like that of a bot's thread.
      {
        test: {
          name: 'properties',
          include: LONG,
          isolate: false,
          execArgv: ['--stack-size=6000'],
          ...limits,
        },
      },
      {
        resolve: {
          alias: {
            '@node-rs/argon2': fileURLToPath(new URL('test/support/quick-argon2.ts', import.meta.url)),
          },
        },
        test: {
          name: 'servers',
          include: files('**/*'),
          exclude: [...PURE, ...LONG, ...WITH_FAKE_CLOCK, ...SIMULATION],
          globalSetup: 'test/support/global-setup.ts',
          setupFiles: 'test/support/file-setup.ts',
          // No test trusts the machine's own authorities, and each new process would read them all.
          env: { NODE_EXTRA_CA_CERTS: '' },
          isolate: false,
          // An embedded store lives too briefly here for its WebAssembly to be worth optimising.
          execArgv: ['--liftoff-only'],
          ...limits,
        },
      },
    ],
  },
});
