import { type ChildProcess, fork } from 'node:child_process';
import { on } from 'node:events';
import PQueue from 'p-queue';
import type { Dialect } from '../../games/dialect.js';
import { PlayFailed } from '../../lib/errors.js';
import { packageFile } from '../../lib/package-file.js';
import type { Failure, ThreadData } from '../tasks.js';
import { POWERS_VARIABLE } from './powers.js';

const IDLE_MS = 60_000;

export interface ReplayerTask extends ThreadData {
  name: string;
  task: unknown;
}

/** Runs a thread's tasks for old battles of another dialect, in a process that ends when it has been idle for a while. */
export class Replayer {
  readonly slots = new PQueue({ concurrency: 1 });
  #child: ChildProcess | undefined;
  #idleTimer: NodeJS.Timeout | undefined;

  constructor(
    private readonly powers: Dialect['powers'],
    private readonly plugins: ThreadData,
  ) {}

  run<Result>(name: string, task: unknown): Promise<Result> {
    return this.slots.add(async () => {
      clearTimeout(this.#idleTimer);
      const child = this.#child?.connected ? this.#child : this.#start();
      child.send({ ...this.plugins, name, task } satisfies ReplayerTask);
      for await (const [answer] of on(child, 'message', { close: ['disconnect'] })) {
        this.#idleTimer = setTimeout(() => this.close(), IDLE_MS).unref();
        const sent = answer as { result: Result } | Failure;
        if ('error' in sent) throw new PlayFailed(sent.error);
        return sent.result;
      }
      throw new PlayFailed('the process that replays old battles has ended');
    });
  }

  close(): void {
    this.#child?.kill();
    this.#child = undefined;
  }

  #start(): ChildProcess {
    this.#child = fork(packageFile('dist/workers/dialects/replayer-process.js'), {
      env: { ...process.env, [POWERS_VARIABLE]: this.powers },
      execArgv: [],
      serialization: 'advanced',
    });
    return this.#child;
  }
}
