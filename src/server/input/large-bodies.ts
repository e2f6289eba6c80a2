import type { Logger } from 'pino';
import { Piscina } from 'piscina';
import type { Registry } from '../../games/registry.js';
import { messageOf } from '../../lib/errors.js';
import { packageFile } from '../../lib/package-file.js';
import { Refusal, type RefusalCode } from '../../lib/refusal.js';
import { type TurnKey, Turns } from '../../lib/turns.js';
import type { Request } from '../http/message.js';
import type { Route } from '../route.js';
import type { Ignored } from './ignored.js';

const THREAD_IDLE_MS = 60_000;

export interface BodyTask {
  routeName: string;
  bytes: Uint8Array;
  contentType: string | undefined;
}

/** An error loses its class between threads. */
export type BodyOutcome = { body: unknown; ignored: string } | { code: RefusalCode; detail: string };

/**
 * Reads large bodies in a thread, which lives only while they come. `JSON.parse` cannot be interrupted,
 * and a megabyte of keys keeps it for a tenth of a second. Only what the route's schema lets through comes back.
 */
export class LargeBodies {
  readonly #turns = new Turns({ kind: 'large bodies', atOnce: 1, atOnceForKey: 1, maxWaiting: 2_000 });
  #thread: Piscina<BodyTask, BodyOutcome> | undefined;

  constructor(
    private readonly games: Registry,
    private readonly log: Logger,
  ) {}

  read(key: TurnKey, route: Route, { body, headers }: Request, ignored: Ignored): Promise<unknown> {
    return this.#turns.take(key, async () => {
      this.#thread ??= this.#start();
      // A copy, or all of the buffer that the body is part of would cross.
      const bytes = new Uint8Array(body);
      const outcome = await this.#thread.run({
        routeName: route.name,
        bytes,
        contentType: headers.get('content-type'),
      });
      if ('code' in outcome) throw new Refusal(outcome.code, outcome.detail);
      ignored.addName(outcome.ignored);
      return outcome.body;
    });
  }

  async close(): Promise<void> {
    await this.#thread?.destroy();
  }

  #start(): Piscina<BodyTask, BodyOutcome> {
    const thread = new Piscina<BodyTask, BodyOutcome>({
      filename: packageFile('dist/server/input/body-thread.js'),
      workerData: this.games.games,
      minThreads: 0,
      maxThreads: 1,
      idleTimeout: THREAD_IDLE_MS,
      execArgv: [],
      recordTiming: false,
    });
    thread.on('error', (error) => this.log.error({ reason: messageOf(error) }, 'the idle body thread died'));
    return thread;
  }
}
