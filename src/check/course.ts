// The calls of the course's script, in its order.

import { tokenOf, withoutType } from './calls.js';
import { COURSE_PACKAGES, type CourseCard, courseCard, courseCards } from './cards.js';
import type { Asked } from './exchange.js';
import { mismatch, type Probe } from './probe.js';
import { Unfulfilled } from './report.js';
import { expectCards, expectMentions, mentions } from './shows.js';
import { call, create } from './single-call.js';
import { COURSE_ELO, changeOf, type Stats, statsIn, Totals } from './stats.js';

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
    'A battle': battle,
    Trading: trading,
  };
  for (const [title, part] of Object.entries(parts)) {
    probe.report.section(title);
    await part(probe);
  }
}

async function accounts(probe: Probe): Promise<void> {
  const { register, logIn } = probe.calls;
  const users = probe.edition.isFirst ? PLAYERS : [...PLAYERS, { name: 'admin', password: 'istrator' }];
  for (const { name, password } of users)
    await create(
      probe,
      `registers ${name}`,
      register(name, password),
      `the user ${name}`,
      logIn(name, password),
    );
  await call(probe, 'refuses a name that is taken', register(FIRST.name, FIRST.password), 409);
  await call(probe, 'refuses it with another password too', register(FIRST.name, 'different'), 409);
  for (const { name, password } of users) {
    await call(probe, `gives ${name} a token`, logIn(name, password), 200, (reply) => {
      if (!reply.head.includes(tokenOf(name))) expectMentions(reply, [tokenOf(name)]);
    });
  }
  await call(probe, 'refuses a wrong password', logIn(FIRST.name, 'different'), 401);
}

async function packages(probe: Probe): Promise<void> {
  const { stock, buy, get } = probe.calls;
  async function add(...numbers: number[]) {
    for (const number of numbers)
      await create(
        probe,
        `adds package ${number}`,
        stock(COURSE_PACKAGES[number - 1] ?? []),
        "the course's cards",
      );
  }
  async function sell({ name }: Player, ...numbers: number[]) {
    for (const number of numbers) await call(probe, `sells ${name} package ${number}`, buy(name), 201);
  }
  const showStack = ({ name, stack }: Player, request: Asked) =>
    call(probe, `shows the cards of ${name}, sold oldest first`, request, 200, (reply) =>
      expectCards(probe, reply, stack, ALL_CARDS),
    );

  await add(1, 2, 3, 4, 5, 6);
  await sell(FIRST, 1, 2, 3, 4);
  await call(probe, `refuses ${FIRST.name}, who has no coins left`, buy(FIRST.name), 403);
  await sell(SECOND, 5, 6);
  await call(probe, 'refuses when no package is left', buy(SECOND.name), 404);
  await add(7, 8, 9);
  await sell(SECOND, 7, 8);
  await call(probe, `refuses ${SECOND.name}, who has no coins left`, buy(SECOND.name), 403);
  await showStack(FIRST, withoutType(get(FIRST.name, '/cards')));
  await call(probe, 'refuses a call without a token', get(null, '/cards'), 401);
  await showStack(SECOND, get(SECOND.name, '/cards'));
}

async function decks(probe: Probe): Promise<void> {
  const { get, setDeck } = probe.calls;
  const show = ({ name, deck }: Player, what: string, cards: CourseCard[] = deck) =>
    call(probe, `shows the ${what} deck of ${name}`, get(name, '/deck'), 200, (reply) =>
      expectCards(probe, reply, cards, ALL_CARDS),
    );

  for (const player of PLAYERS) await show(player, 'empty', []);
  for (const player of PLAYERS) {
    await call(probe, `takes four cards of ${player.name}`, setDeck(player.name, player.deck), 200);
    await show(player, 'new');
  }
  await call(probe, "refuses another player's cards", setDeck(SECOND.name, FIRST.deck), 403);
  await show(SECOND, 'unchanged');
  if (!probe.edition.isFirst)
    await call(probe, 'refuses three cards', setDeck(SECOND.name, SECOND.deck.slice(0, 3)), 400);
  for (const player of PLAYERS) await show(player, 'final');
  for (const { name, deck } of probe.edition.isFirst ? [...PLAYERS, ...PLAYERS] : PLAYERS) {
    await call(probe, `names the cards of ${name}`, get(name, '/deck?format=plain'), 200, (reply) =>
      expectMentions(
        reply,
        deck.map((card) => card.name),
      ),
    );
  }
}

