import { describe, expect, it } from 'vitest';
import { EDITIONS } from '../../src/check/editions.js';
import { tellsOfDraw } from '../../src/check/shows.js';
import { serve } from '../support/servers.js';
import { hasPostgres, newStore } from '../support/stores.js';
import { check, studentServer } from './student-server.js';

const BATTLE = 'POST /battles waits for a second player, and gives both the log';
const RESULT = 'GET /stats shows the result of the battle';
const LATER = 'later battles count in the stats';
const SPECIALITIES = 'a deck that a speciality protects does not lose';
const TRADE = 'POST /tradings/ID accepts the card of altenhof';
const SWAP = 'GET /cards shows that the trade swapped the cards';
const PURCHASES = '12 purchases at once, with coins for four';
const TAKERS = 'one deal, two takers';
const CROWD = '8 players ask for a battle at once';
const REMATCHES = 'two players fight 8 battles at once';

const checkOf = async (traits, context, options = {}, intercept = undefined) =>
  check(await studentServer(traits, intercept, context), options);

describe.each(Object.keys(EDITIONS))('in edition %s', (edition) => {
  it('mtcg passes every check without a note, and is then no longer empty', async ({
    expect,
    onTestFinished,
  }) => {
    const store = await newStore(hasPostgres ? 'postgres' : 'embedded');
    const server = await serve(store, { openPackages: edition === '2020a' });
    onTestFinished(() => server.close());
    const { text } = await check(server.url, { edition, loadSeconds: 0.1 });
    expect(text).toMatch(/\n {2}\d+ passed, 0 failed, 0 notes\n {2}There is nothing to mend\.$/);
    await expect(check(server.url, { edition })).rejects.toThrow('not empty: it has the user kienboec');
  });
});

it.each([
  ['Round 100: red wins the round\nThe battle is a DRAW', true],
  ['Draw! Nobody wins.\nred: Elo: 100, Wins: 0', true],
  ['Runde 100: red gewinnt\nUnentschieden', true],
  ['{"result": "draw", "log": ["Round 100: red wins"]}', true],
  ['{"log": ["Round 100: red wins"], "isDraw": true}', true],
  ['{"log": ["Round 100: red wins"], "winner": null}', true],
  ['Round 7: draw\nRound 8: red wins\nWinner: red', false],
  ['{"draw": false, "log": ["red draws a card"]}', false],
])('the log %j tells of a draw: %s', (body, isDraw) => {
  expect(tellsOfDraw({ body })).toBe(isDraw);
});

describe.concurrent('a sound server', () => {
  it.for(Object.keys(EDITIONS))(
    'with other shapes passes every check of edition %s',
    async (edition, context) => {
      const { expect } = context;
      const { passed, summary, notes } = await checkOf([], context, { edition });
      expect([passed, summary[0]]).toEqual([
        true,
        expect.stringMatching(/^ {2}\d+ passed, 0 failed, \d+ notes$/),
      ]);
      expect(notes).toContain('POST /users gives 400 where 409 is usual.');
      expect(notes.filter((note) => /letter case|no Content-Length/.test(note))).toHaveLength(2);
      // It answers 204 for an empty list, and 200 for a purchase and a trade, as the course's OpenAPI file says.
      expect(notes.filter((note) => /^GET.* 204|(transactions.*|ID) gives 200/.test(note))).toEqual([]);
    },
  );

  it.for([
    [['own Elo'], [], 'only its direction is checked'],
    [['only Elo'], []],
    [['bonus for a streak'], [], 'its sum is not checked'],
    [['no ids'], [SWAP], 'GET /cards shows no ids'],
    [['has its admin'], ['POST /users accepts admin']],
    [['takes the cards'], [REMATCHES, 'battles'], 'cannot fight again'],
    [['draws the first battle'], [RESULT], 'if the battle was a draw'],
    [['draws the first battle', 'shows draws'], []],
    [['critical hits'], []],
    [['critical hits', 'shows draws'], []],
    [['critical hits', 'shows games'], []],
    [['critical hits', 'only Elo'], []],
    [['critical hits', 'only Elo', 'shows games'], []],
    [['always draws', 'shows draws'], [LATER], 'was a draw, twice'],
    [['forgets the Kraken'], [SPECIALITIES], 'Kraken 10 lost to RegularSpell 50'],
  ])('passes with %j, and leaves %j undecided', async ([traits, lines, detail = ''], context) => {
    const { passed, text, undecided, summary } = await checkOf(traits, context, { loadSeconds: 0.01 });
    context.expect({ passed, undecided }, text).toEqual({ passed: true, undecided: lines });
    context.expect(summary[0]).not.toContain('skipped');
    context.expect(text).toContain(detail);
  });

  it("may refuse a player's second request, though a rival is then left waiting", async (context) => {
    let asked = 0;
    // The course, the later battles, the specialities, the crowd and the lone battle come to 24 requests.
    const refuseOne = ({ path }, socket) =>
      path === '/battles' && ++asked === 25 && socket.end('HTTP/1.1 409\n\n');
    const { passes, notes } = await checkOf([], context, { timeoutSeconds: 2 }, refuseOne);
    context.expect(passes.at(-1)).toBe(REMATCHES);
    context.expect(notes.at(-1)).toContain('fewer were fought');
  });
});

