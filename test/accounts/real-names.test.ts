import { unzipSync } from 'fflate';
import { beforeAll, describe, expect, it } from 'vitest';
import { QUICK_BACKEND } from '../docs/tools.js';
import { battle, befriend, idsOf, logIn, ok, outcome, PASSWORD, stock } from '../support/client.js';
import { ROUTES } from '../support/routes.js';
import { useServer } from '../support/servers.js';
import { openWith, runToEnd } from '../support/tournaments.js';
import { XLSX } from '../support/workbooks.js';

/** The real names, and the header and cells of the kept column. */
const PRIVATE = /Quillfeather|Marrowbone|Matrikel|M-7741/i;
const LIST = `Username,Name,Matrikel,Password
ada,Ada Quillfeather,M-77410,${PASSWORD}
bo,Bo Marrowbone,M-77411,${PASSWORD}`;
const BOT = 'export default ({ moves }) => moves[0];';
const ORK = { Name: 'Ork', Damage: 1 };

/** A class of two that has played, traded and met in every kind of tournament. */
async function playTerm({ url, admin }) {
  await ok(admin.post('/roster?keep=Matrikel', LIST));
  const [ada, bo] = [await logIn(url, 'ada'), await logIn(url, 'bo')];
  const cards = [];
  for (const student of [ada, bo]) {
    await stock(admin);
    cards.push(idsOf(await ok(student.post('/transactions/packages'))));
    await ok(student.put('/deck', cards.at(-1).slice(0, 4)));
  }
  await befriend(ada, bo);
  await ok(ada.post('/tradings', { Id: 'deal', CardToTrade: cards[0][4], Price: 1 }));
  const { Id: played } = await battle(ada, bo);
  const { Battle: running, Seat } = await battle(ada, bo, 'connect4');
  // Either way, the next move is bo's.
  if (Seat === 0) await ok(ada.post(`/battles/${running}/moves`, { Number: 1, Move: 1 }));
  await runToEnd(admin, await openWith(admin, { Id: 'cup' }, [ada, bo]));
  for (const Id of ['ladder', 'final']) {
    await openWith(admin, { Id, Game: 'connect4', Ladder: true }, []);
    for (const student of [ada, bo]) await ok(student.put(`/tournaments/${Id}/bot`, BOT));
    await ok(bo.get(`/tournaments/${Id}/entry?wait=60`));
  }
  await runToEnd(admin, '/tournaments/final');
  const [{ BattleIds }] = await ok(admin.get('/tournaments/final/matches'));
  await stock(admin);
  return { bo, cards: cards[1], played, running, nextMove: 2 - Seat, contested: BattleIds[0] };
}

/**
 * For each route, the `parts` to put in its path, its `queries` and its `body`. They aim at ada wherever they can.
 * Unless the route is the admin's, one of its requests must succeed for bo or for a spectator.
 */
function trialsFor({ cards, played, running, nextMove, contested }) {
  const alike = (names, trial) => Object.fromEntries(names.split(' ').map((name) => [name, trial]));
  const students = ['ada', 'bo'];
  const queries = ['', 'player=ada'];
  const tournaments = ['cup', 'ladder', 'final'];
  return {
    ...alike(
      'getIndex getHealth getOpenApi getDocs getGames getSpecies getShop getCards getDeck getWallet',
      {},
    ),
    ...alike('getFriends getEvents getTurns getUsers getPackages getDeals getStats getLiveBattles', {}),
    ...alike('logOut withdrawRequests buyPackage claimDailyCoins', {}),
    ...alike('getProfile getPlayer befriend unfriend ban liftBan', { parts: students }),
    ...alike('getTransactions getTournaments', { queries }),
    ...alike('getScoreboard getScore', { queries: ['', 'by=rating', 'around=me', 'game=connect4'] }),
    ...alike('getTournament getStandings getMatch getTournamentRecord getGrades getSources getQualified', {
      parts: tournaments,
    }),
    ...alike('getMatches getEntry leaveTournament getSubmissions getSubmittedFile', {
      parts: tournaments,
      queries,
    }),
    ...alike('startTournament cancelTournament', { parts: ['ladder'] }),
    ...alike('getBattle getTurn getPastTurns getMatchOfBattle resign voidBattle', {
      parts: [played, running, contested],
    }),
    getBattles: { queries: [...queries, 'opponent=ada', 'status=running'] },
    getDeal: { parts: ['deal'] },
    getDocsFile: { parts: ['start.js'] },
    getSiteFile: { parts: ['none.js'], isRefused: true },
    register: { body: { Username: 'ada', Password: PASSWORD }, isRefused: true },
    logIn: { body: { Username: 'bo', Password: PASSWORD } },
    updateProfile: { parts: students, body: { Bio: 'Hello' } },
    changePassword: { parts: students, body: { Password: PASSWORD, NewPassword: PASSWORD } },
    deleteAccount: { parts: students, body: { Password: PASSWORD }, isRefused: true },
    ...alike('registerRoster previewRoster', { body: 'Username\nada\n' }),
    addPackage: { body: Array(5).fill(ORK) },
    withdrawPackage: { parts: ['1'] },
    addCoins: { body: { Username: 'ada', Amount: 1 } },
    setDeck: { body: cards.slice(0, 4) },
    getOdds: { body: { Decks: Array(2).fill(Array(4).fill(ORK)) } },
    offerCard: { body: { Id: 'own', CardToTrade: cards[4], Price: 1 } },
    withdrawDeal: { parts: ['deal', 'own'] },
    takeDeal: { parts: ['deal'], body: { Price: 1 } },
    battle: { queries: ['computer=now', 'game=connect4&computer=now&ladder=ladder&opponent=ada'] },
    move: { parts: [running], body: { Number: nextMove, Move: 1 } },
    createTournament: { body: { Name: 'Cup', Format: 'swiss' } },
    changeTournament: { parts: ['ladder'], body: { Name: 'Cup' } },
    enterTournament: { parts: ['open'] },
    ...alike('sendBot sendBotFile putReference', { parts: ['ladder'], body: BOT }),
    deleteReference: { parts: ['ladder'] },
    tryBot: { parts: ['ladder'], queries: ['against=ada'], body: BOT },
    getBotOutput: { parts: [contested], queries },
  };
}

