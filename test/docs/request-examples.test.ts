import { expect, it } from 'vitest';
import { befriend, client, ok, register } from '../support/client.js';
import { meet } from '../support/moves.js';
import { BLOTTO, DILEMMA } from '../support/plugins.js';
import { ROUTES } from '../support/routes.js';
import { useServer } from '../support/servers.js';
import { openWith } from '../support/tournaments.js';
import { QUICK_BACKEND } from './tools.js';

const site = useServer(QUICK_BACKEND, { plugins: [BLOTTO, DILEMMA] });

const IDS_AND_NAMES = /"(red|blue|admin|friday|bargain|swap|[a-z]+-1)"/g;

/** One try of an example. It gives every id and name a suffix of its own, and sets the scene from other examples. */
function scene(examplesOf, suffix) {
  const renamed = (body) => JSON.stringify(body).replace(IDS_AND_NAMES, `"$1-${suffix}"`);
  const example = (operation, index = 0) => renamed(examplesOf(operation)[index]);

  async function player(index = 0) {
    const { Username } = await ok(site.anyone.post('/users', example('register', index)));
    return {
      ...client(site.url, await ok(site.anyone.post('/sessions', example('logIn', index)))),
      name: Username,
    };
  }

  async function withPackage(buyer, cards) {
    await ok(site.admin.post('/packages', cards));
    await ok(buyer.post('/transactions/packages'));
    return buyer;
  }

  async function withDeck(owner) {
    await ok((await withPackage(owner, example('addPackage'))).put('/deck', example('setDeck')));
    return owner;
  }
  return { renamed, example, player, withPackage, withDeck };
}

/** For each operation with a body: what must come before it, and who sends it where. */
const SENDERS = {
  register: (text) => site.anyone.post('/users', text),
  async logIn(text) {
    await ok(site.anyone.post('/users', text));
    return site.anyone.post('/sessions', text);
  },
  async updateProfile(text, { player }) {
    const red = await player();
    return red.put(`/users/${red.name}`, text);
  },
  async changePassword(text, { player }, { Password }) {
    const red = await player();
    return (Password ? red : site.admin).put(`/users/${red.name}/password`, text);
  },
  async deleteAccount(text, { player }, { Password }) {
    const red = await player();
    return (Password ? red : site.admin).send('DELETE', `/users/${red.name}`, text);
  },
  registerRoster: (_text, _scene, file) => site.admin.post('/roster', file),
  previewRoster: (_text, _scene, file) => site.admin.post('/roster/preview', file),
  ban: async (text, { player }) => site.admin.put(`/bans/${(await player()).name}`, text),
  async addPackage(text) {
    const answer = await site.admin.post('/packages', text);
    await ok((await register(site.url)).post('/transactions/packages'));
    return answer;
  },
  setDeck: async (text, { player, withPackage, example }) =>
    (await withPackage(await player(), example('addPackage'))).put('/deck', text),
  getOdds: (text) => site.admin.post('/odds', text),
  addCoins: (text, { player }) => player().then(() => site.admin.post('/transactions/coins', text)),
  offerCard: async (text, { player, withDeck }) => (await withDeck(await player())).post('/tradings', text),
  async takeDeal(text, { player, withDeck, withPackage, example, renamed }, { Price }) {
    const deal = await ok(
      (await withDeck(await player())).post('/tradings', example('offerCard', Price ? 0 : 1)),
    );
    const cards = JSON.parse(example('addPackage', 1)).map((card) => ({
      ...card,
      Id: `${card.Name.toLowerCase()}-1`,
    }));
    return (await withPackage(await player(1), renamed(cards))).post(`/tradings/${deal.Id}`, text);
  },
  async move(text, { player }) {
    const { seats, path } = await meet(await player(), await player(1));
    return seats[0].post(`${path}/moves`, text);
  },
  createTournament: (text) => site.admin.post('/tournaments', text),
  sendBot: async (_text, { player }, source) =>
    (await player()).put(`${await openWith(site.admin, { Game: 'connect4' }, [])}/bot`, source),
  sendBotFile: async (_text, { player }, source) =>
    (await player()).put(`${await openWith(site.admin, { Game: 'connect4' }, [])}/bot/bot.py`, source),
  tryBot: async (_text, { player }, source) =>
    (await player()).put(`${await openWith(site.admin, { Game: 'connect4' }, [])}/try/bot.py`, source),
  putReference: async (_text, _scene, source) =>
    site.admin.put(`${await openWith(site.admin, { Game: 'connect4' }, [])}/references/pass.py`, source),
  changeTournament: async (text) => site.admin.put(await openWith(site.admin, {}, []), text),
  async enterTournament(text, { player, withDeck }, { Entry }) {
    const Game = Entry === undefined ? 'mtcg' : Array.isArray(Entry) ? 'blotto' : 'dilemma';
    const { Id } = await ok(site.admin.post('/tournaments', { Name: 'Cup', Format: 'swiss', Game }));
    return (await withDeck(await player())).put(`/tournaments/${Id}/entry`, text);
  },
  async battle(text, { player, withDeck, withPackage, example }, { computer, opponent, boost, ...rest }) {
    const red = await withDeck(await player());
    if (computer) return red.post('/battles', text);
    const blue = await withPackage(await player(1), example('addPackage', 1));
    await ok(
      blue.put(
        '/deck',
        (await ok(blue.get('/cards'))).slice(1).map(({ Id }) => Id),
      ),
    );
    await befriend(red, blue);
    const rivals = { ...rest, opponent: opponent && red.name };
    return (await Promise.all([red.post('/battles', text), ok(blue.post('/battles', rivals))]))[0];
  },
};

it('every body has examples, and each succeeds with only its ids and names replaced', async () => {
  const { paths } = await ok(site.anyone.get('/openapi.json'));
  const operations = Object.values(paths).flatMap(Object.values);
  const examplesOf = (id) => {
    const { requestBody } = operations.find(({ operationId }) => operationId === id);
    return Object.values(Object.values(requestBody.content)[0].examples).map(({ value }) => value);
  };
  expect(Object.keys(SENDERS).sort()).toEqual(ROUTES.flatMap(({ name, body }) => (body ? name : [])).sort());

  let tries = 0;
  for (const [operation, send] of Object.entries(SENDERS)) {
    expect(examplesOf(operation), operation).not.toEqual([]);
    for (const value of examplesOf(operation)) {
      const stage = scene(examplesOf, ++tries);
      const { status, text } = await send(stage.renamed(value), stage, value);
      expect(status, `${operation} with ${JSON.stringify(value)}: ${text}`).toBeLessThan(300);
    }
  }
  expect(examplesOf('battle').flatMap(({ Entry, game }) => (Entry ? game : []))).toEqual([
    'blotto',
    'dilemma',
  ]);
});
