import type { CourseCard } from './cards.js';
import type { DemandName } from './demands.js';
import type { Asked } from './exchange.js';
import { fightAgain, fightOnce, NO_REMATCH } from './fights.js';
import { type Customer, PACKAGES_PER_PLAYER, type Players } from './players.js';
import { isAccepted, type Probe } from './probe.js';
import { expectCards, shownOf } from './shows.js';
import { Undecided, Unfulfilled } from './verdicts.js';

const PURCHASES = 12;
const CROWD = 8;
const REMATCHES = 8;
/** Two requests may well miss each other, so their races are run again. A player's coins last for this many. */
const TRIES = 4;

const RACES: [title: string, DemandName, (probe: Probe, players: Players) => Promise<void>][] = [
  [`${PURCHASES} purchases at once, with coins for four`, 'coinsRace', manyPurchases],
  ['one package, two buyers', 'packageRace', twoBuyers],
  ['one deal, two takers', 'dealRace', twoTakers],
  [`${CROWD} players ask for a battle at once`, 'lobbyRace', crowd],
  [`two players fight ${REMATCHES} battles at once`, 'statsRace', rematches],
];

export async function checkRaces(probe: Probe, players: Players): Promise<void> {
  probe.report.section('Races');
  for (const [title, demand, race] of RACES) await probe.check({ title, demand }, () => race(probe, players));
}

async function manyPurchases(probe: Probe, players: Players): Promise<void> {
  await players.emptyShop();
  const name = await players.register('buyer');
  const cards: CourseCard[] = [];
  for (let stocked = 0; stocked < PACKAGES_PER_PLAYER + 2; stocked++) cards.push(...(await players.stock()));

  const purchases = Array<Asked>(PURCHASES).fill(probe.calls.buy(name));
  const atOnce = (await probe.atOnce(purchases)).filter(isAccepted).length;
  // A server may refuse what collides. The coins must then still be there, and otherwise be gone.
  const later = await players.buyUpTo(name, PACKAGES_PER_PLAYER + 1);
  if (atOnce + later !== PACKAGES_PER_PLAYER) {
    const got = `${atOnce} sold at once${later > 0 ? `, and ${later} more afterwards` : ''}`;
    throw new Unfulfilled('4 packages for 20 coins', got, [purchases]);
  }
  const stack = await probe.accepted(probe.calls.get(name, '/cards'));
  const owned = shownOf(stack, cards).length;
  if (owned === 0) expectCards(probe, stack, cards.slice(0, 20), cards);
  else if (owned !== 20)
    throw new Unfulfilled('20 cards from 4 packages', `${owned} cards`, [purchases, [stack.request]]);
}

async function twoBuyers(probe: Probe, players: Players): Promise<void> {
  await players.emptyShop();
  const buyers: Customer[] = [];
  while (buyers.length < 2) buyers.push({ name: await players.register('buyer'), cards: [] });
  for (let tried = 0; tried < TRIES; tried++) {
    const cards = await players.stock();
    const winner = await onlyOne(probe, buyers, ({ name }) => probe.calls.buy(name));
    winner.cards.push(...cards);
  }
  await expectStacks(probe, buyers);
}

async function twoTakers(probe: Probe, players: Players): Promise<void> {
  const seller = await players.withPackage('seller');
  const takers = [await players.withPackage('taker'), await players.withPackage('taker')];
  for (let tried = 0; tried < TRIES; tried++) {
    const cardOf = ({ cards }: Customer) => cards[tried] as CourseCard;
    const deal = await players.offer(seller, cardOf(seller));
    const winner = await onlyOne(probe, takers, (taker) => probe.calls.take(taker.name, deal, cardOf(taker)));
    [seller.cards[tried], winner.cards[tried]] = [cardOf(winner), cardOf(seller)];
  }
  await expectStacks(probe, [seller, ...takers]);
}

/** All ask at once, and just one may succeed. Gives that one. */
async function onlyOne(probe: Probe, rivals: Customer[], ask: (rival: Customer) => Asked): Promise<Customer> {
  const requests = rivals.map(ask);
  const replies = await probe.atOnce(requests);
  if (replies.filter(isAccepted).length !== 1)
    throw new Unfulfilled('one success and one refusal', replies.map(({ status }) => status).join(' and '), [
      requests,
    ]);
  return rivals[replies.findIndex(isAccepted)] as Customer;
}

async function expectStacks(probe: Probe, owners: Customer[]): Promise<void> {
  const all = owners.flatMap(({ cards }) => cards);
  for (const { name, cards } of owners) {
    const read = probe.calls.get(name, '/cards');
    // How a server answers a player who has no cards is no matter of a race.
    expectCards(probe, await (cards.length > 0 ? probe.accepted(read) : probe.send(read)), cards, all);
  }
}

async function crowd(probe: Probe, players: Players): Promise<void> {
  const totals = await fightOnce(probe, await players.ofRisingStrength(CROWD));
  if (!totals.haveMoved) throw new Undecided('All battles were draws, which your stats do not count.');
}

async function rematches(probe: Probe, players: Players): Promise<void> {
  const pair = await players.ofRisingStrength(2);
  const first = await fightOnce(probe, pair);
  if (!(await players.canFightAgain(pair))) throw new Undecided(NO_REMATCH);
  const { battles } = await fightAgain(probe, pair, REMATCHES, first);
  if (battles < 2)
    throw new Undecided(
      'Your server lets a player ask for only one battle at a time, so this race cannot happen.',
    );
}
