import { setImmediate as nextTurn } from 'node:timers/promises';

/** Stands for a trip to the database. Requests from this process that were sent together all arrive within it. */
async function query() {
  for (let turn = 0; turn < 100; turn++) await nextTurn();
}

const REFUSED = [400, { message: 'no' }];
/** Each of these cannot be harmed by the card that it names. */
const SAFE_FROM = { Dragon: 'WaterGoblin', WaterSpell: 'Knight', Kraken: 'RegularSpell', FireElf: 'Dragon' };
const RENAMED = { '/decks': '/deck', '/scores': '/scoreboard' };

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
  let battles = 0;

  const cardsOf = (cards) =>
    cards.length === 0
      ? [has('404 for no cards') ? 404 : 204, 'no cards']
      : [200, { cards: cards.map(({ Id, Name }) => (has('no ids') ? Name : { id: Id, name: Name })) }];
  const cardOf = (user, id) => user.cards.find(({ Id }) => Id === id);

  function register(_user, { Username, Password }) {
    if (has('no tables')) return [500, 'relation "users" does not exist'];
    if (has('no tables, told as a conflict')) return [409, 'exists'];
    if (has('no tables, and says nothing')) return [200, 'created'];
    if (users.has(Username) && !has('takes a name twice')) return REFUSED;
    const stats = { elo: has('own Elo') ? 1000 : 100, wins: 0, losses: 0, draws: 0, games: 0 };
    const user = { name: Username, password: Password, coins: 20, cards: [], deck: [], profile: {}, stats };
    if (!users.has(Username)) users.set(Username, user);
    return [200, 'created'];
  }

  async function buy(user) {
    if ((user.coins < 5 && !has('sells without coins')) || shop.length === 0) return REFUSED;
    if (has('knows only the two buyers') && !/^(kien|alten)/.test(user.name)) return [500, 'no wallet'];
    const coins = user.coins - 5;
    const cards = has('package race') ? shop[0] : has('sells the newest') ? shop.pop() : shop.shift();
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
    if (new Set(deck).size < 4 && !has('takes a card four times')) return REFUSED;
    const isOffered = [...deals.values()].some(({ card }) => deck.includes(card));
    if (isOffered && !has('takes an offered card into the deck')) return REFUSED;
    user.deck = deck;
    return [204];
  }

  function strengthOf({ deck }, rival) {
    const [own, other] = [deck[0].Name, rival.deck[0].Name];
    const isForgotten = has('no specialities') || (has('forgets the Kraken') && own === 'Kraken');
    return SAFE_FROM[own] === other && !isForgotten ? 1e6 : deck.reduce((sum, { Damage }) => sum + Damage, 0);
  }

  function isDraw(winner, loser) {
    const gap = winner.deck[0].Damage - loser.deck[0].Damage;
    if (has('critical hits')) return gap === 10 && battles % 2 === 0;
    return has('always draws') || (has('draws the first battle') && winner.name === 'altenhof');
  }

  async function fight(...pair) {
    battles++;
    if (has('only pretends to play')) return `${pair[0].name} against ${pair[1].name}`;
    const [loser, winner] = pair.sort((a, b) => strengthOf(a, b) - strengthOf(b, a));
    const [won, lost] = [winner.stats, loser.stats];
    if (isDraw(winner, loser)) {
      for (const stats of has('forgets to count draws') ? [] : [won, lost]) {
        stats.draws++;
        stats.games++;
      }
      return `${winner.name} and ${loser.name}: it is a draw`;
    }
    if (has('stats race')) await query();
    const [gain, loss] = has('forgets Elo') ? [0, 0] : has('own Elo') ? [16, 16] : [3, 5];
    const bonus = has('bonus for a streak') && won.wins > 0 ? 1 : 0;
    const wins = has('never counts past one win') ? 1 : won.wins + 1;
    winner.stats = { ...won, elo: won.elo + gain + bonus, wins, games: won.games + 1 };
    loser.stats = { ...lost, elo: lost.elo - loss, losses: lost.losses + 1, games: lost.games + 1 };
    if (has('takes the cards')) loser.deck = [];
    return has('has no log') ? 'Done.' : `Round 8 is a draw.\n${winner.name} beats ${loser.name}`;
  }

  async function battle(user) {
    if (user.deck.length === 0) return REFUSED;
    if (has('answers at once')) return [200, 'joined lobby'];
    const rival = lobby.find((seat) => seat.user !== user);
    if (!rival) return new Promise((resolve) => lobby.push({ user, resolve }));
    if (has('lobby race')) await query();
    lobby = lobby.filter((seat) => seat !== rival);
    const answer = [200, await fight(user, rival.user)];
    rival.resolve(answer);
    return answer;
  }

  const anyCard = (id) => [...users.values()].map((user) => cardOf(user, id)).find(Boolean);

  function offer(user, { Id, CardToTrade, MinimumDamage }) {
    const card = has("offers another's card") ? anyCard(CardToTrade) : cardOf(user, CardToTrade);
    if (!card || (user.deck.includes(card) && !has('offers a card of the deck'))) return REFUSED;
    deals.set(Id, { owner: user, card, MinimumDamage });
    return [200, 'offered'];
  }

  async function trade(user, cardId, dealId) {
    const deal = deals.get(dealId);
    const payment = has("pays with another's card") ? anyCard(cardId) : cardOf(user, cardId);
    if (!deal || !payment || deal.owner === user || has('refuses every trade')) return REFUSED;
    if (payment.Name.endsWith('Spell') && !has('takes a spell for a monster')) return REFUSED;
    if (payment.Damage < deal.MinimumDamage && !has('takes a weak card')) return REFUSED;
    if (has('deal race')) await query();
    if (has('only hides a taken deal')) deal.isHidden = true;
    else if (!has('keeps a taken deal')) deals.delete(dealId);
    if (has('swaps no cards')) return [200, 'traded'];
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
  const counts = has('only Elo') ? [] : ['wins', 'losses'];
  const shown = ['elo', ...counts, ...['draws', 'games'].filter((key) => has(`shows ${key}`))];
  const statsText = (stats) => shown.map((key) => `${key.toUpperCase()}: ${stats[key]}`).join('\n');

  const forAnyone = {
    'POST /users': register,
    'POST /sessions': (_user, { Username, Password }) =>
      users.get(Username)?.password === Password
        ? [200, has('hides the token') ? 'welcome' : `${Username}-mtcgToken`]
        : REFUSED,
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
    'GET /score': has('only /scoreboard') ? undefined : board,
    'GET /scoreboard': board,
    'POST /battles': battle,
    'GET /tradings': () => {
      const open = [...deals.keys()].filter((id) => !deals.get(id).isHidden);
      return open.length === 0 ? [204] : [200, { deals: open }];
    },
    'POST /tradings': offer,
    'DELETE /tradings/': (_user, _body, id) => (deals.delete(id) ? [204] : REFUSED),
    'POST /tradings/': trade,
  };

  if (has('has no trades')) delete forPlayers['POST /tradings/'];
  if (has('has its admin')) register(undefined, { Username: 'admin', Password: 'istrator' });

  function ownPathOf(path) {
    const [, first, rest] = /^(\/\w*)(.*)/.exec(path);
    if (!has('renames routes')) return path;
    return /^\/(deck|score|scoreboard)$/.test(first) ? '/renamed' : (RENAMED[first] ?? first) + rest;
  }

  return ({ method, path, token, body }) => {
    const [, prefix = ownPathOf(path), id] = /^(\/(?:users|tradings)\/)(.+)/.exec(path) ?? [];
    const route = `${method} ${prefix}`;
    const user = has('reads no token') ? undefined : users.get(token?.split('-')[0]);
    const handle = forAnyone[route] ?? forPlayers[route];
    if (!handle && has('throws at unknown routes')) return [500, 'NullPointerException'];
    if (!handle) return has('answers 200 to unknown routes') ? [200] : [404, `No route for ${path}`];
    if (!user && !forAnyone[route]) return [401, 'who are you?'];
    return handle(user, body ? JSON.parse(body) : undefined, id);
  };
}
