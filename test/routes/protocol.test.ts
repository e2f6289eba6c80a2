import { describe, expect, it } from 'vitest';
import { battle, client, idsOf, ok, outcome, register, sendRaw } from '../support/client.js';
import { useServer } from '../support/servers.js';
import { onBothBackends } from '../support/stores.js';

const ORIGIN = 'https://game.example';
const fromPage = { headers: { Origin: ORIGIN } };

onBothBackends('what all routes share', (backend) => {
  const site = useServer(backend, { corsOrigins: [ORIGIN], restock: true, openPackages: true });

  it('describes itself without a token', async () => {
    const { Docs, OpenApi } = await ok(site.anyone.get('/'));
    expect((await ok(site.anyone.get(OpenApi))).openapi).toMatch(/^3\.1/);
    expect(await ok(site.anyone.get('/health'))).toEqual({ Status: 'ok', Waiting: 0 });
    const files = (await ok(site.anyone.get(Docs))).match(/\/docs\/[\w.-]+/g);
    for (const file of files) await ok(site.anyone.get(file));
    expect(await outcome(site.anyone.get('/docs/..%2Fpackage.json'))).toBe('404 unknown_route');
  });

  it.each([
    [undefined, 'missing_token'],
    ['Bearer nobody-mtcgToken', 'invalid_token'],
    ['Bearer admin', 'invalid_token'],
    ['Bearer -mtcgToken', 'invalid_token'],
    ['Digest admin-mtcgToken', 'invalid_token'],
    ['Token admin-mtcgToken', 'invalid_token'],
    [`Basic ${btoa('admin-mtcgToken')}`, 'invalid_token'],
  ])('challenges the Authorization %s', async (Authorization, code) => {
    const answer = await site.anyone.get('/cards', { headers: Authorization && { Authorization } });
    expect(await outcome(answer)).toBe(`401 ${code}`);
    expect(answer.headers.get('www-authenticate')).toMatch(/^Bearer/);
  });

  it.each(['Basic admin-mtcgToken', 'bEARER admin-mtcgToken', 'Bearer  "ADMIN-mtcgToken"'])(
    'accepts the Authorization %s',
    async (Authorization) => {
      expect((await ok(site.anyone.get('/stats', { headers: { Authorization } }))).Username).toBe('admin');
    },
  );

  it("answers HEAD with GET's headers and no body", async () => {
    const { text } = await site.admin.get('/stats');
    const head = await sendRaw(site.url, 'HEAD /stats', 'Authorization: Bearer admin-mtcgToken').answer;
    expect(head).toMatch(/^HTTP\/1.1 200 .*\r\n\r\n$/s);
    expect(head).toContain(`Content-Length: ${text.length}\r\n`);
    expect(head).toContain('Content-Type: application/json; charset=utf-8\r\n');
    expect((await site.anyone.send('HEAD', '/stats')).status).toBe(401);
  });

  it("lists a path's methods for OPTIONS and for a wrong method", async () => {
    const [options, wrong] = [await site.anyone.send('OPTIONS', '/deck'), await site.admin.delete('/deck')];
    expect([await outcome(options), await outcome(wrong)]).toEqual(['204', '405 method_not_allowed']);
    for (const { headers } of [options, wrong]) expect(headers.get('allow')).toBe('GET, HEAD, PUT, OPTIONS');
  });

  it.each(['/stats/', '/stats/?game=war', '/users/admin/', '/st%61ts', '/us%65rs/%61dmin'])(
    'serves %s',
    async (path) => {
      expect((await ok(site.admin.get(path))).Username).toBe('admin');
    },
  );

  it.each(['/nothing', '/stats/admin', '/users//password', '/users%2Fadmin', '/users/admin/x', '/stats//'])(
    'has nothing at %s',
    async (path) => {
      expect(await outcome(site.admin.get(path))).toBe('404 unknown_route');
    },
  );

  describe('the order of refusals', () => {
    it('puts a bad token before a bad body, query or path part', async () => {
      const nobody = client(site.url, 'nobody-mtcgToken');
      const calls = (caller) => [
        caller.put('/deck', '['),
        caller.get('/stats?game=chess'),
        caller.get('/users/%zz'),
        caller.get('/users/%00'),
      ];
      expect(await Promise.all(calls(nobody).map(outcome))).toEqual(Array(4).fill('401 invalid_token'));
      expect(await Promise.all(calls(site.admin).map(outcome))).toEqual([
        '400 malformed_json',
        '400 invalid_parameter',
        '400 bad_path',
        '400 nul_character',
      ]);
    });

    it('goes on with 400, 404 and 403', async () => {
      const player = await register(site.url);
      expect(await outcome(player.put('/users/nobody', { Name: 5 }))).toBe('400 invalid_field');
      expect(await outcome(player.put('/users/nobody', { Name: 'x' }))).toBe('404 unknown_player');
      expect(await outcome(player.put('/users/admin', { Name: 'x' }))).toBe('403 not_your_account');
    });

    it("holds on the admin's routes too", async () => {
      const player = await register(site.url);
      const topUp = (Username, headers) =>
        outcome(player.post('/transactions/coins', { Username, Amount: 1 }, { headers }));
      expect(await topUp('nobody', { 'Idempotency-Key': '' })).toBe('400 bad_idempotency_key');
      expect(await topUp('nobody')).toBe('404 unknown_player');
      expect(await topUp(player.name)).toBe('403 admin_only');
    });
  });

  describe('--cors-origin', () => {
    it('answers a preflight without a token', async () => {
      const { status, headers } = await site.anyone.send('OPTIONS', '/tradings/any', undefined, fromPage);
      expect([status, headers.get('access-control-allow-origin')]).toEqual([204, ORIGIN]);
      expect(headers.get('access-control-allow-methods')).toContain('DELETE');
      expect(headers.get('access-control-allow-headers')).toBe(
        'Authorization, Content-Type, Idempotency-Key',
      );
    });

    it('lets the page read successes and errors', async () => {
      const gzipped = { headers: { Origin: ORIGIN, 'Content-Encoding': 'gzip' } };
      const answers = [
        await site.admin.get('/cards', fromPage),
        await site.anyone.get('/cards', fromPage),
        await site.anyone.get('/nothing', fromPage),
        await site.anyone.post('/users', '{}', gzipped),
      ];
      expect(answers.map(({ status }) => status)).toEqual([200, 401, 404, 415]);
      for (const { headers } of answers) {
        expect(headers.get('access-control-allow-origin')).toBe(ORIGIN);
        expect(headers.get('access-control-expose-headers')).toBe(
          'Link, Location, Content-Location, Retry-After',
        );
      }
    });

    it('keeps Accept in Vary where the format follows it', async () => {
      const { Id } = await battle(site.admin, await register(site.url), 'war');
      const { headers } = await site.admin.get(`/battles/${Id}`, { headers: { Origin: ORIGIN } });
      expect(headers.get('vary')).toBe('Accept, Origin');
    });

    it("gives / as JSON to Java's client, though that asks for HTML first", async () => {
      const Accept = 'text/html, image/gif, image/jpeg, *; q=.2, */*; q=.2';
      const { body, headers } = await site.anyone.get('/', { headers: { Accept } });
      expect([body.Docs, headers.get('vary')]).toEqual(['/docs', 'Accept, Origin']);
    });

    it('grants another origin nothing', async () => {
      const { headers } = await site.admin.get('/cards', { headers: { Origin: `${ORIGIN}.other.example` } });
      expect([headers.get('access-control-allow-origin'), headers.get('vary')]).toEqual([null, 'Origin']);
    });
  });

  it('takes a package without a token under --open-packages, and sells it before --restock makes one', async () => {
    const stocked = await ok(site.anyone.post('/packages', Array(5).fill({ Name: 'Ork', Damage: 1 })));
    const buyer = await register(site.url);
    expect(await ok(buyer.post('/transactions/packages'))).toEqual(stocked);
    const made = [];
    for (let round = 0; round < 3; round++) made.push(...(await ok(buyer.post('/transactions/packages'))));
    expect(new Set(idsOf(made)).size).toBe(15);
    expect(await ok(buyer.get('/cards'))).toMatchObject([...stocked, ...made]);
    expect(await outcome(buyer.post('/transactions/packages'))).toBe('403 not_enough_coins');
    expect((await ok(buyer.get('/shop'))).Packages).toBe(0);
  });
});
