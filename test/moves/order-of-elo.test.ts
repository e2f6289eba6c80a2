import { expect, it } from 'vitest';
import { finishInOrder } from '../../src/battles/finish.js';
import { StoreClock } from '../../src/db/clock.js';
import { NEW_STANDING } from '../../src/games/ratings.js';
import { ok, pagesOf, register } from '../support/client.js';
import { meet } from '../support/moves.js';
import { useServer } from '../support/servers.js';
import { onBothBackends } from '../support/stores.js';

/** From the oldest, each battle begins with the Elo that the one before it left. */
async function expectChainOfElos(player, game, length) {
  const history = (await pagesOf(player, `/battles?game=${game}&limit=2`)).flat().toReversed();
  const own = history.map(({ Players }) => Players.find(({ Username }) => Username === player.name));
  const { Elo } = await ok(player.get(`/stats?game=${game}`));
  expect(own).toHaveLength(length);
  expect([...own.map(({ EloBefore }) => EloBefore), Elo]).toEqual([
    100,
    ...own.map(({ EloAfter }) => EloAfter),
  ]);
}

onBothBackends('the history of rated battles that overlap', (backend) => {
  const site = useServer(backend);

  it('is in the order of their ends, in a game with moves', async () => {
    const [player, rival] = [await register(site.url), await register(site.url)];
    const battles = [await meet(player, rival), await meet(player, rival), await meet(player, rival)];
    await ok(rival.post(`${battles[1].path}/resign`));
    await ok(rival.post(`${battles[2].path}/resign`));
    await ok(player.post(`${battles[0].path}/resign`));
    for (const one of [player, rival]) await expectChainOfElos(one, 'connect4', 3);
  });

  it('is in the order of their commits, in a game that plays itself', async () => {
    const players = [await register(site.url), await register(site.url)];
    await Promise.all(
      Array.from({ length: 40 }, (_, index) => ok(players[index % 2].post('/battles?game=war'))),
    );
    for (const player of players) await expectChainOfElos(player, 'war', 20);
  });
});

it('a battle that plays itself is listed after one that started later and was committed first', () => {
  const clock = new StoreClock();
  const participants = [1, 2].map((player) => ({ player, game: 'war', rights: {}, entry: {} }));
  const startedAt = (playedAtMs) => ({
    id: clock.newId(playedAtMs),
    playedAtMs,
    isRated: true,
    winner: 0,
    participants,
  });
  const { battles } = finishInOrder([2_000, 1_000, 2_000, 3_000].map(startedAt), () => NEW_STANDING);
  const keys = battles.map(({ battle, listedAs }) => listedAs ?? battle.id);
  expect(keys).toEqual(keys.toSorted());
});
