// Kuhn poker: three cards, one each, and one round of betting. It shows how view() keeps a secret.
const DECK = ['J', 'Q', 'K'];
const SEATS = /** @type {const} */ ([{ name: 'Opener' }, { name: 'Dealer' }]);
/** How often in three the computer bets or calls, by the moves so far and its card. No strategy gains against this. */
const BOLDNESS = {
  '': { J: 1, Q: 0, K: 3 },
  check: { J: 1, Q: 0, K: 3 },
  bet: { J: 0, Q: 1, K: 3 },
  'check,bet': { J: 0, Q: 2, K: 3 },
};

const isShowdown = (bids) => bids.at(-1) === 'call' || bids[1] === 'check';
const isOver = (bids) => bids.at(-1) === 'fold' || isShowdown(bids);

function winner({ cards, bids }) {
  if (!isShowdown(bids)) return bids.indexOf('bet') % 2;
  return DECK.indexOf(cards[0]) > DECK.indexOf(cards[1]) ? 0 : 1;
}

/** @type {import('mtcg').PluginMoveGame<{ cards: string[], bids: string[] }, string, { Cards: (string | null)[], Bids: string[] }>} */
const kuhn = {
  name: 'kuhn',
  description:
    'Kuhn poker. Each puts in 1 chip and gets a jack, queen or king. Check or bet 1, then fold or call. The higher card takes the pot.',
  rankBy: 'score',
  seats: SEATS,

  start({ roll }) {
    const deck = [...DECK];
    return { cards: [0, 1].map(() => deck.splice(roll(deck.length), 1)[0]), bids: [] };
  },
  turn: ({ bids }) => (isOver(bids) ? null : bids.length % 2),
  moves: ({ bids }) => (bids.includes('bet') ? ['fold', 'call'] : ['check', 'bet']),
  apply: ({ state, move }) => ({ ...state, bids: [...state.bids, move] }),
  winner,

  scores(state) {
    const chips = state.bids.includes('call') ? 2 : 1;
    return winner(state) === 0 ? [chips, -chips] : [-chips, chips];
  },
  // The most that a hand can cost, so that leaving never pays.
  forfeitScores: [-2, 2],

  view: ({ state: { cards, bids }, seat }) => ({
    Cards: cards.map((card, owner) => (owner === seat || isShowdown(bids) ? card : null)),
    Bids: bids,
  }),
  board: ({ Cards, Bids }) => ({
    rows: Cards.map((card, seat) => [
      SEATS[seat].name,
      card ? { text: card, colour: 'white' } : { text: '?', colour: 'blue' },
      ...Bids.filter((_, index) => index % 2 === seat),
    ]),
    caption: `Pot: ${2 + Bids.filter((bid) => bid === 'bet' || bid === 'call').length}`,
  }),

  computerMove: ({ view: { Cards, Bids }, moves: [meek, bold], roll }) =>
    roll(3) < BOLDNESS[Bids.join()][Cards.join('')] ? bold : meek,
};

export default { name: 'kuhn', version: '1.0.0', games: [kuhn] };
