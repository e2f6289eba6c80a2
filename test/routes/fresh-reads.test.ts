import { expect, it } from 'vitest';
import { battle, ok, playerWithDeck, via } from '../support/client.js';
import { enrol, rig, times } from '../support/rig.js';
import { onEveryLayout } from '../support/servers.js';
import { onPostgres } from '../support/stores.js';
import { openWith } from '../support/tournaments.js';

const CHANGES = 12;
const READERS = 4;

onEveryLayout('a read that follows an answered change sees it', {}, (site, other) => {
  /**
   * Makes changes on one server while readers keep the very same request busy on both. `countIn` tells how many
   * changes an answer shows, which must be all that were answered before it was asked for.
   */
  async function expectFresh(reader, path, change, countIn) {
    let answered = 0;
    async function read(url) {
      const expected = answered;
      expect(countIn(await ok(via(url, reader).get(path))), path).toBeGreaterThanOrEqual(expected);
    }
    const reading = times(READERS, async (index) => {
      while (answered < CHANGES) await read([site, other][index % 2].url);
    });
    const changing = (async () => {
      while (answered < CHANGES) {
        await change(answered + 1);
        answered++;
        await Promise.all([read(site.url), read(other.url)]);
      }
    })();
    await Promise.all([reading, changing]).finally(() => (answered = CHANGES));
  }

  const gamesOnBoard = (rows, { name }) => rows.find(({ Username }) => Username === name).Games;

  it.each([
    ['/stats', ({ Games }) => Games],
    ['/scoreboard', gamesOnBoard],
    ['/scoreboard?around=me&limit=3', gamesOnBoard],
    ['/battles', (battles) => battles.length],
  ])('%s, after a battle', async (path, countIn) => {
    const [red, blue] = [await playerWithDeck(site.admin), await playerWithDeck(site.admin)];
    await expectFresh(
      red,
      path,
      () => battle(red, blue),
      (answer) => countIn(answer, red),
    );
  });

  it('/transactions, after a top-up', async () => {
    const red = await playerWithDeck(site.admin);
    const topUp = () => ok(site.admin.post('/transactions/coins', { Username: red.name, Amount: 1 }));
    await expectFresh(red, '/transactions', topUp, ([{ Balance }]) => Balance - 15);
  });

  it.each([
    ['/tradings', (deals) => deals.at(-1)?.Id],
    ['/cards', (cards) => cards.at(-1).Deal],
  ])('%s, after an offer', async (path, dealIn) => {
    const red = await playerWithDeck(site.admin);
    let withdrawn = 0;
    async function offer(count) {
      withdrawn = count - 1;
      if (withdrawn > 0) await ok(red.delete(`/tradings/${red.name}_${withdrawn}`));
      await ok(red.post('/tradings', { Id: `${red.name}_${count}`, CardToTrade: red.spare.Id, Price: 1 }));
    }
    // An answer may lack a deal only once its withdrawal has been sent.
    await expectFresh(red, path, offer, (answer) =>
      Number(dealIn(answer)?.split(`${red.name}_`)[1] ?? withdrawn),
    );
  });

  it("and no player gets another's page", async () => {
    const players = [await playerWithDeck(site.admin), await playerWithDeck(site.admin)];
    await times(40, async (index) => {
      const player = players[index % 2];
      const [{ CardsIn }] = await ok(player.get('/transactions'));
      expect(CardsIn).toContainEqual(player.spare);
      expect((await ok(player.get('/scoreboard?around=me&limit=1')))[0].Username).toBe(player.name);
    });
  });
});

onPostgres('a read that is under way', () => {
  it('is not shared with one who asks after a change on another server', async (test) => {
    const { proxy, serve } = await rig(test);
    const through = await proxy();
    const [slow, other] = [await serve({ through }), await serve()];
    const [admin, red] = await enrol(other.url, 1);
    const reader = via(slow.url, red);
    // The cursor marks the statement on the wire.
    const path = '/tournaments?cursor=123456789';

    const holding = through.holdAt('123456789');
    const early = ok(reader.get(path));
    const letThrough = await (await holding).holdAnswer();
    await openWith(admin, {}, []);
    const late = ok(reader.get(path));
    // This request takes longer to be answered than that one does to arrive.
    await ok(reader.get('/stats'));
    letThrough();
    expect(await early).toHaveLength(0);
    expect(await late).toHaveLength(1);
  });
});
