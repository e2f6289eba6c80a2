// The calls of the course's script, in its order.

import { UserError } from '../lib/errors.js';
import { tokenOf, withoutType } from './calls.js';
import { COURSE_PACKAGES, type CourseCard, courseCard, courseCards } from './cards.js';
import { checkCourseBattle } from './course-battle.js';
import type { DemandName } from './demands.js';
import type { Asked, Heard } from './exchange.js';
import { callTitle, heard, isAccepted, mismatch, type Probe, sameness } from './probe.js';
import { expectCards, expectMentions, hasIds, mentions } from './shows.js';
import { call, expectStatus } from './single-call.js';
import { failingWith, Undecided, Unfulfilled } from './verdicts.js';

// Where there are two statuses, one is mtcg's and the other is in the course's OpenAPI file.
const DONE = [201, 200];
const MAYBE_EMPTY = [200, 204];
const NOT_YOURS = [403, 401];

const ALL_CARDS = COURSE_PACKAGES.flat();
const DEAL = '6cd85277-4590-49d4-b0cf-ba0a921faad0';
const FIRST = {
  name: 'kienboec',
  password: 'daniel',
  stack: ALL_CARDS.slice(0, 20),
  deck: courseCards('1.1 1.2 1.3 3.5'),
  profile: ['Kienboeck', 'me playin...', ':-)'],
};
const SECOND = {
  name: 'altenhof',
  password: 'markus',
  stack: ALL_CARDS.slice(20, 40),
  deck: courseCards('7.2 7.3 6.3 7.4'),
  profile: ['Altenhofer', 'me codin...', ':-D'],
};
const PLAYERS = [FIRST, SECOND];

type Player = typeof FIRST;

export async function checkCourse(probe: Probe): Promise<void> {
  const parts = {
    Accounts: accounts,
    Packages: packages,
    Decks: decks,
    Profiles: profiles,
    Battle: () => checkCourseBattle(probe, FIRST, SECOND),
    Trading: trading,
  };
  for (const [title, part] of Object.entries(parts)) {
    probe.report.section(title);
    await part(probe);
  }
}

const refuses = (probe: Probe, what: string, request: Asked, demand: DemandName, ...usual: number[]) =>
  call(probe, `refuses ${what}`, request, { demand, usual });

const notEmpty = (thing: string) =>
  new UserError(
    `The server is not empty: it has ${thing} already. Empty its database, start it again, and repeat.`,
  );

async function accounts(probe: Probe): Promise<void> {
  const { register, logIn } = probe.calls;
  const users = probe.target.edition.isFirst
    ? PLAYERS
    : [...PLAYERS, { name: 'admin', password: 'istrator' }];
  async function canLogIn({ name, password }: Pick<Player, 'name' | 'password'>) {
    const outcome = await probe.askAside(logIn(name, password));
    return 'status' in outcome && isAccepted(outcome);
  }

  for (const user of users) {
    const request = register(user.name, user.password);
    await probe.check({ title: callTitle(request, `accepts ${user.name}`), demand: 'register' }, async () => {
      const outcome = await probe.attempt(request);
      if ('cause' in outcome && outcome.cause === 'unreachable' && !probe.report.hasBegun)
        throw new UserError(
          `Nothing answers at ${probe.target.url.origin}: ${outcome.got}. Is the server running, on that port?`,
        );
      const reply = heard(request, outcome);
      // The status does not tell: many servers answer 409 to any error of their database.
      if (!isAccepted(reply) && (await canLogIn(user))) {
        if (user.name === 'admin')
          throw new Undecided('Your server has its admin from the start, so this call is refused.');
        throw notEmpty(`the user ${user.name}`);
      }
      probe.judge(reply, [201]);
      return { answer: sameness(reply) };
    });
  }

  const again = register(FIRST.name, FIRST.password);
  await probe.check({ title: callTitle(again, 'refuses a name that is taken'), demand: 'uniqueName' }, () =>
    expectStatus(probe, again, [409]).catch(async (error) => {
      if (
        !(error instanceof Unfulfilled && error.reply && isAccepted(error.reply)) ||
        (await canLogIn(SECOND))
      )
        throw error;
      const problem =
        'Registering reports success but seems to store nothing, since nobody can log in afterwards.';
      throw error.with({ demand: 'register', problem, emptyAnswer: sameness(error.reply) });
    }),
  );
  await refuses(probe, 'it with another password too', register(FIRST.name, 'different'), 'uniqueName', 409);
  for (const { name, password } of users) {
    await call(probe, `gives ${name} a token`, logIn(name, password), {
      demand: 'logIn',
      usual: [200],
      inspect: (reply) =>
        reply.head.includes(tokenOf(name)) ||
        failingWith({ demand: 'tokenShown' }, () => expectMentions(reply, [tokenOf(name)])),
    });
  }
  await refuses(probe, 'a wrong password', logIn(FIRST.name, 'different'), 'password', 401);
}

