import { describe, expect, it } from 'vitest';
import { QUICK_BACKEND } from '../docs/tools.js';
import { ok, register } from '../support/client.js';
import { meet, move, movesPlugin } from '../support/moves.js';
import { ROUTES } from '../support/routes.js';
import { useServer } from '../support/servers.js';

/** Each secret has a mark of its own. The rival may know the rival's entry and moves, so only seat 0's are sought. */
const SECRETS = ['secret-state', 'secret-entry-0', 'secret-move-0', 'secret-error'];

const SECRETIVE = `entry: { type: 'string' },
  computerEntry: () => 'secret-entry-0',
  start({ entries }) {
    const state = { ...usual.start(), Goal: 4, hidden: 'secret-state', entries, made: [] };
    return entries.includes('fail') ? this.fail(state) : state;
  },
  fail(state) { throw new Error('secret-error ' + JSON.stringify(state)); },
  moves: ({ next }) => ['secret-move-' + next, 'throws', 'spoils turn', 'spoils view', 'spoils board', 'blinds'],
  turn(state) { return state.made.includes('spoils turn') ? state : usual.turn(state); },
  apply({ state, move }) {
    if (move === 'throws') this.fail(state);
    return { ...usual.apply({ state, move: 1 }), made: [...state.made, move] };
  },
  view({ state, seat }) {
    if (state.made.includes('spoils view') || (seat === null && state.made.at(-1) === 'blinds')) this.fail(state);
    return { Sum: state.sum, ...(state.made.includes('spoils board') && { [JSON.stringify(state)]: 1 }) };
  },
  board: ({ Sum, ...unfit }) => ({ rows: [[String(Sum)]], ...unfit })`;

const plugin = movesPlugin({
  secretive: SECRETIVE,
  judged: `${SECRETIVE}, moves: undefined, move: { type: 'string' },
    checkMove({ state, move }) { return move === 'unlisted' ? this.fail(state) : undefined; }`,
  leaky: `${SECRETIVE}, board: undefined, view: ({ state }) => state`,
});

/** What a route needs beyond its path, to say as much as it can. */
const QUERIES = {
  '/battles': ['status=running', 'status=running&player=OWNER', 'player=OWNER'],
  '/battles/{id}/turn': ['after=1&wait=0.01', 'number=1', 'number=2', 'number=99'],
  '/turns': ['wait=0.01'],
  '/scoreboard': ['game=GAME'],
  '/stats': ['game=GAME'],
};

describe('a battle with secrets', () => {
  const site = useServer(QUICK_BACKEND, { plugins: [plugin], public: true, metricsPort: 0 });

  /** Keeps all that some viewers are told, heads included. */
  function listener() {
    const heard = [];
    async function hear(answering) {
      const answer = await answering;
      heard.push({ ...answer, all: JSON.stringify([...answer.headers]) + answer.text });
      return answer;
    }
    const inBothFormats = async (viewer, method, path, body) => {
      for (const Accept of ['application/json', 'text/plain'])
        await hear(viewer.send(method, path, body, { headers: { Accept } }));
    };
    return {
      hear,
      inBothFormats,
      found: (secrets) => secrets.filter((secret) => heard.some(({ all }) => all.includes(secret))),
      codes: () => heard.map(({ body }) => body.code),

      /** Every route that only reads, and every way to get a move refused. */
      async lookAround(viewers, { id, game, owner }) {
        const paths = ROUTES.filter(({ method, path }) => method === 'GET' && !/^\/(docs|openapi)/.test(path))
          .flatMap(({ path }) => [path, ...(QUERIES[path] ?? []).map((query) => `${path}?${query}`)])
          .map((path) =>
            path
              .replace('{id}', id)
              .replace(/\{\w+\}|OWNER/g, owner)
              .replace('GAME', game),
          );
        for (const viewer of viewers) {
          await Promise.all(paths.map((path) => inBothFormats(viewer, 'GET', path)));
          for (const number of [1, 2, 3, 4])
            await inBothFormats(viewer, 'POST', `/battles/${id}/moves`, { Number: number, Move: 0 });
        }
        const metrics = await fetch(`http://127.0.0.1:${site.metricsPort}/metrics`);
        heard.push({ body: {}, all: await metrics.text() });
      },
    };
  }

  /** Gives the secrets that the others have learnt before the end, and those that they have after it. */
  async function searchBattleOf(game) {
    const { hear, inBothFormats, lookAround, found, codes } = listener();
    const players = [await register(site.url), await register(site.url)];
    const entries = ['secret-entry-a', 'secret-entry-b'];
    const { path, seats, turns } = await meet(
      ...players,
      game,
      entries.map((Entry) => ({ Entry })),
    );
    const [owner, rival] = seats;
    const viewers = [rival, await register(site.url), site.anyone, site.admin];
    const battle = { id: turns[0].Battle, game, owner: owner.name };
    await hear({ headers: [], body: {}, text: JSON.stringify(turns[1]) });

    const parked = viewers.map((viewer) => hear(viewer.get(`${path}/turn?after=1&wait=600`)));
    parked.push(hear(rival.get('/turns?wait=600')));
    await ok(move(owner, path, 1, 'secret-move-0'));
    await Promise.all(parked);
    await lookAround(viewers, battle);
    if (game !== 'leaky')
      for (const Move of ['unlisted', 'throws', 'spoils turn', 'spoils view', 'spoils board'])
        await inBothFormats(rival, 'POST', `${path}/moves`, { Number: 2, Move });
    // From here on, the game throws when a spectator looks.
    await ok(hear(move(rival, path, 2, 'blinds')));
    await lookAround(viewers, battle);
    const waiting = hear(move(rival, path, 2, 'blinds', '?wait=600&format=plain'));
    await ok(move(owner, path, 3, 'secret-move-0'));
    await ok(waiting);

    await ok(move(rival, path, 4, 'secret-move-1'));
    const { Seed } = await ok(owner.get(`${path}?format=json`));
    const secrets = SECRETS.with(1, entries[players.indexOf(owner)]).concat(Seed);
    const before = found(secrets);
    await lookAround([site.anyone], battle);
    return { secrets, before, after: found(secrets), codes: codes() };
  }

  it.each(['secretive', 'judged'])(
    'shows none to the rival, a spectator or the admin, in %s',
    async (game) => {
      const { secrets, before, after, codes } = await searchBattleOf(game);
      expect(before).toEqual([]);
      expect(codes).toEqual(
        expect.arrayContaining([
          'play_failed',
          'illegal_move',
          'stale_move',
          'not_your_turn',
          'battle_running',
        ]),
      );
      const [, entry, made, , seed] = secrets;
      expect(after, 'the record tells these').toEqual([entry, made, seed]);
    },
  );

  it('is found out by the same search if its view is the whole state', async () => {
    const { secrets, before } = await searchBattleOf('leaky');
    expect(before).toEqual(secrets.slice(0, 3));
  });

  it("does not quote the rival's or the computer's entry when it fails at the start", async () => {
    const { hear, found, codes } = listener();
    const [owner, rival] = [await register(site.url), await register(site.url)];
    for (const format of ['json', 'plain']) {
      const ask = (player, Entry, more) =>
        player.post('/battles', { game: 'secretive', format, Entry, ...more });
      await Promise.all([ask(owner, 'secret-entry-0'), hear(ask(rival, 'fail'))]);
      await hear(ask(rival, 'fail', { computer: 'now' }));
    }
    expect(codes()).toEqual(Array(4).fill('play_failed'));
    expect(found(SECRETS)).toEqual([]);
  });
});
