import { beforeAll, describe, expect, it } from 'vitest';
import { QUICK_BACKEND } from '../docs/tools.js';
import { keyed, logIn, ok, outcome, PASSWORD, playerWithDeck, register, stock } from '../support/client.js';
import { BLOTTO } from '../support/plugins.js';
import { ROUTES } from '../support/routes.js';
import { useServer } from '../support/servers.js';

const site = useServer(QUICK_BACKEND, { plugins: [BLOTTO] });
const ORK = { Name: 'Ork', Damage: 1 };
const five = (card) => Array(5).fill(card);
const saying = (code, words) => ({ code, detail: expect.stringContaining(words) });

describe('input that would have no effect is refused:', () => {
  beforeAll(() =>
    ok(site.admin.post('/tournaments', { Id: 't', Name: 'Cup', Format: 'swiss', Game: 'war' })),
  );

  it.each([
    ['POST /battles', '{"game":"war","computer":"now",}', 'malformed_json', 'Remove the comma'],
    ['POST /battles', { gmae: 'war' }, 'unknown_field', '"gmae" is not a field here. Did you mean game?'],
    ['POST /battles', 'game=war', 'malformed_json', 'not key=value'],
    ['POST /battles', ['war'], 'invalid_field', 'JSON object'],
    ['POST /battles?game=blotto', '{"Entry":9007199254740993}', 'inexact_number', 'column 10'],
    ['PUT /users/admin', { Name: 'R', Password: 'new' }, 'unknown_field', '"Password"'],
    ['PUT /users/admin', { Name: 'R', Username: 'root' }, 'invalid_field', 'Username is "admin"'],
    ['POST /tradings/d', { Price: 3, CardToTrad: 'x' }, 'unknown_field', 'Did you mean CardToTrade?'],
    ['DELETE /battles', { game: 'war' }, 'unknown_field', 'belongs in the query'],
    ['DELETE /sessions', 'everywhere', 'unexpected_body', 'takes no body'],
    ['POST /tournaments/t/start?player=gus', undefined, 'unknown_parameter', '"player"'],
    ['PUT /tournaments/t/entry?boost=x', undefined, 'unknown_parameter', 'belongs in the JSON body'],
    ['POST /tournaments?game=war', { Name: 'Cup', Format: 'swiss' }, 'unknown_parameter', 'JSON body'],
    ['GET /stats?gmae=war', undefined, 'unknown_parameter', 'Did you mean game?'],
    [
      'POST /odds',
      { Decks: [[{ ...ORK, Bost: true }]] },
      'unknown_field',
      'Decks[0][0]. Did you mean Boost?',
    ],
    ['POST /packages', five({ ...ORK, Element: 'fire' }), 'invalid_field', '[0].Element is "normal"'],
    ['POST /packages', { Cards: five(ORK), Price: 9 }, 'unknown_field', '"Price"'],
    ['PUT /bans/admin', { Banned: false }, 'invalid_field', 'Banned is true'],
  ])('%s with %j', async (call, body, code, words) => {
    expect((await site.admin.send(...call.split(' '), body)).body).toMatchObject(saying(code, words));
    expect((await ok(site.admin.get('/shop'))).Packages).toBe(0);
  });

  it('a stray parameter or key, on every route', async () => {
    for (const { method, path, bodyType } of ROUTES) {
      const target = path.replace(/\{\w+\}/g, 'admin');
      expect(await outcome(site.admin.send(method, `${target}?stray=1`)), path).toBe('400 unknown_parameter');
      if (bodyType) continue;
      expect(await outcome(site.admin.send(method, target, { Stray: 1 })), path).toMatch(/^400 \w+_field$/);
    }
  });

  it("a wrong password from the admin, who deletes another's account", async () => {
    const { name } = await register(site.url);
    expect(await outcome(site.admin.send('DELETE', `/users/${name}`, { Password: 'no' }))).toBe(
      '403 wrong_password',
    );
  });
});

describe('what is still taken:', () => {
  it('an empty body or {}, and the parameter _', async () => {
    for (const body of ['', ' \n', '{ }', '\ufeff'])
      await ok(site.admin.send('DELETE', '/battles?_=17', body));
  });

  it("the course's Weakness", async () => {
    await ok(site.admin.post('/packages', five({ ...ORK, Weakness: 45 })));
    await ok(site.admin.post('/transactions/packages'));
  });

  it('a profile with the registration', async () => {
    const profile = { Username: 'Łukasz', Name: 'Łukasz K.', Bio: 'New here', Image: ':-)' };
    expect(await ok(site.anyone.post('/users', { ...profile, Password: PASSWORD }))).toEqual(profile);
    expect(await ok(site.admin.get('/users/%C5%81ukasz'))).toMatchObject(profile);
  });

  it('an answer that is edited and sent back', async () => {
    const red = await playerWithDeck(site.admin);
    const profile = { ...(await ok(red.get(`/users/${red.name}`))), Bio: 'edited' };
    expect(await ok(red.put(`/users/${red.name}`, profile))).toEqual(profile);

    const { Id } = await ok(red.post('/tradings', { CardToTrade: red.spare.Id, Price: 3 }));
    const deal = { ...(await ok(red.delete(`/tradings/${Id}`))), Price: 2 };
    expect(await outcome(red.post('/tradings', { ...deal, Owner: 'admin' }))).toBe('400 invalid_field');
    expect(await ok(red.post('/tradings', deal))).toEqual(deal);

    const cards = red.deck.concat(red.spare).map((card) => ({ ...card, Id: `${card.Id}-2` }));
    expect(await ok(site.admin.post('/packages', cards))).toEqual(cards);
    await ok(red.post('/transactions/packages'));
  });

  it('an Idempotency-Key in quotes, as the same key', async () => {
    const admin = await logIn(site.url, 'admin');
    for (const _ of [1, 2]) await stock(admin);
    const first = await ok(admin.post('/transactions/packages', undefined, keyed('"k1"')));
    expect(await ok(admin.post('/transactions/packages', undefined, keyed('k1')))).toEqual(first);
  });
});