describe.concurrent('a server with a mistake', () => {
  // Its traits, the one line that fails, what the report says, and lines that must not pass.
  it.for([
    [['no tables'], 'POST /users accepts kienboec', 'when a table is missing', /./],
    [['no tables, told as a conflict'], 'POST /users accepts kienboec', 'have its tables', /./],
    [
      ['no tables, and says nothing'],
      'POST /users refuses a name that is taken',
      'seems to store nothing',
      /./,
    ],
    [['takes a name twice'], 'POST /users refuses a name that is taken', 'got:      200 created'],
    [['hides the token'], 'POST /sessions gives kienboec a token', `ok    ${REMATCHES}`],
    [['reads no token'], 'POST /transactions/packages sells kienboec package 1', '--edition chooses', /^GET/],
    [
      ['sells without coins'],
      'POST /transactions/packages refuses kienboec, who has no coins left',
      '20 coins',
      /at once/,
    ],
    [['sells the newest'], 'GET /cards shows the cards that kienboec bought', 'oldest package first'],
    [
      ['knows only the two buyers'],
      'preparing for: PUT /deck refuses one card four times',
      'no wallet',
      /at once/,
    ],

    [
      ['renames routes'],
      'GET /deck shows the empty deck of kienboec',
      '--route deck=decks --route scoreboard=scores',
      /\/deck|\/score/,
    ],
    [
      ['renames routes', 'answers 200 to unknown routes'],
      'GET /deck shows the new deck of kienboec',
      '--route deck=decks',
      /\/deck|\/score/,
    ],
    [
      ['renames routes', 'throws at unknown routes'],
      'GET /deck shows the empty deck of kienboec',
      '--route scoreboard=scores',
      /\/deck|\/score/,
    ],
    [['has no trades'], TRADE, 'no route for POST /tradings/', /^POST \/tradings\/ID|takers/],

    [['404 for no cards'], 'GET /deck shows the empty deck of kienboec', `ok    ${REMATCHES}`],
    [
      ['shows the stack as the deck'],
      'GET /deck shows the empty deck of kienboec',
      'should not have WaterGoblin',
    ],
    [['takes a card four times'], 'PUT /deck refuses one card four times', 'same card four times'],
    [
      ['takes an offered card into the deck'],
      'PUT /deck refuses a card that is offered for trade',
      'locked for the deck',
    ],
    [
      ['shows any profile'],
      'GET /users/altenhof refuses kienboec',
      "-H 'Authorization: Bearer kienboec-mtcgToken'",
    ],
    [
      ['crashes on a stranger'],
      'GET /users/someGuy refuses an unknown name',
      '500 \\u001b[2JNullPointerException at Users\n',
    ],

    [
      ['answers at once'],
      BATTLE,
      'got:      200 joined lobby',
      /POST \/battles|result|later|fight|a battle at once/,
    ],
    [['has no log'], BATTLE, 'names the players or their cards'],
    [['only pretends to play'], LATER, 'to count one battle', /result|speciality|fight|a battle at once/],
    [['only pretends to play', 'only Elo'], LATER, "each winner's Elo to rise", /result|speciality|fight/],
    [['always draws'], LATER, 'or else a counted draw'],
    [['forgets Elo'], RESULT, 'altenhof: elo +0, wins +1, losses +0'],
    [['never counts past one win'], LATER, 'wins +0'],
    [['critical hits', 'shows draws', 'forgets to count draws'], CROWD, 'to count one battle'],
    [['no specialities'], SPECIALITIES, 'Dragon 10 lost to WaterGoblin 50'],

    [['refuses every trade'], TRADE, 'got:      400', /^POST \/tradings\/ID|takers/],
    [['swaps no cards'], SWAP, 'The cards were not swapped.', /takers/],
    [['trades one way'], SWAP, 'the card that paid for it with nobody', /takers/],
    [
      ['keeps a taken deal'],
      'GET /tradings shows kienboec no deal after the trade',
      'no longer be listed',
      /takers/,
    ],
    [
      ['only hides a taken deal'],
      'POST /tradings/ID refuses a deal that was taken already',
      'only once',
      /takers/,
    ],
    [
      ['takes a spell for a monster'],
      'POST /tradings/ID refuses a spell for a monster',
      'must refuse a spell',
    ],
    [['takes a weak card'], 'POST /tradings/ID refuses a card with too little damage', 'MinimumDamage'],
    [
      ['offers a card of the deck'],
      'POST /tradings refuses a card that is in the deck',
      'must not be offered',
    ],
    [["offers another's card"], "POST /tradings refuses another player's card", 'got:      200 offered'],
    [["pays with another's card"], "POST /tradings/ID refuses another player's card", 'got:      200 traded'],

    [['coins race'], PURCHASES, '6 sold at once'],
    [['package race'], 'one package, two buyers', '200 and 200'],
    [['deal race'], TAKERS, '200 and 200'],
    [['lobby race'], CROWD, 'to count one battle', /fight 8/],
    [['stats race'], REMATCHES, 'to count 8 battles'],
    [['stats race', 'only Elo'], REMATCHES, 'Elo +3 for each win'],
  ])('%j fails only at: %s', async ([traits, line, detail, unproven = /^$/], context) => {
    const { passed, failures, passes, text } = await checkOf(traits, context);
    context.expect({ passed, failures }, text).toEqual({ passed: false, failures: [line] });
    context.expect(text).toContain(detail);
    context.expect(passes.filter((title) => unproven.test(title))).toEqual([]);
  });

  it('in the edition is told which path it has', async (context) => {
    const { failures, text } = await checkOf(['only /scoreboard'], context, { edition: '2022' });
    context.expect(failures).toEqual(['GET /score answers before the battle']);
    context.expect(text).toContain('--route score=scoreboard.');
  });

  it('under load fails there', async (context) => {
    let reads = 0;
    // The course reads the scoreboard twice.
    const breakLate = ({ path }, socket) =>
      path === '/scoreboard' && ++reads > 2 && socket.end('HTTP/1.1 503\n\nbusy');
    const { failures, text } = await checkOf([], context, { loadSeconds: 0.01 }, breakLate);
    context.expect(failures).toEqual(['reads of cards, deck, stats and scoreboard']);
    context.expect(text).toContain('got:      503 busy');
  });

  it('or several is told to mend first the one that holds up the most', async (context) => {
    const { summary, text } = await checkOf(['takes a name twice', 'answers at once', 'deal race'], context);
    context
      .expect(summary.slice(1))
      .toEqual([
        '  Mend first: The first request for a battle must wait for the second, and then get the log.',
        `              See "${BATTLE}" above.`,
        '              Because of this, 6 checks were skipped, under Battle, More battles and Races.',
        '  Then:       A username that is taken must be refused.',
        '              See "POST /users refuses a name that is taken" above.',
        '              Because of this, 1 check was skipped, under Accounts.',
        '  Then:       Of two players who take a deal at the same time, only one must get it.',
        `              See "${TAKERS}" above.`,
        '  Empty your database before you run the check again.',
      ]);
    context.expect(text).toContain(`\nMore battles\n  skip  2 checks, because "${BATTLE}" failed\n`);
  });
});
