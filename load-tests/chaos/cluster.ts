import { setTimeout as sleep } from 'node:timers/promises';
import { startPostgres } from '../../test/support/postgres.js';
import { spawnServer } from '../../test/support/processes.js';
import { startProxy } from '../../test/support/proxy.js';
import { RACE } from '../support/race.js';

const SERVERS = 3;
const START_TRIES = 30;
const FLAGS = ['--restock', '--workers', '2', '--log-level', 'silent', '--plugin', RACE];

export interface Server {
  process: Awaited<ReturnType<typeof spawnServer>>;
  /** Between this server and PostgreSQL. */
  proxy: Awaited<ReturnType<typeof startProxy>>;
  isRunning: boolean;
  /** How often it has been stopped or frozen. A request that spans one may be late, or get no answer. */
  interruptions: number;
}

/** Servers on one throwaway PostgreSQL, all on loopback. */
export class Cluster {
  readonly servers: Server[] = [];
  readonly breaches: string[] = [];
  /** The spans in which no server could take a move, for certain. They do not overlap. */
  readonly outages: { fromMs: number; toMs: number }[] = [];

  constructor(readonly postgres: Awaited<ReturnType<typeof startPostgres>>) {}

  static async start(postgresSettings: object): Promise<Cluster> {
    const cluster = new Cluster(await startPostgres(postgresSettings));
    try {
      while (cluster.servers.length < SERVERS) {
        const proxy = await startProxy(cluster.postgres.url);
        const process = await spawnServer([...FLAGS, '--database-url', proxy.url]);
        cluster.servers.push({ process, proxy, isRunning: true, interruptions: 0 });
      }
      return cluster;
    } catch (error) {
      await cluster.remove();
      throw error;
    }
  }

  freeze(servers: Server[], meanwhile: () => Promise<void>): Promise<void> {
    return this.#interrupt(servers, async () => {
      for (const { process } of servers) process.child.kill('SIGSTOP');
      await meanwhile();
      for (const { process } of servers) process.child.kill('SIGCONT');
    });
  }

  restart(servers: Server[], signal: 'SIGKILL' | 'SIGTERM', meanwhile?: () => Promise<void>): Promise<void> {
    return this.#interrupt(servers, async () => {
      await Promise.all(servers.map((server) => this.#stop(server, signal)));
      await meanwhile?.();
      await Promise.all(servers.map(startAgain));
    });
  }

  /** For while nothing works: lets the time pass, and notes it. */
  async outage(durationMs: number): Promise<void> {
    const fromMs = Date.now();
    await sleep(durationMs);
    this.outages.push({ fromMs, toMs: Date.now() });
  }

  async remove(): Promise<void> {
    for (const { process, proxy } of this.servers) {
      await process.stop('SIGKILL');
      proxy.close();
    }
    await this.postgres.remove();
  }

  async #interrupt(servers: Server[], untilBack: () => Promise<void>): Promise<void> {
    for (const server of servers) {
      server.isRunning = false;
      server.interruptions++;
    }
    await untilBack();
    for (const server of servers) server.isRunning = true;
  }

  async #stop({ process }: Server, signal: 'SIGKILL' | 'SIGTERM'): Promise<void> {
    const ending = await process.stop(signal);
    if (ending !== (signal === 'SIGTERM' ? 0 : signal))
      this.breaches.push(`a server ended with ${ending} on ${signal}: ${process.output.stderr}`);
  }
}

/** A server does not start while PostgreSQL is down. */
async function startAgain(server: Server): Promise<void> {
  for (let tries = 1; ; tries++) {
    try {
      server.process = await spawnServer([...FLAGS, '--database-url', server.proxy.url]);
      return;
    } catch (error) {
      if (tries === START_TRIES) throw error;
      await sleep(200);
    }
  }
}
