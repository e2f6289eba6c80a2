import { afterEach, describe, expect, it } from 'vitest';
import { packageFile } from '../../src/lib/package-file.js';
import { expectNoBreach, holdingBack, race } from '../economy/gate.js';
import {
  ok,
  outcome,
  outcomeOf,
  PASSWORD,
  playerWithDeck,
  register,
  stock,
  tally,
} from '../support/client.js';
import { runSql } from '../support/postgres.js';
import { times } from '../support/rig.js';
import { useServer } from '../support/servers.js';
import { onPostgres } from '../support/stores.js';
import { openWith } from '../support/tournaments.js';

onPostgres("an organiser's actions, raced", () => {
  const site = useServer('postgres', { dailyCoins: 2, plugins: [packageFile('examples/games/blotto.js')] });
  const racingAt = async (tables, ...requests) =>
    (await race(site.store.url, requests, tables)).map(outcomeOf);
  const racing = (...requests) => racingAt(undefined, ...requests);

  afterEach(() => expectNoBreach(site.store));

  describe.each([
    ['a ban', '403 banned', ({ name }) => site.admin.put(`/bans/${name}`)],
    ['a deletion', '401 invalid_token', ({ name }) => site.admin.delete(`/users/${name}`)],
  ])('%s', (_, refused, shutOut) => {
    const offer = (player) => player.post('/tradings', { CardToTrade: player.spare.Id, Price: 1 });

    async function trade() {
      const [seller, buyer] = [await playerWithDeck(site.admin), await register(site.url)];
      const { Id } = await ok(offer(seller));
      return { seller, buyer, take: () => buyer.post(`/tradings/${Id}`, { Price: 1 }) };
    }

    it.each([
      ['seller', '404 unknown_deal'],
      ['buyer', refused],
    ])('of the %s stops a trade that comes second, and not one that comes first', async (party, stopped) => {
      const [late, early] = [await trade(), await trade()];
      expect(await racing(() => shutOut(late[party]), late.take)).toEqual(['200', stopped]);
      expect(await racing(early.take, () => shutOut(early[party]))).toEqual(['201', '200']);
    });

    it('leaves no deal open', async () => {
      const [late, early] = [await playerWithDeck(site.admin), await playerWithDeck(site.admin)];
      expect(
        await racing(
          () => shutOut(late),
          () => offer(late),
        ),
      ).toEqual(['200', refused]);
      expect(
        await racing(
          () => offer(early),
          () => shutOut(early),
        ),
      ).toEqual(['201', '200']);
    });

    it('leaves no entry in an open tournament', async () => {
      const path = await openWith(site.admin, {}, []);
      const [late, early] = await times(2, () => register(site.url));
      const enter = (player) => () => player.put(`${path}/entry`);
      expect(await racing(() => shutOut(late), enter(late))).toEqual(['200', refused]);
      expect(await racingAt(['tournament_entries'], enter(early), () => shutOut(early))).toEqual([
        '200',
        '200',
      ]);
      expect((await ok(site.admin.get(path))).Players).toBe(0);
    });

    it.each([
      ['before', 2],
      ['after', 3],
    ])("just %s a tournament's start leaves it %i players, and it finishes", async (when, Players) => {
      const players = await times(3, () => register(site.url));
      const path = await openWith(site.admin, {}, players);
      const requests = [() => shutOut(players[0]), () => site.admin.post(`${path}/start`)];
      if (when === 'after') requests.reverse();
      expect(await racingAt(['tournament_entries'], ...requests)).toEqual(['200', '200']);
      expect(await ok(site.admin.get(`${path}?wait=60`))).toMatchObject({ Status: 'finished', Players });
    });

    it.each([
      ['war', undefined],
      ['blotto', Array(10).fill(10)],
    ])('amid battles of %s lets none count after it, and fails none of the rivals', async (game, Entry) => {
      const rivals = await times(2, () => register(site.url));
      const ask = (player) => outcome(player.post('/battles?wait=0.2', { game, Entry }));
      const rivalsGot = new Set();
      let isOver = false;
      const playing = times(6, async (index) => {
        while (!isOver) rivalsGot.add(await ask(rivals[index % 2]));
      });
      for (let round = 0; round < 6; round++) {
        const player = await register(site.url);
        const [{ id }] = await runSql(site.store.url, 'select max(id) as id from players');
        const stored = async () =>
          (await runSql(site.store.url, 'select from battles where $1 in (first_id, second_id)', [id]))
            .length;
        // In the first rounds it meets the player's first request, which in a plugin's game makes their standing.
        if (round > 2) await ask(player);
        const asking = times(4, async () => {
          const got = [];
          while (got.at(-1) !== refused) got.push(await ask(player));
          return got;
        });
        await ok(shutOut(player));
        const atTheAnswer = await stored();
        for (const got of (await asking).flat()) expect(got).toMatch(/^(200|409|401|403)/);
        expect(await stored()).toBe(atTheAnswer);
      }
      isOver = true;
      await playing;
      rivalsGot.delete('409 no_opponent');
      expect([...rivalsGot]).toEqual(['200']);
    });
  });

  it('lets nothing be written to an account after its deletion, and nobody take its name', async () => {
    const [leaver, other] = await times(2, () => register(site.url));
    expect(
      await racing(
        () => site.admin.delete(`/users/${leaver.name}`),
        () => leaver.put(`/users/${leaver.name}`, { Bio: 'late' }),
        () => other.put(`/friends/${leaver.name}`),
        () => site.admin.post('/transactions/coins', { Username: leaver.name, Amount: 1 }),
      ),
    ).toEqual(['200', ...Array(3).fill('404 unknown_player')]);
    expect(await outcome(site.anyone.post('/users', { Username: leaver.name, Password: PASSWORD }))).toBe(
      '409 username_taken',
    );
  });

  it('either withdraws a package or sells it', async () => {
    const buyer = await register(site.url);
    const buy = () => buyer.post('/transactions/packages');
    async function stocked() {
      await stock(site.admin);
      const [{ Id }] = await ok(site.admin.get('/packages'));
      return () => site.admin.delete(`/packages/${Id}`);
    }
    const late = await stocked();
    expect(await racing(buy, late)).toEqual(['201', '404 unknown_package']);

    const early = await stocked();
    const withdrawing = await holdingBack(site.store.url, ['cards'], async (untilBlocked) => {
      const answer = outcome(early());
      await untilBlocked(1);
      expect(await outcome(buy())).toBe('404 shop_empty');
      return [answer];
    });
    expect(await Promise.all(withdrawing)).toEqual(['200']);
    expect((await ok(buyer.get('/wallet'))).Coins).toBe(15);
  });

  it('gives one of 50 daily claims', async () => {
    const player = await register(site.url);
    const answers = await race(
      site.store.url,
      Array(50).fill(() => player.post('/transactions/daily')),
    );
    expect(tally(answers)).toEqual({ 201: 1, '409 already_claimed': 49 });
    expect((await ok(player.get('/wallet'))).Coins).toBe(22);
  });

  it('takes back no coin that a purchase is spending', async () => {
    const player = await register(site.url);
    await stock(site.admin);
    const takeBack = () => site.admin.post('/transactions/coins', { Username: player.name, Amount: -20 });
    expect(await racing(() => player.post('/transactions/packages'), takeBack)).toEqual([
      '201',
      '403 not_enough_coins',
    ]);
  });
});
