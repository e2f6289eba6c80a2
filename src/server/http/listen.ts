import { once } from 'node:events';
import { type AddressInfo, createServer, type Server, type Socket } from 'node:net';

/** Room for a burst of connections; Node's default of 511 makes the rest wait for a retransmit. */
const BACKLOG = 4096;
/** After this much silence Node probes once a second, and gives a vanished client up after ten probes. */
const KEEP_ALIVE_AFTER_MS = 25_000;
const FREE_PORT_ATTEMPTS = 10;
const NO_IPV6 = ['EADDRNOTAVAIL', 'EAFNOSUPPORT', 'EPROTONOSUPPORT'];

/** Listens on the same port of every host, or on none. Among several hosts, ::1 is optional. */
export async function listenOnAll(
  port: number,
  hosts: readonly string[],
  accept: (socket: Socket) => void,
): Promise<Server[]> {
  for (let attempt = 1; ; attempt++) {
    try {
      return await tryAll(port, hosts, accept);
    } catch (error) {
      // The port that the first host was given may be taken on the second.
      if (port !== 0 || codeOf(error) !== 'EADDRINUSE' || attempt === FREE_PORT_ATTEMPTS) throw error;
    }
  }
}

export function addressOf(listener: Server): AddressInfo {
  return listener.address() as AddressInfo;
}

async function tryAll(port: number, hosts: readonly string[], accept: (socket: Socket) => void) {
  const listeners: Server[] = [];
  for (const host of hosts) {
    const listener = createServer(
      { allowHalfOpen: true, noDelay: true, keepAlive: true, keepAliveInitialDelay: KEEP_ALIVE_AFTER_MS },
      accept,
    );
    try {
      await once(listener.listen({ port, host, backlog: BACKLOG }), 'listening');
      listeners.push(listener);
      port = addressOf(listener).port;
    } catch (error) {
      if (host === '::1' && hosts.length > 1 && NO_IPV6.includes(codeOf(error))) continue;
      for (const opened of listeners) opened.close();
      throw error;
    }
  }
  return listeners;
}

function codeOf(error: unknown): string {
  return (error as NodeJS.ErrnoException).code ?? '';
}
