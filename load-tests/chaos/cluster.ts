import { setTimeout as sleep } from 'node:timers/promises';
import { startPostgres } from '../../test/support/postgres.js';
import { spawnServer } from '../../test/support/processes.js';
import { startProxy } from '../../test/support/proxy.js';

const SERVERS = 3;
const START_TRIES = 30;
const FLAGS = ['--restock', '--workers', '2', '--log-level', 'silent'];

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

  async interrupt(server: Server, untilBack: () => Promise<void>): Promise<void> {
    server.isRunning = false;
    server.interruptions++;
    await untilBack();
    server.isRunning = true;
  }

  restart(server: Server, signal: 'SIGKILL' | 'SIGTERM'): Promise<void> {
    return this.interrupt(server, async () => {
      const ending = await server.process.stop(signal);
      if (ending !== (signal === 'SIGTERM' ? 0 : signal)) {
        this.breaches.push(`a server ended with ${ending} on ${signal}: ${server.process.output.stderr}`);
      }
      // A server does not start while PostgreSQL is down.
      for (let tries = 1; ; tries++) {
        try {
          server.process = await spawnServer([...FLAGS, '--database-url', server.proxy.url]);
          return;
        } catch (error) {
          if (tries === START_TRIES) throw error;
          await sleep(200);
        }
      }
    });
  }

  async remove(): Promise<void> {
    for (const { process, proxy } of this.servers) {
      await process.stop('SIGKILL');
      proxy.close();
    }
    await this.postgres.remove();
  }
}
