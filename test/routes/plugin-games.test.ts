import { beforeAll, expect, it } from 'vitest';
import { replay } from '../../src/battles/replay.js';
import { loadPlugins } from '../../src/workers/load-plugins.js';
import { battleWith, befriend, keyed, ok, outcome, register, untilWaiting, via } from '../support/client.js';
import { BLOTTO, DILEMMA, EVEN_PLAN, gamePlugin, STEEP_PLAN } from '../support/plugins.js';
import { times } from '../support/rig.js';
import { onOneAndTwoServers } from '../support/servers.js';

const plugins = [
  BLOTTO,
  DILEMMA,
  gamePlugin({
    echo: `play: ({ entries }) => ({ winner: null, rounds: entries.map((Seen) => ({ Seen })) }),
           log: ({ entries }) => entries.join('|')`,
    plain: 'play: ({ entries }) => ({ winner: 1, rounds: [{ [entries[0]]: entries[1] }] })',
    coin: 'entry: undefined, play: ({ roll, entries }) => ({ winner: roll(2), rounds: [{ entries }] })',
  }),
];

onOneAndTwoServers("a plugin's game", { plugins }, (here, there) => {
  let versions;
  beforeAll(async () => {
    versions = (await loadPlugins(plugins)).versions;
  });
  const newPair = async () => [await register(here.url), via(there.url, await register(here.url))];
  const entryOf = ({ Players }, { name }) => Players.find(({ Username }) => Username === name).Entry;

  it('is queued, rated, ranked, listed and replayed like any other', async () => {
    const [red, blue] = await newPair();
    expect(await ok(red.get('/stats?game=blotto'))).toMatchObject({ Games: 0, Elo: 100, Rating: 1500 });
    const waiting = red.post('/battles?game=Blotto', { entry: STEEP_PLAN });
    await untilWaiting(here.url, 1);
    expect(await ok(blue.get('/scoreboard?game=blotto&around=me'))).toEqual([]);
    const record = await ok(blue.post('/battles?game=blotto&format=json', { Entry: EVEN_PLAN }));
    const log = await ok(waiting);

    expect(record).toMatchObject({
      Game: 'blotto',
      Winner: red.name,
      Rated: true,
      Plugins: [{ Name: 'blotto', Version: '1.0.0' }],
    });
    expect([entryOf(record, red), entryOf(record, blue)]).toEqual([STEEP_PLAN, EVEN_PLAN]);
    expect(record.Players[0]).not.toHaveProperty('Deck');
    expect(record.Rounds).toHaveLength(10);
    expect(replay(record, versions)).toEqual({
      record: expect.objectContaining({ Id: record.Id }),
      log,
      mismatch: undefined,
      checked: 'rounds',
    });
    expect(await ok(blue.get(`/battles/${record.Id}`))).toBe(log);
    expect(await ok(blue.get('/battles'))).toEqual([{ ...record, Rounds: undefined }]);
    expect(await ok(blue.get('/scoreboard?game=blotto'))).toMatchObject([
      { Username: red.name, Elo: 103 },
      { Username: blue.name, Elo: 95 },
    ]);
    expect(await ok(blue.get(`/players/${red.name}?game=blotto`))).toMatchObject({ Wins: 1 });
  });

  it('takes challenges, keys and withdrawals', async () => {
    const [red, blue] = await newPair();
    await befriend(red, blue);
    const ask = (from, to, Entry, options) =>
      from.post('/battles', { game: 'blotto', opponent: to.name, Entry }, options);
    const withdrawn = ask(red, blue, EVEN_PLAN);
    expect(await ok(blue.get('/events?after=1&wait=600'))).toMatchObject([
      { Kind: 'challenge', Game: 'blotto' },
    ]);
    await expect
      .poll(() => ok(blue.get('/friends')), { timeout: 20_000 })
      .toMatchObject([{ Challenges: ['blotto'] }]);
    await ok(red.delete('/battles?game=blotto'));
    expect(await outcome(withdrawn)).toBe('409 request_withdrawn');

    const [log] = await Promise.all([ok(ask(red, blue, EVEN_PLAN, keyed('k'))), ask(blue, red, EVEN_PLAN)]);
    expect(await ok(ask(red, blue, EVEN_PLAN, keyed('k')))).toBe(log);
    expect(await outcome(ask(red, blue, STEEP_PLAN, keyed('k')))).toBe('422 idempotency_key_reused');
  });

  it.for([
    ['blotto', undefined, 'Entry is missing'],
    ['blotto', null, 'Entry must be array.'],
    ['blotto', EVEN_PLAN.with(3, '10'), 'Entry[3] must be integer.'],
    ['blotto', EVEN_PLAN.with(3, 9), 'Send exactly 100 soldiers, not 99.'],
    ['dilemma', { first: 'C', CC: 'C', CD: 'C', DC: 'C', DD: 'C' }, "required property 'First'"],
    [
      'dilemma',
      { First: 'c', CC: 'C', CD: 'C', DC: 'C', DD: 'C' },
      'Entry.First must be equal to one of the allowed values: ["C","D"].',
    ],
    ['echo', 'é'.repeat(2_048), 'at most 4096 bytes'],
    ['echo', Array(5_000).fill(1), 'at most 4096 bytes'],
    ['coin', 1, 'coin takes no Entry.'],
  ])('refuses an unfit entry for %s before it waits, case %#', async ([game, Entry, reason]) => {
    const { body } = await here.admin.post(`/battles?game=${game}`, { Entry });
    expect(body).toMatchObject({ code: 'invalid_entry', detail: expect.stringContaining(reason) });
  });

  it.for([
    ['{"b":"1","a":"TRUE","A":[],"__proto__":{"x":1}}', 'null'],
    [JSON.stringify('x'.repeat(4_094)), JSON.stringify(Array(500).fill(0))],
    ['false', '"\'); drop table battles; --"'],
  ])('gets entries exactly as they were sent, case %#', async (texts) => {
    const players = await newPair();
    const [record] = await times(2, (side) =>
      ok(players[side].post('/battles?format=json', `{"game": "echo", "Entry": ${texts[side]}}`)),
    );
    const stored = await ok(players[0].get(`/battles/${record.Id}?format=json`));
    expect(stored).toEqual(record);
    expect(players.map((player) => JSON.stringify(entryOf(stored, player)))).toEqual(texts);
    expect(stored.Rounds.map(({ Seen }) => JSON.stringify(Seen)).sort()).toEqual(texts.toSorted());
  });

  it.for(['echo', 'plain'])('keeps entries as text in the log of %s', async (game) => {
    const [red, blue] = await newPair();
    const [{ body: record }] = await battleWith(game, [red, '\x1b[2J\u009b'], [blue, '\u202e\r']);
    const log = await ok(red.get(`/battles/${record.Id}`));
    expect(log).toContain('\\u001b[2J\\u009b');
    expect(log).toMatch(/^[\n -~]+$/);
  });

  it('may take no entry, and has no computer unless it says so', async () => {
    const [red, blue] = await newPair();
    const [{ body: record }] = await battleWith('coin', [red], [blue, null]);
    expect(record).toMatchObject({
      Players: [{ Entry: null }, { Entry: null }],
      Rounds: [{ entries: [null, null] }],
    });
    expect(replay(record, versions).log).toMatch(
      /^coin: \S+ vs \S+\n\n {2}1\. entries: \[null,null\]\n\n\S+ wins\.\nElo/,
    );
    for (const computer of ['now', 'fallback'])
      expect(await outcome(red.post('/battles', { game: 'coin', computer }))).toBe('409 no_computer');
  });

  it('is listed with its schema, and each example of the OpenAPI file can play the computer', async () => {
    const games = await ok(here.anyone.get('/games'));
    expect(games.map(({ Name }) => Name)).toEqual([
      'mtcg',
      'war',
      'connect4',
      'blotto',
      'dilemma',
      'echo',
      'plain',
      'coin',
    ]);
    expect(games[3]).toMatchObject({
      Entry: { type: 'array', minItems: 10 },
      Plugin: { Name: 'blotto', Version: '1.0.0' },
    });
    expect(games[7].Entry).toBeNull();

    const { info, paths, components } = await ok(here.anyone.get('/openapi.json'));
    expect(info.description).toContain('`blotto`: Colonel Blotto');
    expect(components.schemas.Entry_blotto).toEqual(games[3].Entry);
    const { examples } = paths['/battles'].post.requestBody.content['application/json'];
    for (const game of ['blotto', 'dilemma']) {
      const record = await ok(
        here.admin.post('/battles?computer=now&format=json', examples[`An entry for ${game}`].value),
      );
      expect(record).toMatchObject({ Game: game, Players: [{}, { Username: '(computer)' }] });
      expect(replay(record, versions).mismatch).toBeUndefined();
    }
  });
});
