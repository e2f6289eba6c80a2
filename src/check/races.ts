import { randomUUID } from 'node:crypto';
import type { CourseCard } from './cards.js';
import type { Asked } from './exchange.js';
import { type Customer, PACKAGES_PER_PLAYER, type Players } from './players.js';
import { isAccepted, isRefused, type Probe, repliesOf } from './probe.js';
import { Unfulfilled } from './report.js';
import { expectCards, shownOf } from './shows.js';
import { changeOf, statsIn, Totals } from './stats.js';

const PURCHASES = 12;
const CROWD = 8;
const REMATCHES = 8;
/** Two requests may well miss each other, so their races are run again. A player's coins last for this many. */
const TRIES = 4;

export const NO_REMATCH = 'skipped, since a loser has no deck left';

export async function checkRaces(probe: Probe, players: Players): Promise<void> {
  const races = {
    [`${PURCHASES} purchases at once, with coins for four`]: manyPurchases,
    'one package, two buyers': twoBuyers,
    'one deal, two takers': twoTakers,
    [`${CROWD} players ask for a battle at once`]: crowd,
    [`two players fight ${REMATCHES} battles at once`]: rematches,
  };
  probe.report.section('Races');
  for (const [title, race] of Object.entries(races))
    await probe.report.check(title, () => race(probe, players));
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
  await players.emptyShop();
  const seller = await players.withPackage('seller');
  const takers = [await players.withPackage('taker'), await players.withPackage('taker')];
  for (let tried = 0; tried < TRIES; tried++) {
    const cardOf = ({ cards }: Customer) => cards[tried] as CourseCard;
    const deal = randomUUID();
    await probe.accepted(probe.calls.offer(seller.name, deal, cardOf(seller)));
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
  for (const { name, cards } of owners)
    expectCards(probe, await probe.accepted(probe.calls.get(name, '/cards')), cards, all);
}

async function crowd(probe: Probe, players: Players): Promise<void> {
  await fightOnce(probe, await players.withDecks(CROWD));
}

async function rematches(probe: Probe, players: Players): Promise<string | undefined> {
  const pair = await players.withDecks(2);
  // A battle by itself shows how this server counts Elo.
  const byCourse = (await fightOnce(probe, pair)).followCourse;
  if (!(await players.canFightAgain(pair))) return NO_REMATCH;

  const battles = Array.from({ length: REMATCHES }, () =>
    pair.map(({ name }) => probe.calls.battle(name)),
  ).flat();
  const totals = await totalsOf(probe, pair, battles, async () => {
    let outcomes = await Promise.all(battles.map((request) => probe.attempt(request)));
    if (outcomes.some((outcome) => 'status' in outcome && isRefused(outcome))) {
      probe.report.note(
        'The server refuses some battles of a player who has one open, so fewer were fought.',
      );
      // Whoever is left without a rival is right to wait.
      outcomes = outcomes.filter((outcome) => !('cause' in outcome && outcome.cause === 'timeout'));
    }
    return repliesOf(battles, outcomes).filter(isAccepted);
  });
  totals.expectSums({ byCourse });
  return undefined;
}

async function fightOnce(probe: Probe, fighters: Customer[]): Promise<Totals> {
  const battles = fighters.map(({ name }) => probe.calls.battle(name));
  const totals = await totalsOf(probe, fighters, battles, () => probe.allAccepted(battles));
  totals.expectOneEach(probe, { mayDraw: false });
  return totals;
}

/** Reads the stats around `fight`, which gives the answers that were a battle. `battles` has the fighters in turn. */
async function totalsOf(
  probe: Probe,
  fighters: Customer[],
  battles: Asked[],
  fight: () => Promise<{ request: Asked }[]>,
): Promise<Totals> {
  const reads = fighters.map(({ name }) => probe.calls.get(name, '/stats'));
  const before = [];
  for (const read of reads) before.push({ read, stats: statsIn(await probe.accepted(read)) });
  const seats = (await fight()).map(({ request }) => battles.indexOf(request) % fighters.length);
  const changes = [];
  for (const [index, { read, stats }] of before.entries()) {
    const fought = seats.filter((seat) => seat === index).length;
    changes.push(changeOf(fighters[index]?.name ?? '', fought, stats, statsIn(await probe.accepted(read))));
  }
  return new Totals(changes, [battles, reads]);
}
