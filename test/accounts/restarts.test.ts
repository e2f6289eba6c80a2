import { afterEach, beforeEach, describe, expect, it, vi } from 'vitest';
import { emptyStore } from '../../src/db/admin/store.js';
import { openDatabase } from '../../src/db/open.js';
import { holdingBack } from '../economy/gate.js';
import { client, logIn, ok, outcome, PASSWORD, register, via } from '../support/client.js';
import { freePort } from '../support/postgres.js';
import { hashAtFullCost } from '../support/quick-argon2.js';
import { ADMIN_PASSWORD, SECURE, serve } from '../support/servers.js';
import { hasPostgres, newStore, onPostgres } from '../support/stores.js';

const NEW_ADMIN_PASSWORD = 'another password for the admin';

describe('secure tokens across restarts', () => {
  let store;
  let server;
  beforeEach(async () => {
    store = await newStore(hasPostgres ? 'postgres' : 'embedded');
  });
  afterEach(() => server?.close());

  async function restart(options) {
    await server?.close();
    server = await serve(store, { workers: 1, ...options });
  }

  async function whileStopped(work) {
    await server.close();
    const db = await openDatabase(store.storage);
    return db.maintenance('write', work).finally(() => db.backend.close());
  }

  const statusOf = async (player) => (await via(server.url, player).get('/cards')).status;
  const signIn = (Username, Password, headers) =>
    outcome(client(server.url).post('/sessions', { Username, Password }, { headers }));

  it('take the admin from the environment, whatever was stored', async () => {
    await restart();
    const squatter = await register(server.url, 'Admin');
    await restart(SECURE);
    expect([await statusOf(squatter), await signIn('admin', PASSWORD)]).toEqual([
      401,
      '401 invalid_credentials',
    ]);
    const admin = await logIn(server.url, 'admin', ADMIN_PASSWORD);
    const player = await register(server.url);

    await restart({ tokens: 'secure' });
    expect([await statusOf(admin), await signIn('admin', ADMIN_PASSWORD)]).toEqual([
      401,
      '401 invalid_credentials',
    ]);
    await restart(SECURE);
    expect(await statusOf(admin)).toBe(200);

    await restart({ ...SECURE, adminPassword: NEW_ADMIN_PASSWORD });
    expect([await statusOf(admin), await statusOf(player)]).toEqual([401, 200]);
    expect([await signIn('admin', ADMIN_PASSWORD), await signIn('admin', NEW_ADMIN_PASSWORD)]).toEqual([
      '401 invalid_credentials',
      '200',
    ]);
  });

  it('mark the store until it is reset', async () => {
    await restart({ tokens: 'secure' });
    await expect(restart()).rejects.toThrow('mtcg reset');
    await expect(restart({ tokens: 'classic' })).rejects.toThrow('mtcg reset');
    await whileStopped(emptyStore);
    await restart();
    expect(await statusOf(await register(server.url))).toBe(200);
  });

  it('last 30 days, and their passwords are stored as Argon2id', async (test) => {
    hashAtFullCost(test);
    await restart(SECURE);
    const [fresh, stale] = [await register(server.url), await register(server.url)];
    const hashes = await whileStopped(async (sql) => {
      const age =
        'update sessions set expires_at = expires_at - $2::text::interval from players p where p.id = player_id and username = $1';
      await sql.query(age, [fresh.name, '29 days 23 hours']);
      await sql.query(age, [stale.name, '30 days']);
      return sql.query('select password_hash as hash from players');
    });
    expect(hashes).toEqual(
      Array(3).fill({ hash: expect.stringMatching(/^\$argon2id\$v=19\$m=19456,t=2,p=1\$/) }),
    );
    await restart(SECURE);
    expect([await statusOf(fresh), await statusOf(stale)]).toEqual([200, 401]);
  });

  it('limit logins whatever X-Forwarded-For claims, until the window ends', async () => {
    await restart({ ...SECURE, trustProxy: false });
    const guess = (host, password) => signIn('admin', password, { 'X-Forwarded-For': `192.0.2.${host}` });
    for (let host = 1; host <= 10; host++) expect(await guess(host, 'guess')).toBe('401 invalid_credentials');
    expect(await guess(11, ADMIN_PASSWORD)).toBe('429 too_many_logins');
    await whileStopped((sql) =>
      sql.query("update attempts set expires_at = expires_at - interval '15 minutes'"),
    );
    await restart({ ...SECURE, trustProxy: false });
    expect([await guess(1, 'guess'), await guess(1, ADMIN_PASSWORD)]).toEqual([
      '401 invalid_credentials',
      '200',
    ]);
  });

  onPostgres('while a server starts', () => {
    it("serve no login that was made with the admin's old password", async () => {
      await restart(SECURE);
      const { token } = await logIn(server.url, 'admin', ADMIN_PASSWORD);
      await server.close();
      const port = await freePort();
      const admin = client(`http://127.0.0.1:${port}`, token);
      let starting;
      await holdingBack(store.url, ['sessions'], async () => {
        starting = restart({ ...SECURE, adminPassword: NEW_ADMIN_PASSWORD, port });
        await vi.waitFor(() => ok(admin.get('/health')), { timeout: 60_000 });
        expect(await outcome(admin.get('/cards'))).toBe('503 overloaded');
      }).finally(() => starting);
      expect(await outcome(admin.get('/cards'))).toBe('401 invalid_token');
    });
  });
});
