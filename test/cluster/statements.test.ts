import pg from 'pg';
import { expect, it, vi } from 'vitest';
import { via } from '../support/client.js';
import { enrol, eventually, expectBattle, rig, times } from '../support/rig.js';
import { onPostgres } from '../support/stores.js';

const BATTLES = 60;
/** More than an idle server sends before it has repeated each of its statements. */
const IDLE_STATEMENTS = 15;

/** The statements that all the servers send while two players battle, and those of them that idle servers do not. */
async function statementsOf(test, serverCount, meet) {
  const { serve } = await rig(test);
  const servers = await times(serverCount, () => serve());
  const [, red, blue] = await enrol(servers[0].url, 2);
  const players = [red, via(servers.at(-1).url, blue)];
  // The first battles read the decks and open connections.
  for (let battle = 0; battle < 5; battle++) await meet(...players);
  const query = vi.spyOn(pg.Client.prototype, 'query');
  test.onTestFinished(() => query.mockRestore());
  const sent = () => query.mock.calls.map(([statement]) => statement.text ?? statement);
  for (let battle = 0; battle < BATTLES; battle++) await meet(...players);
  const all = sent();
  query.mockClear();
  await eventually(() => expect(sent().length).toBeGreaterThan(IDLE_STATEMENTS * serverCount));
  const idle = new Set(sent());
  // Housekeeping with a long period can fall among the battles and not among the idle statements.
  const isRare = (text) => all.filter((other) => other === text).length < BATTLES / 4;
  return { all, ofBattles: all.filter((text) => !idle.has(text) && !isRare(text)) };
}

async function oneAfterTheOther(first, second) {
  const later = {
    async post(path) {
      // Answered only after the first request has been read, and most likely shared.
      await first.get('/');
      return second.post(path);
    },
  };
  await expectBattle(first, later);
}

onPostgres('the statements of a battle', () => {
  it.for([
    ['at the same moment', expectBattle],
    ['one after the other', oneAfterTheOther],
  ])('are at most 8, heartbeats included, for players on two servers who ask %s', async ([, meet], test) => {
    const each = (await statementsOf(test, 2, meet)).all.length / BATTLES;
    await test.annotate(`${each.toFixed(1)} statements a battle`);
    // One ticket's row and the commit, at the least.
    expect(each).toBeGreaterThanOrEqual(2);
    expect(each).toBeLessThanOrEqual(8);
  });

  it('are one commit on a lone server, beside the lookups of the callers', async (test) => {
    const { ofBattles } = await statementsOf(test, 1, expectBattle);
    expect(new Set(ofBattles).size).toBe(2);
    expect(ofBattles.length).toBeLessThanOrEqual(3 * BATTLES);
  });
});
