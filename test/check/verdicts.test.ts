import { describe, expect, it, onTestFinished } from 'vitest';
import { EDITIONS } from '../../src/check/editions.js';
import { serve } from '../support/servers.js';
import { hasPostgres, newStore } from '../support/stores.js';
import { check, studentServer } from './student-server.js';

const PURCHASES = '12 purchases at once, with coins for four';
const CROWD = '8 players ask for a battle at once';
const REMATCHES = 'two players fight 8 battles at once';

describe.each(Object.keys(EDITIONS))('in edition %s', (edition) => {
  it('mtcg passes without a note, and is then no longer empty', async () => {
    const store = await newStore(hasPostgres ? 'postgres' : 'embedded');
    const server = await serve(store, { openPackages: edition === '2020a' });
    onTestFinished(() => server.close());
    const { text } = await check(server.url, { edition, loadSeconds: 0.1 });
    expect(text).toMatch(/\n\d\d passed, 0 failed, 0 notes$/);
    await expect(check(server.url, { edition })).rejects.toThrow('not empty: it has the user kienboec');
  });

  it('a sound server with other shapes passes, with notes', async () => {
    const { passed, failures, notes } = await check(await studentServer(), { edition });
    expect({ passed, failures }).toEqual({ passed: true, failures: [] });
    expect(notes).toContain('POST /users gives 400 where mtcg gives 409.');
    expect(notes.filter((note) => /letter case|no Content-Length/.test(note))).toHaveLength(2);
  });
});

it.each([
  ['own Elo', 'only its direction is checked'],
  ['only Elo', `ok    ${REMATCHES}\n`],
  ['no ids', 'GET /cards shows no ids'],
  ['takes the cards', 'ok    battles: skipped, since a loser has no deck left'],
  ['draws the first battle', 'ok    GET /stats shows the result of the battle'],
])('another reading of the assignment passes: %s', async (trait, line) => {
  const { failures, text } = await check(await studentServer([trait]), { loadSeconds: 0.01 });
  expect(failures).toEqual([]);
  expect(text).toContain(line);
});

it("a server may refuse a player's second request, though a rival is then left waiting", async () => {
  let asked = 0;
  // The course, the crowd and the lone battle come to 12 requests.
  const refuseOne = ({ path }, socket) =>
    path === '/battles' && ++asked === 13 && socket.end('HTTP/1.1 409\n\n');
  const { failures, notes } = await check(await studentServer([], refuseOne), { timeoutSeconds: 2 });
  expect(failures).toEqual([]);
  expect(notes.at(-1)).toContain('fewer were fought');
});

it.each([
  [['coins race'], [PURCHASES], '6 sold at once'],
  [['package race'], ['one package, two buyers'], '200 and 200'],
  [['deal race'], ['one deal, two takers'], '200 and 200'],
  [['stats race'], [REMATCHES], 'to count 8 battles'],
  [['stats race', 'only Elo'], [REMATCHES], 'Elo +3 for each win'],
  [
    ['takes a name twice'],
    ['POST /users refuses a name that is taken', 'POST /users refuses it with another password too'],
    'expected: a refusal (4xx), such as 409\n        got:      200 created',
  ],
  [
    ['shows the stack as the deck'],
    [
      'empty deck of kienboec',
      'empty deck of altenhof',
      'new deck of kienboec',
      'new deck of altenhof',
      'unchanged deck of altenhof',
      'final deck of kienboec',
      'final deck of altenhof',
    ].map((deck) => `GET /deck shows the ${deck}`),
    'an answer with Ork 1cb6ab86-bdb2-47e5-b6e4-68c5ab389334 and 15 more',
  ],
  [
    ['shows any profile'],
    ['GET /users/altenhof refuses kienboec', 'GET /users/kienboec refuses altenhof'],
    "-H 'Authorization: Bearer kienboec-mtcgToken'",
  ],
  [
    ['crashes on a stranger'],
    ['GET /users/someGuy refuses an unknown name'],
    '500 \\u001b[2JNullPointerException at Users\n',
  ],
  [
    ['forgets Elo'],
    ['GET /stats shows the result of the battle', CROWD, REMATCHES],
    'altenhof: elo +0, wins +1, losses +0',
  ],
  [
    ['trades one way'],
    ['GET /cards shows the card that kienboec traded for', 'one deal, two takers'],
    'without Ork 951e886a',
  ],
])('%j fails just %j', async (traits, lines, detail) => {
  const { passed, failures, text } = await check(await studentServer(traits));
  expect({ passed, failures }).toEqual({ passed: false, failures: lines });
  expect(text).toContain(detail);
});

it('a lobby that gives one waiting player to several rivals fails first in the crowd', async () => {
  let asked = 0;
  // Such a lobby would leave some of the later requests waiting for ever.
  const refuseLater = ({ path }, socket) =>
    path === '/battles' && ++asked > 10 && socket.end('HTTP/1.1 400\n\n');
  const { failures, text } = await check(await studentServer(['lobby race'], refuseLater));
  expect(failures[0]).toBe(CROWD);
  expect(text).toMatch(/expected: the stats of fighter\d+ to count one battle/);
});

it('a server that breaks under load fails there', async () => {
  let reads = 0;
  // The course reads the scoreboard twice.
  const breakLate = ({ path }, socket) =>
    path === '/scoreboard' && ++reads > 2 && socket.end('HTTP/1.1 503\n\nbusy');
  const { failures, text } = await check(await studentServer([], breakLate), { loadSeconds: 0.01 });
  expect(failures).toEqual(['reads of cards, deck, stats and scoreboard']);
  expect(text).toContain('got:      503 busy');
});