/** Each way to call a route: every trial's target, with each `format` and with each media type in `Accept`. */
function requestsFor(route, { parts = [''], queries = [''], body }) {
  const formats = route.query?.shape.format?.unwrap().options ?? [];
  const ways = [
    ...formats.map((format) => [`format=${format}`, '*/*']),
    ...(route.answersIn ?? ['application/json']).map((type) => ['', `${type}, application/xhtml+xml;q=0.1`]),
    ['', '*/*'],
  ];
  return parts.flatMap((part) => {
    const path = route.path
      .replace(/\{\w+\}/, part)
      .replace('{number}', 1)
      .replace('{file}', 'bot.js');
    return queries.flatMap((query) =>
      ways.map(([format, Accept]) => [
        route.method,
        `${path}?${query}&${format}`,
        body,
        { headers: { Accept } },
      ]),
    );
  });
}

function allTextOf({ headers, text, bytes }) {
  const parts = headers.get('content-type') === XLSX ? Object.values(unzipSync(bytes)) : [text];
  return [...headers.values(), ...parts.map((part) => Buffer.from(part))].join('\n');
}

const READS_FIRST = ROUTES.toSorted((a, b) => (b.method === 'GET') - (a.method === 'GET'));
const titled = (routes) => routes.map((route) => [`${route.method} ${route.path}`, route]);

describe('real names and kept columns, on a server with --public', () => {
  const site = useServer(QUICK_BACKEND, { public: true, dailyCoins: 1 });
  let term;
  let trials;
  beforeAll(async () => {
    term = await playTerm(site);
    trials = trialsFor(term);
    await openWith(site.admin, { Id: 'open' }, []);
  });

  it.each(['getProfile', 'getUsers', 'getStandings', 'getGrades', 'registerRoster'])(
    'reach the admin through %s, in every format',
    async (name) => {
      const route = ROUTES.find((each) => each.name === name);
      for (const request of requestsFor(route, { ...trials[name], parts: trials[name].parts?.slice(0, 1) }))
        expect(allTextOf(await site.admin.send(...request)), request[1]).toMatch(PRIVATE);
    },
  );

  it.each(titled(READS_FIRST))('reach no spectator and no student through %s', async (_, route) => {
    const trial = trials[route.name];
    expect(trial, 'A new route needs a trial in this file.').toBeDefined();
    const statuses = [];
    for (const request of requestsFor(route, trial)) {
      for (const answer of await Promise.all(
        [site.anyone, term.bo].map((caller) => caller.send(...request)),
      )) {
        expect(allTextOf(answer), request[1]).not.toMatch(PRIVATE);
        statuses.push(answer.status);
      }
    }
    const isRefused = route.access === 'admin' || trial.isRefused === true;
    expect(
      statuses.some((status) => status < 300),
      `It answered ${statuses}.`,
    ).toBe(!isRefused);
  });
});

describe.each([
  [false, '401 missing_token'],
  [true, '200'],
])('with --closed-registration, and --public %s', (isPublic, expected) => {
  const site = useServer(QUICK_BACKEND, { closedRegistration: true, public: isPublic });

  it(`tournaments and their battles give a visitor ${expected}, and a student sees them`, async () => {
    const { bo, contested } = await playTerm(site);
    const reads = ROUTES.filter(
      ({ method, path, access }) =>
        method === 'GET' &&
        !['player', 'admin'].includes(access) &&
        /^\/(tournaments|battles|live)/.test(path),
    );
    expect(reads.length).toBeGreaterThanOrEqual(8);
    for (const { path } of reads) {
      const target = path
        .replace('{id}', path.startsWith('/battles') ? contested : 'final')
        .replace('{number}', 1);
      const outcomes = [await outcome(site.anyone.get(target)), await outcome(bo.get(target))];
      expect(outcomes, target).toEqual([expected, '200']);
    }
  });
});
