import { afterAll, beforeAll } from 'vitest';
import { startServer } from '../../src/index.js';
import { client, logIn, register } from './client.js';
import { newStore } from './stores.js';

export const ADMIN_PASSWORD = 'a password for the admin';
export const SECURE = { tokens: 'secure', adminPassword: ADMIN_PASSWORD };

/** A server in this process, on a real socket, with real threads. */
export function serve(store, options = {}) {
  return startServer({ port: 0, storage: store.storage, workers: 2, logLevel: 'silent', ...options });
}

/** One server for a whole suite. The result has `url`, `store`, `admin` and `anyone` once the suite runs. */
export function useServer(backend, options = {}) {
  const site = {};
  let server;
  beforeAll(async () => {
    const store = await newStore(backend);
    server = await serve(store, options);
    const { url } = server;
    const admin = await (options.tokens === 'secure'
      ? logIn(url, 'admin', ADMIN_PASSWORD)
      : register(url, 'admin'));
    Object.assign(site, server, { store, admin, anyone: client(url) });
  });
  afterAll(() => server?.close());
  return site;
}
