import { afterAll, beforeAll, describe } from 'vitest';
import { startServer } from '../../src/index.js';
import { client, logIn, register } from './client.js';
import { useContractOf } from './contract.js';
import { newStore, onPostgres } from './stores.js';

export const ADMIN_PASSWORD = 'a password for the admin';
export const SECURE = { tokens: 'secure', adminPassword: ADMIN_PASSWORD };

/** A server in this process, on a real socket, with real threads. */
export async function serve(store, options = {}) {
  const server = await startServer({
    port: 0,
    storage: store.storage,
    workers: 1,
    logLevel: 'silent',
    ...options,
  });
  await useContractOf(server, { isOwn: Boolean(options.plugins || options.closedRegistration) });
  return server;
}

/** One server for a whole suite. The result has `url`, `store`, `admin` and `anyone` once the suite runs. */
export function useServer(backend, options = {}) {
  const site = {};
  let server;
  beforeAll(async () => {
    const store = await newStore(backend);
    server = await serve(store, { workers: backend === 'postgres' ? 2 : 1, ...options });
    const { url } = server;
    const admin = await (options.tokens === 'secure'
      ? logIn(url, 'admin', ADMIN_PASSWORD)
      : register(url, 'admin'));
    Object.assign(site, server, { store, admin, anyone: client(url) });
  });
  afterAll(() => server?.close());
  return site;
}

/** As `onOneAndTwoServers`, and also on a lone PostgreSQL server, for tests of how a server pairs and wakes its own clients. */
export function onEveryLayout(title, options, suite) {
  onOneAndTwoServers(title, options, suite);
  onPostgres(`${title}, PostgreSQL`, () => {
    const site = useServer('postgres', options);
    suite(site, site);
  });
}

/** Runs a suite on one embedded server and on two with PostgreSQL. It gets two sites, which on one server are the same. */
export function onOneAndTwoServers(title, options, suite) {
  describe(`${title}, embedded`, () => {
    const site = useServer('embedded', options);
    suite(site, site);
  });
  onPostgres(`${title}, on two servers`, () => {
    const [site, other] = [useServer('postgres', options), {}];
    beforeAll(async () => void Object.assign(other, await serve(site.store, options)));
    afterAll(() => other.close?.());
    suite(site, other);
  });
}
