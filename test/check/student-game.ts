import { setImmediate as nextTurn } from 'node:timers/promises';

/** Stands for a trip to the database. Requests from this process that were sent together all arrive within it. */
async function query() {
  for (let turn = 0; turn < 100; turn++) await nextTurn();
}

const REFUSED = [400, { message: 'no' }];

/**
 * The course's routes and nothing else, as a student might write them: lower-case keys, lists in an object,
 * stats as text, and 200 or 400 for most things. `traits` name its mistakes and its own readings of the assignment.
 */
export function studentGame(traits) {
  const has = (trait) => traits.includes(trait);
  const users = new Map();
  const deals = new Map();
  const shop = [];
  let lobby = [];

  const cardsOf = (cards) =>
    cards.length === 0
      ? [204, 'no cards']
      : [200, { cards: cards.map(({ Id, Name }) => (has('no ids') ? Name : { id: Id, name: Name })) }];
  const cardOf = (user, id) => user.cards.find(({ Id }) => Id === id);

  function register(_user, { Username, Password }) {
    if (users.has(Username) && !has('takes a name twice')) return REFUSED;
    const stats = { elo: has('own Elo') ? 1000 : 100, wins: 0, losses: 0 };
    const user = { name: Username, password: Password, coins: 20, cards: [], deck: [], profile: {}, stats };
    if (!users.has(Username)) users.set(Username, user);
    return [200, 'created'];
  }

  async function buy(user) {
    if (user.coins < 5 || shop.length === 0) return REFUSED;
    const coins = user.coins - 5;
    const cards = has('package race') ? shop[0] : shop.shift();
    if (has('coins race') || has('package race')) await query();
    if (has('package race') && shop[0] === cards) shop.shift();
    user.coins = coins;
    user.cards.push(...cards);
    return [200, 'bought'];
  }

  /** A lock on the buyer's row guards the coins, but not the shop. */
  function buyLocked(user) {
    user.purchase = Promise.resolve(user.purchase).then(() => buy(user));
    return user.purchase;
  }

  function setDeck(user, ids) {
    const deck = ids.map((id) => cardOf(user, id));
    if (deck.length !== 4 || deck.includes(undefined)) return REFUSED;
    user.deck = deck;
    return [204];
  }

  async function fight(...pair) {
    const strength = ({ deck }) => deck.reduce((sum, { Damage }) => sum + Damage, 0);
    const [loser, winner] = pair.sort((a, b) => strength(a) - strength(b));
    if (has('draws the first battle') && winner.name === 'altenhof') return 'kienboec and altenhof draw';
    const [won, lost] = [winner.stats, loser.stats];
    if (has('stats race')) await query();
    const [gain, loss] = has('forgets Elo') ? [0, 0] : has('own Elo') ? [16, 16] : [3, 5];
    winner.stats = { ...won, elo: won.elo + gain, wins: won.wins + 1 };
    loser.stats = { ...lost, elo: lost.elo - loss, losses: lost.losses + 1 };
    if (has('takes the cards')) loser.deck = [];
    return `${winner.name} beats ${loser.name}`;
  }

  async function battle(user) {
    if (user.deck.length === 0) return REFUSED;
    const rival = lobby.find((seat) => seat.user !== user);
    if (!rival) return new Promise((resolve) => lobby.push({ user, resolve }));
    if (has('lobby race')) await query();
    lobby = lobby.filter((seat) => seat !== rival);
    const answer = [200, await fight(user, rival.user)];
    rival.resolve(answer);
    return answer;
  }

  async function trade(user, cardId, dealId) {
    const deal = deals.get(dealId);
    const payment = cardOf(user, cardId);
    if (!deal || !payment || deal.owner === user) return REFUSED;
    if (has('deal race')) await query();
    deals.delete(dealId);
    deal.owner.cards = [...deal.owner.cards.filter((card) => card !== deal.card), payment];
    user.cards = [...user.cards.filter((card) => card !== payment), deal.card];
    if (has('trades one way')) deal.owner.cards.pop();
    return [200, 'traded'];
  }

  function profile(user, body, name) {
    if (has('crashes on a stranger') && !users.has(name))
      return [500, '\x1b[2JNullPointerException\n\tat Users'];
    if (name !== user.name && !(has('shows any profile') && users.has(name) && !body)) return REFUSED;
    user.profile = body ?? user.profile;
    return [200, user.profile];
  }

  const board = () => [200, [...users.values()].map(({ stats }) => stats.elo).sort((a, b) => b - a)];
  const statsText = ({ elo, wins, losses }) =>
    `ELO: ${elo}${has('only Elo') ? '' : `\nwins: ${wins}\nlosses: ${losses}`}`;

  const forAnyone = {
    'POST /users': register,
    'POST /sessions': (_user, { Username, Password }) =>
      users.get(Username)?.password === Password ? [200, `${Username}-mtcgToken`] : REFUSED,
    'POST /packages': (_user, cards) => [200, String(shop.push(cards))],
  };
  const forPlayers = {
    'POST /transactions/packages': has('package race') ? buyLocked : buy,
    'GET /cards': (user) => cardsOf(user.cards),
    'GET /deck': (user) => cardsOf(has('shows the stack as the deck') ? user.cards : user.deck),
    'GET /deck?format=plain': (user) => [200, user.deck.map(({ Name }) => Name).join('\n')],
    'PUT /deck': setDeck,
    'GET /users/': profile,
    'PUT /users/': profile,
    'GET /stats': (user) => [200, statsText(user.stats)],
    'GET /score': board,
    'GET /scoreboard': board,
    'POST /battles': battle,
    'GET /tradings': () => (deals.size === 0 ? [204] : [200, { deals: [...deals.keys()] }]),
    'POST /tradings': (user, { Id, CardToTrade }) => {
      deals.set(Id, { owner: user, card: cardOf(user, CardToTrade) });
      return [200, 'offered'];
    },
    'DELETE /tradings/': (_user, _body, id) => (deals.delete(id) ? [204] : REFUSED),
    'POST /tradings/': trade,
  };

  return ({ method, path, token, body }) => {
    const [, prefix = path, id] = /^(\/(?:users|tradings)\/)(.+)/.exec(path) ?? [];
    const route = `${method} ${prefix}`;
    const user = users.get(token?.split('-')[0]);
    const handle = forAnyone[route] ?? (user && forPlayers[route]);
    return handle ? handle(user, body ? JSON.parse(body) : undefined, id) : REFUSED;
  };
}
