import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import {
  battle,
  client,
  idsOf,
  logIn,
  ok,
  outcome,
  PASSWORD,
  playerWithDeck,
  register,
  sendRaw,
  stock,
} from '../support/client.js';
import { mtcg, spawnServer } from '../support/processes.js';
import { eventually } from '../support/rig.js';
import { ROUTES } from '../support/routes.js';
import { ADMIN_PASSWORD } from '../support/servers.js';
import { hasPostgres, newStore, scratchFolder } from '../support/stores.js';
import { openWith, runToEnd } from '../support/tournaments.js';

const NEW_PASSWORD = 'a brand-new secret';
const ORK = { Name: 'Ork', Damage: 1 };
const [NOT_YOURS, NOT_YOUR_CARD] = ['403 not_your_account', '403 not_your_card'];

/** For each route, a sound request that aims at what `owner` has, and how it ends for a stranger and for the admin. */
function trialsAgainst({ owner, battleId, runningId, packageId }) {
  let registered = 0;
  const alike = (expected, request) => ({ stranger: expected, admin: expected, ...request });
  const adminOnly = (expected, request) => ({ stranger: '403 admin_only', admin: expected, ...request });
  const reads =
    'getShop getCards getDeck getSpecies getBattles getStats getScoreboard getScore getPlayer getDeals getFriends getWallet getTransactions getTournaments getGames getTurns getEvents getIndex getHealth getOpenApi getDocs';
  const watching = 'getTournament getStandings getMatches getMatch getTournamentRecord getQualified';
  return {
    ...Object.fromEntries(reads.split(' ').map((name) => [name, alike('200')])),
    register: alike('201', {
      body: { toJSON: () => ({ Username: `guest-${registered++}`, Password: PASSWORD }) },
    }),
    logIn: alike('200', { body: { Username: owner.name, Password: PASSWORD } }),
    logOut: alike('200'),
    getProfile: { stranger: NOT_YOURS, admin: '200' },
    updateProfile: { stranger: NOT_YOURS, admin: '200', body: { Bio: 'edited' } },
    changePassword: alike(NOT_YOURS, { body: { Password: PASSWORD, NewPassword: NEW_PASSWORD } }),
    deleteAccount: { stranger: NOT_YOURS, admin: '200', part: 'leaver' },
    getUsers: adminOnly('200'),
    registerRoster: adminOnly('201', { body: 'Username\npupil\n' }),
    previewRoster: adminOnly('200', { body: 'Username\npupil\n' }),
    ban: adminOnly('200', { part: 'rogue' }),
    liftBan: adminOnly('200', { part: 'rogue' }),
    getPackages: adminOnly('200'),
    withdrawPackage: adminOnly('200', { part: packageId }),
    claimDailyCoins: alike('409 no_daily_coins'),
    getDeal: alike('200', { part: 'deal' }),
    addPackage: { stranger: '403 admin_only', admin: '201', body: Array(5).fill(ORK) },
    buyPackage: { stranger: '201', admin: '404 shop_empty' },
    setDeck: alike(NOT_YOUR_CARD, { body: idsOf(owner.deck) }),
    battle: alike('409 no_deck'),
    withdrawRequests: alike('200'),
    getBattle: { stranger: '403 not_your_battle', admin: '200', part: battleId },
    getMatchOfBattle: { stranger: '403 not_your_battle', admin: '404 unknown_match', part: battleId },
    getLiveBattles: alike('200', { takesVisitors: true }),
    getPastTurns: { stranger: '403 not_your_battle', admin: '409 no_moves', part: battleId },
    getTurn: { stranger: '403 not_your_battle', admin: '200', part: runningId },
    move: alike('403 not_your_battle', { part: runningId, body: { Number: 1, Move: 1 } }),
    resign: alike('403 not_your_battle', { part: runningId }),
    voidBattle: adminOnly('200', { part: runningId }),
    getOdds: alike('200', { body: { Decks: Array(2).fill(Array(4).fill(ORK)) } }),
    offerCard: alike(NOT_YOUR_CARD, { body: { CardToTrade: owner.deck[0].Id, Price: 1 } }),
    withdrawDeal: alike('403 not_your_deal', { part: 'deal' }),
    takeDeal: alike(NOT_YOUR_CARD, { part: 'deal', body: { Card: owner.deck[0].Id } }),
    befriend: alike('200'),
    unfriend: alike('200'),
    addCoins: { stranger: '403 admin_only', admin: '201', body: { Username: owner.name, Amount: 1 } },
    createTournament: { stranger: '403 admin_only', admin: '201', body: { Name: 'Cup', Format: 'swiss' } },
    cancelTournament: { stranger: '403 admin_only', admin: '409 tournament_closed', part: 'played' },
    startTournament: { stranger: '403 admin_only', admin: '409 too_few_players', part: 'open' },
    changeTournament: adminOnly('200', { part: 'open', body: { Battles: 2 } }),
    enterTournament: alike('200', { part: 'open' }),
    sendBot: alike('409 wrong_kind_of_entry', { part: 'open', body: 'export default () => 1' }),
    sendBotFile: alike('409 wrong_kind_of_entry', { part: 'open', body: 'export default () => 1' }),
    tryBot: alike('409 wrong_kind_of_entry', { part: 'open', body: 'export default () => 1' }),
    putReference: adminOnly('409 wrong_kind_of_entry', { part: 'open', body: 'export default () => 1' }),
    deleteReference: adminOnly('404 unknown_reference', { part: 'open' }),
    getSubmissions: alike('200', { part: 'open' }),
    getSubmittedFile: alike('404 unknown_submission', { part: 'open' }),
    getBotOutput: alike('403 not_your_battle', { part: battleId }),
    getGrades: adminOnly('200', { part: 'played' }),
    getSources: adminOnly('200', { part: 'played' }),
    getEntry: alike('200', { part: 'open' }),
    leaveTournament: alike('200', { part: 'open' }),
    ...Object.fromEntries(watching.split(' ').map((name) => [name, alike('200', { part: 'played' })])),
    getDocsFile: alike('200', { part: 'swagger-ui.css' }),
    getSiteFile: alike('404 unknown_route', { part: 'none.js' }),
  };
}

