// The assignment's rules that its script never tries. Each check has new players, so no mistake spoils the next check.
import { randomUUID } from 'node:crypto';
import { type CourseCard, cardsNamed, orks } from './cards.js';
import type { DemandName } from './demands.js';
import type { Asked } from './exchange.js';
import { fightAgain, fightOnce } from './fights.js';
import { type Customer, fifthOf, type Players } from './players.js';
import type { Probe } from './probe.js';
import { inWords } from './report.js';
import { expectStatus } from './single-call.js';
import type { Totals } from './stats.js';
import { Undecided, Unfulfilled } from './verdicts.js';

/** In each, the first card cannot be harmed by the second. A Wizzard is not among the course's names for cards. */
const SPECIALITIES = [
  { safe: 'Dragon', rival: 'WaterGoblin', rule: 'Goblins are too afraid to attack Dragons' },
  { safe: 'WaterSpell', rival: 'Knight', rule: 'Knights drown in WaterSpells' },
  { safe: 'Kraken', rival: 'RegularSpell', rule: 'the Kraken is immune to spells' },
  { safe: 'FireElf', rival: 'Dragon', rule: 'FireElves evade Dragons' },
];

export async function checkAssignment(probe: Probe, players: Players): Promise<void> {
  probe.report.section('Further rules');
  await checkRefusals(probe, players);
  probe.report.section('More battles');
  await probe.check({ title: 'later battles count in the stats', demand: 'nextBattles' }, () =>
    nextBattles(probe, players),
  );
  await probe.check(
    { title: 'a deck that a speciality protects does not lose', demand: 'specialities' },
    () => specialities(probe, players),
  );
}

async function checkRefusals(probe: Probe, players: Players): Promise<void> {
  const { setDeck, offer, take, pathOf } = probe.calls;
  const [choosing, offering] = [`PUT ${pathOf('/deck')}`, `POST ${pathOf('/tradings')}`];
  const taking = `${offering}/ID`;

  /** `prepare` gives the request that must be refused. */
  const refuses = (title: string, demand: DemandName, prepare: (owner: Customer) => Asked | Promise<Asked>) =>
    probe.check({ title, demand }, async () => {
      await expectStatus(probe, await prepare(await players.withPackage('owner')), [400, 403, 404, 409]);
    });
  const paying = (cards: CourseCard[]) => async (owner: Customer) => {
    const taker = await players.withPackage('taker', cards);
    return take(taker.name, await players.offer(owner), fifthOf(taker));
  };

  await refuses(`${choosing} refuses one card four times`, 'distinctCards', (owner) =>
    setDeck(owner.name, Array(4).fill(fifthOf(owner))),
  );
  await refuses(`${choosing} refuses a card that is offered for trade`, 'lockedCard', async (owner) => {
    await players.offer(owner);
    return setDeck(owner.name, owner.cards.slice(1));
  });
  await refuses(`${offering} refuses a card that is in the deck`, 'deckCardOffered', async (owner) => {
    await players.prepare(setDeck(owner.name, owner.cards.slice(1)));
    return offer(owner.name, randomUUID(), fifthOf(owner));
  });
  await refuses(`${offering} refuses another player's card`, 'ownOffer', async (owner) =>
    offer(await players.register('stranger'), randomUUID(), fifthOf(owner)),
  );
  await refuses(`${taking} refuses another player's card`, 'ownPayment', async (owner) => {
    const bystander = await players.withPackage('bystander');
    return take(await players.register('stranger'), await players.offer(owner), fifthOf(bystander));
  });
  await refuses(`${taking} refuses a spell for a monster`, 'dealType', paying(cardsNamed('WaterSpell', 50)));
  await refuses(`${taking} refuses a card with too little damage`, 'dealDamage', paying(orks(10)));
  await refuses(`${taking} refuses a deal that was taken already`, 'takenDeal', async (owner) => {
    const [first, late] = [await players.withPackage('taker'), await players.withPackage('taker')];
    const deal = await players.offer(owner);
    await players.prepare(take(first.name, deal, fifthOf(first)));
    return take(late.name, deal, fifthOf(late));
  });
}

/** One at a time, so that a mistake in counting is not blamed on a race later. */
async function nextBattles(probe: Probe, players: Players): Promise<void> {
  async function unevenBattle() {
    const pair = await players.withDecks([orks(10), orks(100)]);
    return { pair, totals: await fightOnce(probe, pair) };
  }
  const first = await unevenBattle();
  const { pair, totals } = first.totals.haveWinner ? first : await unevenBattle();
  if (!totals.haveMoved)
    totals.fail('a winner, or else a counted draw, in one of two battles of Ork 100 against Ork 10');
  if (!totals.haveWinner)
    throw new Undecided(
      'Ork 100 against Ork 10 was a draw, twice. Unless your own feature explains that, look at how a battle ends.',
    );
  if (await players.canFightAgain(pair)) await fightAgain(probe, pair, 1, totals);
}

/**
 * The protected deck has the lower damage, so it loses where a speciality is missing. A student's own feature may turn
 * some of these battles, but it does not explain losing all of them twice.
 */
async function specialities(probe: Probe, players: Players): Promise<void> {
  async function lostOnes() {
    const lost: { rule: string; battle: string; totals: Totals }[] = [];
    for (const { safe, rival, rule } of SPECIALITIES) {
      const pair = await players.withDecks([cardsNamed(safe, 10), cardsNamed(rival, 50)]);
      const totals = await fightOnce(probe, pair);
      if (totals.hasLost(pair[0] as Customer))
        lost.push({ rule, battle: `${safe} 10 lost to ${rival} 50`, totals });
    }
    return lost;
  }
  const lost = await lostOnes();
  if (!lost[0]) return;
  if (lost.length === SPECIALITIES.length && (await lostOnes()).length === SPECIALITIES.length) {
    const got = `${inWords(lost.map(({ battle }) => battle))}, each of them twice`;
    throw new Unfulfilled(
      'a win or a draw for a deck that its rival cannot harm',
      got,
      lost[0].totals.requests,
    );
  }
  const losses = lost.map(({ battle, rule }) => `${battle}, although ${rule}.`).join(' ');
  throw new Undecided(`${losses} Unless your own feature explains that, it is a mistake.`);
}