async function profiles(probe: Probe): Promise<void> {
  const { get, setProfile } = probe.calls;
  const own = ({ name }: Player) => get(name, `/users/${name}`);
  const read = (player: Player) => call(probe, 'answers its owner', own(player), 200);
  const edit = ({ name, profile }: Player) =>
    call(probe, 'takes a new profile', setProfile(name, name, profile), 200);
  const reread = (player: Player) =>
    call(probe, 'shows the new profile', own(player), 200, (reply) => expectMentions(reply, player.profile));
  const peek = ({ name }: Player, owner: Player) =>
    call(probe, `refuses ${name}`, get(name, `/users/${owner.name}`), 403);
  const forge = ({ name }: Player, owner: Player) =>
    call(probe, `refuses ${name}`, setProfile(name, owner.name, owner.profile.with(0, 'Hoax')), 403);

  await read(FIRST);
  await (probe.edition.isFirst ? peek(SECOND, FIRST) : read(SECOND));
  for (const player of PLAYERS) await edit(player);
  await reread(FIRST);
  if (probe.edition.isFirst) {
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
  await call(probe, 'refuses an unknown name', get(FIRST.name, '/users/someGuy'), 404);
}

async function battle(probe: Probe): Promise<void> {
  const { calls, report } = probe;
  const names = PLAYERS.map(({ name }) => name);
  const reads = names.map((name) => calls.get(name, '/stats'));
  const battles = names.map(calls.battle);
  const start = { elo: COURSE_ELO.start };
  let stats: Stats[] = [];

  const showBoard = (when: string) =>
    call(probe, `shows both players' Elo ${when} the battle`, calls.scoreboard(FIRST.name), 200, (reply) => {
      const best = stats.map(({ elo }) => Math.trunc(elo)).sort((a, b) => b - a);
      const [first = 0, second = 0] = best.map((elo) =>
        reply.body.search(new RegExp(`(?<![\\w.])${elo}\\b`)),
      );
      if (first < 0 || second < 0) throw mismatch(`an answer that shows ${best.join(' and ')}`, reply);
      if (first > second) report.note('The scoreboard does not have the best player first.');
    });

  for (const name of names) {
    await call(probe, `shows the Elo of ${name}`, calls.get(name, '/stats'), 200, (reply) => {
      const shown = statsIn(reply);
      stats.push(shown);
      if (shown.elo !== start.elo)
        report.note(`Elo starts at ${shown.elo}, and in the course at ${start.elo}.`);
    });
  }
  await showBoard('before');
  await report.check('POST /battles gives both players a log', async () => {
    for (const reply of await probe.allAccepted(battles)) {
      probe.judge(reply, 200);
      if (!reply.body.trim())
        throw new Unfulfilled('the log of the battle', `${reply.status} with no body`, [battles]);
      if (!names.every((name) => mentions(reply, name)))
        report.note("A battle's answer does not name both players.");
    }
  });
  await report.check('GET /stats shows the result of the battle', async () => {
    const before = stats;
    stats = [];
    for (const request of reads) stats.push(statsIn(await probe.accepted(request)));
    const changes = names.map((name, index) =>
      changeOf(name, 1, before[index] ?? start, stats[index] ?? start),
    );
    new Totals(changes, [battles, reads]).expectOneEach(probe, { mayDraw: true });
  });
  await showBoard('after');
}

async function trading(probe: Probe): Promise<void> {
  const { get, offer, withdraw, take } = probe.calls;
  const [offered, payment] = [courseCard('1.4'), courseCard('5.4')];
  const lacksDeal = ({ name }: Player, when: string) =>
    call(probe, `shows ${name} no deal ${when}`, get(name, '/tradings'), 200, (reply) => {
      if (mentions(reply, DEAL)) throw mismatch('a list without the deal', reply);
    });
  async function open(what: string) {
    await call(probe, `opens ${what}`, offer(FIRST.name, DEAL, offered), 201);
    await call(probe, `answers ${FIRST.name}`, get(FIRST.name, '/tradings'), 200, (reply) => {
      if (!mentions(reply, DEAL)) probe.report.note('GET /tradings does not show players their own deals.');
    });
    await call(probe, `shows ${SECOND.name} the deal`, get(SECOND.name, '/tradings'), 200, (reply) =>
      expectMentions(reply, [DEAL]),
    );
  }
  const holds = ({ name }: Player, card: CourseCard) =>
    call(probe, `shows the card that ${name} traded for`, get(name, '/cards'), 200, (reply) =>
      expectCards(probe, reply, [card], [offered, payment]),
    );

  await lacksDeal(FIRST, 'at first');
  await open('a deal');
  await call(probe, 'withdraws it', withdraw(FIRST.name, DEAL), 200);
  await lacksDeal(FIRST, 'after that');
  await open('it again');
  await call(probe, 'refuses a trade with oneself', take(FIRST.name, DEAL, courseCard('2.4')), 403);
  await call(probe, `trades with ${SECOND.name}`, take(SECOND.name, DEAL, payment), 201);
  for (const player of PLAYERS) await lacksDeal(player, 'after the trade');
  // The script ends without a look at what the trade did.
  await holds(FIRST, payment);
  await holds(SECOND, offered);
}