async function packages(probe: Probe): Promise<void> {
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
  async function sell({ name }: Player, ...numbers: number[]) {
    for (const number of numbers)
      await call(probe, `sells ${name} package ${number}`, buy(name), {
        demand: 'buy',
        usual: DONE,
        needs: ['emptyShop'],
      });
  }
  const hasNoCoins = ({ name }: Player) =>
    refuses(probe, `${name}, who has no coins left`, buy(name), 'coins', 403);
  const showStack = ({ name, stack }: Player, request: Asked) =>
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

async function decks(probe: Probe): Promise<void> {
  const { get, setDeck } = probe.calls;
  const { isFirst } = probe.target.edition;
  const show = ({ name, deck }: Player, what: string, demand: DemandName, cards: CourseCard[] = deck) =>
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

async function profiles(probe: Probe): Promise<void> {
  const { get, setProfile } = probe.calls;
  const { isFirst } = probe.target.edition;
  const profileOf = (owner: string, { name }: Player) => get(name, '/users', `/${owner}`);
  const read = (player: Player) =>
    call(probe, 'answers its owner', profileOf(player.name, player), { demand: 'readProfile', usual: [200] });
  const edit = ({ name, profile }: Player) =>
    call(probe, 'accepts a new profile', setProfile(name, name, profile), {
      demand: 'editProfile',
      usual: [200],
    });
  const reread = (player: Player) =>
    call(probe, 'shows the new profile', profileOf(player.name, player), {
      demand: 'newProfile',
      usual: [200],
      inspect: (reply) => expectMentions(reply, player.profile),
    });
  const peek = (player: Player, owner: Player) =>
    refuses(probe, player.name, profileOf(owner.name, player), 'privateProfile', ...NOT_YOURS);
  const forge = ({ name }: Player, owner: Player) =>
    refuses(
      probe,
      name,
      setProfile(name, owner.name, owner.profile.with(0, 'Hoax')),
      'guardedProfile',
      ...NOT_YOURS,
    );

  await read(FIRST);
  await (isFirst ? peek(SECOND, FIRST) : read(SECOND));
  for (const player of PLAYERS) await edit(player);
  await reread(FIRST);
  if (isFirst) {
    await peek(SECOND, FIRST);
    await peek(FIRST, SECOND);
    await reread(SECOND);
  } else {
    await reread(SECOND);
    await peek(FIRST, SECOND);
    await peek(SECOND, FIRST);
    await forge(SECOND, FIRST);
    await forge(FIRST, SECOND);
  }
  await refuses(probe, 'an unknown name', profileOf('someGuy', FIRST), 'unknownProfile', 404, ...NOT_YOURS);
}

async function trading(probe: Probe): Promise<void> {
  const { get, offer, withdraw, take } = probe.calls;
  const [offered, payment] = [courseCard('1.4'), courseCard('5.4')];
  const lacksDeal = ({ name }: Player, when: string, demand: DemandName) =>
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
