import { withoutType } from '../calls.js';
import { COURSE_PACKAGES, type CourseCard } from '../cards.js';
import type { DemandName } from '../demands.js';
import type { Asked } from '../exchange.js';
import { callTitle, type Probe } from '../probe.js';
import { expectCards, expectMentions } from '../shows.js';
import { call, refuses } from '../single-call.js';
import {
  ALL_CARDS,
  DONE,
  FIRST,
  MAYBE_EMPTY,
  notEmpty,
  PLAYERS,
  type ScriptPlayer,
  SECOND,
} from './script.js';

export async function checkPackages(probe: Probe): Promise<void> {
  const { stock, buy, get } = probe.calls;
  async function add(...numbers: number[]) {
    for (const number of numbers) {
      const request = stock(COURSE_PACKAGES[number - 1] ?? []);
      await probe.check(
        { title: callTitle(request, `accepts package ${number}`), demand: 'stock' },
        async () => {
          const reply = await probe.send(request);
          if (reply.status === 409 && number === 1) throw notEmpty("the course's cards");
          probe.judge(reply, [201]);
        },
      );
    }
  }
  // After a sale that should have been refused, the script's packages no longer reach the right players.
  async function sell({ name }: ScriptPlayer, ...numbers: number[]) {
    for (const number of numbers)
      await call(probe, `sells ${name} package ${number}`, buy(name), {
        demand: 'buy',
        usual: DONE,
        needs: ['emptyShop'],
      });
  }
  const hasNoCoins = ({ name }: ScriptPlayer) =>
    refuses(probe, `${name}, who has no coins left`, buy(name), 'coins', 403);
  const showStack = ({ name, stack }: ScriptPlayer, request: Asked) =>
    call(probe, `shows the cards that ${name} bought`, request, {
      demand: 'stack',
      usual: [200],
      inspect: (reply) => expectCards(probe, reply, stack, ALL_CARDS),
    });

  await add(1, 2, 3, 4, 5, 6);
  await sell(FIRST, 1, 2, 3, 4);
  await hasNoCoins(FIRST);
  await sell(SECOND, 5, 6);
  await refuses(probe, 'when no package is left', buy(SECOND.name), 'emptyShop', 404);
  await add(7, 8, 9);
  await sell(SECOND, 7, 8);
  await hasNoCoins(SECOND);
  await showStack(FIRST, withoutType(get(FIRST.name, '/cards')));
  await refuses(probe, 'a call without a token', get(null, '/cards'), 'noToken', 401);
  await showStack(SECOND, get(SECOND.name, '/cards'));
}

export async function checkDecks(probe: Probe): Promise<void> {
  const { get, setDeck } = probe.calls;
  const { isFirst } = probe.target.edition;
  const show = ({ name, deck }: ScriptPlayer, what: string, demand: DemandName, cards: CourseCard[] = deck) =>
    call(probe, `shows the ${what} deck of ${name}`, get(name, '/deck'), {
      demand,
      usual: cards.length === 0 ? MAYBE_EMPTY : [200],
      inspect: (reply) => expectCards(probe, reply, cards, ALL_CARDS),
    });

  for (const player of PLAYERS) await show(player, 'empty', 'emptyDeck', []);
  for (const player of PLAYERS) {
    const request = setDeck(player.name, player.deck);
    await call(probe, `accepts four cards of ${player.name}`, request, { demand: 'setDeck', usual: [200] });
    await show(player, 'new', 'showDeck');
  }
  await refuses(probe, "another player's cards", setDeck(SECOND.name, FIRST.deck), 'ownCards', 403);
  await show(SECOND, 'unchanged', 'keptDeck');
  if (!isFirst)
    await refuses(probe, 'three cards', setDeck(SECOND.name, SECOND.deck.slice(0, 3)), 'fourCards', 400);
  for (const player of PLAYERS) await show(player, 'final', 'keptDeck');
  for (const { name, deck } of isFirst ? [...PLAYERS, ...PLAYERS] : PLAYERS) {
    const names = deck.map((card) => card.name);
    await call(probe, `names the cards of ${name}`, get(name, '/deck', '?format=plain'), {
      demand: 'plainDeck',
      usual: [200],
      inspect: (reply) => expectMentions(reply, names),
    });
  }
}
