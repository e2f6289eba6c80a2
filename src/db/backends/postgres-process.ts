import { once } from 'node:events';
import { connect, type Socket } from 'node:net';
import pg from 'pg';
import { CONNECT_MS } from '../../lib/deadlines.js';
import { USE_SESSION_MODE } from './mistakes.js';

const CANCEL_REQUEST_CODE = 80_877_102;
/** The connection keeps its place in the pool for this long. */
const CANCEL_MS = 1_000;

/** What the server, or a pooler in its place, told a client to cancel with. The driver's types leave it out. */
function keyOf(client: pg.ClientBase): { processID: number; secretKey: number } {
  return client as unknown as ReturnType<typeof keyOf>;
}

/**
 * Asks PostgreSQL to stop what `client` has sent. A commit that waits for a standby heeds neither
 * `statement_timeout` nor a closed connection. The request needs no login and no free connection slot.
 */
export async function cancelStatement(client: pg.Client): Promise<void> {
  const { processID, secretKey } = keyOf(client);
  const request = Buffer.alloc(16);
  for (const [index, word] of [request.length, CANCEL_REQUEST_CODE, processID, secretKey].entries()) {
    request.writeInt32BE(word, 4 * index);
  }
  // The name may by now lead to another server.
  const { remoteAddress = client.host } = client.connection.stream as Socket;
  const socket = client.host.startsWith('/')
    ? connect(`${client.host}/.s.PGSQL.${client.port}`)
    : connect(client.port, remoteAddress);
  socket.setTimeout(CANCEL_MS, () => socket.destroy(new Error('the request got no answer')));
  socket.resume().write(request);
  await once(socket, 'close');
}

/** Connects once, and throws if a pooler hands sessions around. It sets nothing that others could inherit. */
export async function refuseSharedSessions(config: pg.ClientConfig): Promise<void> {
  const newClient = () =>
    // A failure reaches us through the query.
    new pg.Client({ ...config, query_timeout: CONNECT_MS }).on('error', () => {});
  const [one, other] = [newClient(), newClient()];
  try {
    await one.connect();
    const pid = await backendPidOf(one);
    // A pooler makes up a key of its own.
    if (pid === keyOf(one).processID) return;
    await other.connect();
    const isShared = (await backendPidOf(other)) === pid || (await backendPidOf(one)) !== pid;
    if (isShared) throw new Error(`${USE_SESSION_MODE}.`);
  } finally {
    for (const client of [one, other]) void client.end();
  }
}

async function backendPidOf(client: pg.Client): Promise<number> {
  return (await client.query('select pg_backend_pid() as pid')).rows[0].pid;
}
