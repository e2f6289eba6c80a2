import fc from 'fast-check';
import { beforeAll, describe, expect, it } from 'vitest';
import { client, idsOf, ok, outcome, playerWithDeck, register, sendRaw } from '../support/client.js';
import { ROUTES } from '../support/routes.js';
import { useServer } from '../support/servers.js';
import { onBothBackends } from '../support/stores.js';
import { XLSX } from '../support/workbooks.js';
import { requestsTo } from './arbitrary-requests.js';

const BIO = '{"Bio":"größer €"}';
const latin1 = (text) => Buffer.from(text, 'latin1');
const utf16 = (text) => Buffer.from(text, 'utf16le');

onBothBackends('input as people send it', (backend) => {
  const site = useServer(backend);
  const putProfile = (body, type) =>
    site.admin.put('/users/admin', body, { headers: type && { 'Content-Type': type } });
  const topUp = (Amount) => site.admin.post('/transactions/coins', { Username: 'admin', Amount });
  const saying = (code, words) => ({ code, detail: expect.stringContaining(words) });

  it.each([
    ['labelled as a form', BIO, 'application/x-www-form-urlencoded'],
    ['with no label', Buffer.from(BIO), undefined],
    ['in UTF-8 with a BOM', `\ufeff${BIO}\r\n`, 'text/plain'],
    ['in UTF-16 with a BOM', utf16(`\ufeff${BIO}`), 'application/json'],
    ['in big-endian UTF-16', utf16(`\ufeff${BIO}`).swap16(), 'application/json; charset=utf-8'],
    ['in a declared charset', latin1(BIO.replace('€', '\xa4')), 'application/json; charset=ISO-8859-15'],
    ['in UTF-8 that is declared as ASCII', BIO, 'text/plain; charset=us-ascii'],
    ['with keys in another case', '{"bIO":"größer €"}', undefined],
  ])('reads a body %s', async (_, body, type) => {
    await ok(putProfile({ Bio: null }));
    expect((await ok(putProfile(body, type))).Bio).toBe('größer €');
  });

  it.each([
    ['', 'empty_body', 'JSON body'],
    ['{}', 'missing_field', 'Name, Bio or Image'],
    ['{"Biography":"x"}', 'unknown_field', 'Name, Bio, Image'],
    ['{"Bio":"x","__proto__":{}}', 'unknown_field', '__proto__'],
    [latin1('{"Name":"\xa3ukasz"}'), 'bad_text_encoding', 'charset=windows-1250'],
    ['{"Bio":"x","bio":"y"}', 'repeated_field', 'Bio'],
    ['null', 'invalid_field', 'JSON object'],
    ['{"Bio":"\\u0000"}', 'nul_character', 'column 8'],
    ['{"Bio":"x","Unknown":"\\ud800"}', 'lone_surrogate', 'column 22'],
    ['{Bio:x}', 'json_quotes_lost', 'Windows'],
    ['[goblin-1, ork-1]', 'json_quotes_lost', 'as in ["goblin-1", "ork-1"]'],
    ["'card-id'", 'json_quotes_lost', 'Windows'],
    ['\\"card-id\\"', 'json_quotes_lost', 'Windows'],
    ['{"Bio":"x",\n}', 'malformed_json', 'comma'],
    ['// profile\n{"Bio":"x"}', 'malformed_json', 'comments'],
    ['{“Bio”:“x”}', 'malformed_json', 'plain double quotes'],
    ['{"Bio":NaN}', 'malformed_json', 'finite'],
    ['```json\n{"Bio":"x"}\n```', 'malformed_json', 'fence'],
  ])('says what is wrong with %j', async (body, code, words) => {
    expect((await putProfile(body)).body).toMatchObject(saying(code, words));
  });

  it('reads a number in a string, and does not guess at its separators', async () => {
    expect((await ok(topUp(' 12 '))).Amount).toBe(12);
    expect((await ok(topUp('12.0'))).Amount).toBe(12);
    expect((await topUp('10,5')).body).toMatchObject(saying('invalid_field', 'comma'));
    expect((await topUp('1.000')).body).toMatchObject(saying('invalid_field', 'thousands'));
    for (const text of ['', '0x10', 'ten', true])
      expect(await outcome(topUp(text))).toBe('400 invalid_field');
    const cards = await ok(site.admin.post('/packages', Array(5).fill({ name: 'Ork', DAMAGE: '10.500' })));
    expect(cards[0].Damage).toBe(10.5);
    await ok(site.admin.post('/transactions/packages'));
  });

  it("reads an id as a number, and a list as an object's only list", async () => {
    const player = await register(site.url);
    const Cards = [1, 2, 3, 4, 5].map((Id) => ({ Id, Name: 'Ork', Damage: 1 }));
    await ok(site.admin.post('/packages', { Cards }));
    await ok(player.post('/transactions/packages'));
    expect(idsOf(await ok(player.put('/deck', [1, 2, 3, 4])))).toEqual(['1', '2', '3', '4']);
    expect(idsOf(await ok(player.put('/deck', { ids: [4, 3, 2, 1] })))).toEqual(['4', '3', '2', '1']);
    await ok(player.post('/tradings', { Id: 7, CardToTrade: 5, Price: 1 }));
    expect((await ok(site.admin.post('/tradings/7', { Price: 1, CardToTrade: 5 }))).Id).toBe('5');
    await ok(player.post('/battles', { boost: 1, computer: 'now' }));
    const deck = Array(4).fill({ Name: 'Ork', Damage: 1 });
    await ok(player.post('/odds', { Decks: [{ Cards: deck }, deck] }));
    for (const unclear of [[1, 2, 3, 4.5], '[1,2,3,1e30]', { a: [1, 2, 3, 4], b: [] }, {}])
      expect(await outcome(player.put('/deck', unclear))).toBe('400 invalid_field');
  });

  it('refuses control characters in a name that is only looked up', async () => {
    expect(await outcome(site.anyone.post('/sessions', { Username: 'admin\r', Password: 'x' }))).toBe(
      '400 invalid_field',
    );
  });

  describe('a name with an umlaut', () => {
    beforeAll(() => register(site.url, 'Käufer'));

    it('works as a token from fetch, which sends Latin-1', async () => {
      expect((await ok(client(site.url, 'Käufer-mtcgToken').get('/stats'))).Username).toBe('Käufer');
    });

    it.each(['Käufer', 'ka\u0308ufer'])(
      'works as a token and a path from curl, which sends %s in UTF-8',
      async (name) => {
        const { answer } = sendRaw(site.url, `GET /users/${name}`, `Authorization: Bearer ${name}-mtcgToken`);
        expect(await answer).toContain('"Username":"Käufer"');
      },
    );

    it('is found percent-encoded in a path and in a query', async () => {
      const name = 'K%C3%A4ufer';
      expect((await ok(site.admin.get(`/users/${name}`))).Username).toBe('Käufer');
      expect(await ok(site.admin.get(`/tradings?owner=${name}`))).toEqual([]);
    });
  });

  it.each([
    ['/cards?unknown=%00', 'nul_character'],
    ['/tradings?owner=%ED%A0%80', 'bad_path'],
    ['/players/%ed%b0%80', 'bad_path'],
    ['/players/K%e4ufer', 'bad_path'],
  ])('refuses %s', async (path, code) => {
    expect(await outcome(site.admin.get(path))).toBe(`400 ${code}`);
  });

  it('never cuts a character in two when it quotes a long one back', async () => {
    const long = `x${'🐉'.repeat(100)}`;
    const answers = [
      site.admin.get(`/players/${long}`),
      site.admin.get(`/battles/${long}`),
      site.admin.delete(`/tradings/${long}`),
      site.admin.post(`/battles?${long}=1`),
    ];
    for (const { body } of await Promise.all(answers))
      expect(body.detail).toMatch(/^\P{Cs}*x🐉{63}\P{Cs}*$/u);
  });

  describe('no body, path part, query or cursor gives a 5xx', () => {
    const known = [];
    beforeAll(async () => {
      const seller = await playerWithDeck(site.admin);
      await ok(seller.post('/tradings', { Id: 'deal', CardToTrade: seller.spare.Id, Price: 1 }));
      known.push(
        'admin',
        'deal',
        seller.name,
        seller.spare.Id,
        ...(await ok(site.admin.get('/cards'))).map(({ Id }) => Id),
      );
    });

    const withInput = ROUTES.filter(({ path, query, body }) => path.includes('{') || query || body);
    it.each(withInput.map((route) => [`${route.method} ${route.path}`, route]))('%s', (_, route) =>
      fc.assert(
        fc.asyncProperty(requestsTo(route, known), async ({ target, body }) => {
          const { status, headers, text } = await site.admin.send(route.method, target, body);
          expect(status, text).toBeLessThan(500);
          const isText = headers.get('content-type') !== XLSX;
          if (isText && !target.includes('%EF%BF%BD')) expect(text).not.toContain('\ufffd');
        }),
        // Each store gets other requests.
        { seed: backend === 'postgres' ? 20_201 : 20_202, numRuns: route.body || route.query ? 40 : 20 },
      ),
    );
  });
});
