import { type CourseCard, courseCard } from '../cards.js';
import type { DemandName } from '../demands.js';
import type { Heard } from '../exchange.js';
import { callTitle, mismatch, type Probe } from '../probe.js';
import { expectMentions, hasIds, mentions } from '../shows.js';
import { call, refuses } from '../single-call.js';
import { Undecided, Unfulfilled } from '../verdicts.js';
import { DONE, FIRST, MAYBE_EMPTY, PLAYERS, type ScriptPlayer, SECOND } from './script.js';

const DEAL = '6cd85277-4590-49d4-b0cf-ba0a921faad0';

export async function checkTrading(probe: Probe): Promise<void> {
  const { get, offer, withdraw, take } = probe.calls;
  const [offered, payment] = [courseCard('1.4'), courseCard('5.4')];
  const lacksDeal = ({ name }: ScriptPlayer, when: string, demand: DemandName) =>
    call(probe, `shows ${name} no deal ${when}`, get(name, '/tradings'), {
      demand,
      usual: MAYBE_EMPTY,
      inspect(reply) {
        if (mentions(reply, DEAL)) throw mismatch('a list without the deal', reply);
      },
    });
  async function open(what: string, demand: DemandName) {
    await call(probe, `accepts ${what}`, offer(FIRST.name, DEAL, offered), { demand, usual: [201] });
    await call(probe, `answers ${FIRST.name}`, get(FIRST.name, '/tradings'), {
      demand: 'listDeals',
      needs: [demand],
      usual: MAYBE_EMPTY,
    });
    await call(probe, `shows ${SECOND.name} the deal`, get(SECOND.name, '/tradings'), {
      demand: 'listDeals',
      usual: [200],
      inspect: (reply) => expectMentions(reply, [DEAL]),
    });
  }

  await lacksDeal(FIRST, 'at first', 'noDeals');
  await open('a deal', 'offer');
  await call(probe, 'withdraws it', withdraw(FIRST.name, DEAL), { demand: 'withdraw', usual: [200] });
  await lacksDeal(FIRST, 'after that', 'withdrawn');
  await open('the deal again', 'offerAgain');
  await refuses(probe, 'a trade with oneself', take(FIRST.name, DEAL, courseCard('2.4')), 'ownDeal', 403);
  await call(probe, `accepts the card of ${SECOND.name}`, take(SECOND.name, DEAL, payment), {
    demand: 'trade',
    usual: DONE,
  });
  for (const player of PLAYERS) await lacksDeal(player, 'after the trade', 'dealClosed');

  // The script ends without a look at what the trade did.
  const [seller, buyer] = [get(FIRST.name, '/cards'), get(SECOND.name, '/cards')];
  await probe.check(
    { title: callTitle(seller, 'shows that the trade swapped the cards'), demand: 'swap' },
    async () => expectSwap([await probe.accepted(seller), await probe.accepted(buyer)], offered, payment),
  );
}

function expectSwap(stacks: Heard[], offered: CourseCard, payment: CourseCard): void {
  if (!stacks.some(hasIds))
    throw new Undecided('Both cards are Orks, and your lists of cards show no ids to tell them apart.');
  const holdersOf = ({ id }: CourseCard) =>
    stacks.flatMap((stack) => (mentions(stack, id) && stack.request.player) || []).join(' and ') || 'nobody';
  const [ofOffered, ofPayment] = [holdersOf(offered), holdersOf(payment)];
  if (ofOffered === SECOND.name && ofPayment === FIRST.name) return;
  const places = (one: string, other: string) =>
    `the offered card with ${one}, and the card that paid for it with ${other}`;
  const isUnmoved = ofOffered === FIRST.name && ofPayment === SECOND.name;
  const requests = stacks.map(({ request }) => [request]);
  throw new Unfulfilled(places(SECOND.name, FIRST.name), places(ofOffered, ofPayment), requests).with({
    problem: isUnmoved ? 'The cards were not swapped.' : undefined,
  });
}