describe.each(['classic', 'secure'])('who may call what, with %s tokens', (tokens) => {
  const isSecure = tokens === 'secure';
  const adminPassword = isSecure ? ADMIN_PASSWORD : PASSWORD;
  const issued = [];
  let store;
  let server;
  let owner;
  let callers;
  let trials;

  async function logInBoth() {
    callers = {
      stranger: await logIn(server.url, 'stranger'),
      admin: await logIn(server.url, 'admin', adminPassword),
    };
    issued.push(callers.stranger.token, callers.admin.token);
  }

  beforeAll(async () => {
    store = await newStore(hasPostgres ? 'postgres' : 'embedded');
    const flags = [...store.flags, '--tokens', tokens, '--log-level', 'trace', '--workers', '1'];
    server = await spawnServer(flags, { env: isSecure ? { MTCG_ADMIN_PASSWORD: ADMIN_PASSWORD } : {} });
    for (const name of isSecure ? ['stranger'] : ['stranger', 'admin'])
      issued.push((await register(server.url, name)).token);
    await logInBoth();
    owner = await playerWithDeck(callers.admin);
    const rival = await playerWithDeck(callers.admin);
    issued.push(owner.token, rival.token);
    await ok(
      owner.post('/tradings', { Id: 'deal', CardToTrade: owner.spare.Id, Type: 'monster', MinimumDamage: 0 }),
    );
    await openWith(callers.admin, { Id: 'open' }, []);
    await runToEnd(callers.admin, await openWith(callers.admin, { Id: 'played' }, [owner, rival]));
    for (const name of ['leaver', 'rogue']) await register(server.url, name);
    await stock(callers.admin);
    const [{ Id: packageId }] = await ok(callers.admin.get('/packages'));
    const { Battle: runningId } = await ok(owner.post('/battles?game=connect4&computer=now'));
    trials = trialsAgainst({ owner, packageId, runningId, battleId: (await battle(owner, rival)).Id });
  });
  afterAll(() => server?.stop());

  it('leaves open just the routes that must be', () => {
    const open = ROUTES.filter(({ access }) => access === 'open').map(
      ({ method, path }) => `${method} ${path}`,
    );
    expect(open.sort()).toEqual([
      'GET /',
      'GET /docs',
      'GET /docs/{file}',
      'GET /games',
      'GET /health',
      'GET /openapi.json',
      'GET /site/{file}',
      'GET /tournaments',
      'GET /tournaments/{id}',
      'GET /tournaments/{id}/matches',
      'GET /tournaments/{id}/matches/{number}',
      'GET /tournaments/{id}/qualified',
      'GET /tournaments/{id}/record',
      'GET /tournaments/{id}/standings',
      'POST /sessions',
      'POST /users',
    ]);
  });

  it.each(ROUTES.map((route) => [`${route.method} ${route.path}`, route]))('%s', async (_, route) => {
    expect(trials).toHaveProperty(route.name);
    const { stranger, admin, body, takesVisitors, part = owner.name } = trials[route.name];
    const call = (caller) =>
      outcome(
        caller.send(
          route.method,
          route.path
            .replace(/\{\w+\}/, part)
            .replace('{number}', 1)
            .replace('{file}', 'bot.js'),
          body,
        ),
      );
    const isOpen = route.access === 'open';
    expect(await call(client(server.url))).toBe(isOpen || takesVisitors ? stranger : '401 missing_token');
    for (const wrong of ['0'.repeat(64), `${isSecure ? 'admin' : 'nobody'}-mtcgToken`]) {
      expect(await call(client(server.url, wrong))).toBe(isOpen ? stranger : '401 invalid_token');
    }
    expect([await call(callers.stranger), await call(callers.admin)]).toEqual([stranger, admin]);
    if (route.name === 'logOut') await logInBoth();
  });

  it.each(['/battles', '/transactions'])("shows another player's %s to the admin alone", async (path) => {
    const named = `${path}?player=${owner.name}`;
    expect(await outcome(callers.stranger.get(named))).toBe(NOT_YOURS);
    expect(await ok(callers.admin.get(named))).toEqual(await ok(owner.get(named)));
    expect(await ok(owner.get(named))).toEqual(await ok(owner.get(path)));
    expect(await ok(owner.get(path))).not.toEqual([]);
  });

  it("lets the admin alone set another player's password", async () => {
    const call = (caller) => outcome(caller.put('/users/rogue/password', { NewPassword: NEW_PASSWORD }));
    const outcomes = [
      await call(client(server.url)),
      await call(callers.stranger),
      await call(callers.admin),
    ];
    expect(outcomes).toEqual(['401 missing_token', NOT_YOURS, '200']);
  });

  it("logs each of the admin's changes, with who and what", async () => {
    const changes = () =>
      server.output.stdout
        .split('\n')
        .filter((line) => line.includes('"changed"'))
        .map((line) => JSON.parse(line));
    const expected = [
      { change: 'deletion', player: 'leaver' },
      { change: 'ban', player: 'rogue' },
      { change: 'ban lifted', player: 'rogue' },
      { change: 'password', player: 'rogue' },
      { change: 'coins', player: owner.name, amount: 1 },
      { change: 'package withdrawn', cards: expect.any(Array) },
      { change: 'tournament started', tournament: 'played' },
    ].map((line) => expect.objectContaining({ by: 'admin', ...line }));
    await eventually(() => expect(changes()).toEqual(expect.arrayContaining(expected)));
  });

  it('logs no password, hash or token, even one sent in the wrong place', async () => {
    const anyone = client(server.url);
    await anyone.get(`/cards?token=${owner.token}`);
    await anyone.get(`/${owner.token}`);
    await owner.get(`/users/${owner.token}`);
    await anyone.post('/sessions', { Username: PASSWORD, Password: owner.name });
    await anyone.post('/sessions', `{Username:${owner.name},Password:${PASSWORD}}`);
    await sendRaw(server.url, 'GET /cards', `Authorization : Bearer ${owner.token}`).answer;
    await ok(owner.put(`/users/${owner.name}/password`, { Password: PASSWORD, NewPassword: NEW_PASSWORD }));
    expect(await server.stop()).toBe(0);

    const log = server.output.stdout + server.output.stderr;
    expect(log).toContain('PUT /users/{name}/password');
    const digests = issued.map((token) => createHash('sha256').update(token).digest('base64url'));
    for (const secret of [
      PASSWORD,
      NEW_PASSWORD,
      ADMIN_PASSWORD,
      '$argon2',
      'mtcgToken',
      ...issued,
      ...digests,
    ])
      expect(log).not.toContain(secret);
  });

  if (!isSecure) return;
  it('backs up no password, and nothing that works as a token', async () => {
    await server.stop();
    const file = join(scratchFolder(), 'store.backup');
    expect((await mtcg(['backup', file, ...store.flags])).code).toBe(0);
    const backup = readFileSync(file, 'utf8');
    for (const secret of [PASSWORD, NEW_PASSWORD, ADMIN_PASSWORD, ...issued])
      expect(backup).not.toContain(secret);

    server = await spawnServer([...store.flags, '--tokens', tokens, '--workers', '1']);
    await ok(client(server.url, owner.token).get('/cards'));
    const candidates = new Set(backup.match(/[\w-]{32,}/g));
    expect(candidates).not.toContain(createHash('sha256').update(owner.token).digest('base64url'));
    expect(candidates.size).toBeGreaterThan(0);
    for (const candidate of candidates)
      expect(await outcome(client(server.url, candidate).get('/cards'))).toBe('401 invalid_token');
  });
});
