import { beforeEach, expect, it, vi } from 'vitest';
import { Committer } from '../../src/battles/committer.js';
import { countOfGames } from '../../src/battles/finish.js';
import { NEW_STANDING } from '../../src/games/ratings.js';
import { awakeMs } from '../../src/lib/awake-clock.js';
import { DatabaseUnavailable, OutcomeUnknown } from '../../src/lib/errors.js';

// Before the imports, as the awake clock starts with its module.
vi.hoisted(() => vi.useFakeTimers());
// The statements themselves meet a real PostgreSQL in `test/faults/` and `test/cluster/`.
vi.mock('../../src/db/queries/results.js', () => ({ storeBattles }));
vi.mock('../../src/db/queries/rights.js', () => ({ checkSeats }));
vi.mock('../../src/db/queries/battles.js', () => ({
  findBattles: (_, ids) => ids.flatMap((id) => store.battles.get(id) ?? []),
}));

let store;
let committer;

const standingOf = (player) => store.standings.get(player) ?? NEW_STANDING;

function obstacleOf({ player, ticketId, needsLease, rights }) {
  if (store.keys.has(rights.key)) return 'key_used';
  const isClosed = store.closed.has(ticketId) || (needsLease && store.lapsed.has(ticketId));
  return isClosed ? 'ticket_closed' : store.locked.has(player) ? 'locked' : null;
}

function checkSeats(_sql, seats) {
  return seats.map((seat) => ({ ...standingOf(seat.player), obstacle: obstacleOf(seat) }));
}

function storeBattles(_sql, battles, changes, { areSeatsLocked }) {
  const conditions = battles.flatMap((battle) => battle.conditions);
  if (conditions.some((side) => obstacleOf({ ...side, needsLease: !areSeatsLocked }))) return false;
  if (
    changes.some(
      ({ player, gamesBefore }) =>
        store.locked.has(player) || gamesBefore !== countOfGames(standingOf(player)),
    )
  )
    return false;
  for (const { player, after } of changes) store.standings.set(player, after);
  for (const { battle } of battles) store.battles.set(battle.id, battle);
  for (const { ticketId } of conditions) if (ticketId) store.closed.add(ticketId);
  for (const { rights } of conditions) if (rights.key) store.keys.add(rights.key);
  return true;
}

const FATES = {
  fine: (work) => work(),
  refused: () => Promise.reject(new DatabaseUnavailable('down')),
  lost: () => Promise.reject(new OutcomeUnknown('lost')),
  'answer lost': (work) => work().then(FATES.lost),
  hanging: () => new Promise(() => {}),
};

beforeEach(() => {
  store = {
    standings: new Map(),
    battles: new Map(),
    closed: new Set(),
    lapsed: new Set(),
    locked: new Set(),
    keys: new Set(),
  };
  /** `fates` is the script for the coming tries. The last one repeats. */
  Object.assign(store, { fates: ['fine'], tries: [] });
  const attempt = (kind) => (work) => {
    store.tries.push(kind);
    return FATES[store.fates.length > 1 ? store.fates.shift() : store.fates[0]](work);
  };
  committer = new Committer({ commitStatement: attempt('statement'), transaction: attempt('transaction') });
});

/** The first player wins. Resolves with the verdict or the error. */
function commit(id, players, { tickets = [], keys = [], withinMs = 8_000, isRated = true } = {}) {
  const conditions = [0, 1].map((side) => ({
    ticketId: tickets[side],
    rights: { withdrawals: 0, key: keys[side] },
  }));
  const participants = players.map((player, side) => ({
    player,
    game: 'war',
    entry: {},
    standing: NEW_STANDING,
    ...conditions[side],
  }));
  const result = { id, playedAtMs: 0, winner: 0, isRated, participants, conditions };
  return committer.commit(result, awakeMs() + withinMs).catch((error) => error);
}

async function after(ms, ...committing) {
  await vi.advanceTimersByTimeAsync(ms);
  return Promise.all(committing.map((settling) => Promise.race([settling, 'pending'])));
}

const elosOf = ({ players }) => players.map(({ eloAfter }) => eloAfter);

it('commits the battles of one moment in one statement, rated in turn', async () => {
  const battles = await after(0, commit('a', [1, 2]), commit('b', [1, 2]), commit('c', [2, 3]));
  expect(battles.map(elosOf)).toEqual([
    [103, 95],
    [106, 90],
    [93, 95],
  ]);
  expect(store.tries).toEqual(['statement']);
});

it('rates the next batch from what it has just written', async () => {
  await after(0, commit('a', [1, 2]));
  expect((await after(0, commit('b', [1, 2]))).map(elosOf)).toEqual([[106, 90]]);
  expect(store.tries).toEqual(['statement', 'statement']);
});

it('rates from the stored standing when another server has changed it', async () => {
  store.standings.set(1, { ...NEW_STANDING, elo: 103, wins: 1 });
  expect((await after(0, commit('a', [1, 2]))).map(elosOf)).toEqual([[106, 95]]);
  expect(store.tries).toEqual(['statement', 'transaction']);
});

it.each(['refused', 'lost', 'answer lost'])('counts a battle once after a try that was %s', async (fate) => {
  store.fates = [fate, fate, 'fine'];
  expect((await after(100, commit('a', [1, 2], { tickets: ['t', 'u'] }))).map(elosOf)).toEqual([[103, 95]]);
  expect(countOfGames(standingOf(1))).toBe(1);
});

it('calls a battle void that fails a condition, names the side, and commits the others', async () => {
  store.closed.add('closed');
  store.lapsed.add('lapsed');
  const verdicts = await after(
    0,
    commit('a', [1, 2], { tickets: ['open', 'closed'] }),
    commit('b', [3, 4], { tickets: ['lapsed'] }),
    commit('c', [1, 3]),
  );
  expect(verdicts).toMatchObject([
    { unmet: [null, 'ticket_closed'] },
    { unmet: ['ticket_closed', null] },
    { id: 'c' },
  ]);
  expect([...store.battles.keys(), store.closed.has('open')]).toEqual(['c', false]);
});

it('commits the first of two battles with one key, and calls the second void', async () => {
  const verdicts = await after(
    10,
    commit('a', [1, 2], { keys: ['k'] }),
    commit('b', [3, 1], { keys: ['other', 'k'] }),
  );
  expect(verdicts).toMatchObject([{ id: 'a' }, { unmet: [null, 'key_used'] }]);
});

it('tries again when another transaction takes a key first', async () => {
  FATES.clash = () =>
    Promise.reject(Object.assign(new Error('duplicate'), { constraint: 'idempotency_keys_pkey' }));
  store.fates = ['clash', 'fine'];
  store.keys.add('k');
  expect(await after(10, commit('a', [1, 2], { keys: ['k'] }))).toEqual([{ unmet: ['key_used', null] }]);
});

it('leaves the standings as they are for a friendly battle among rated ones', async () => {
  const battles = await after(
    0,
    commit('a', [1, 2]),
    commit('b', [1, 2], { isRated: false }),
    commit('c', [1, 2]),
  );
  expect(battles.map(elosOf)).toEqual([
    [103, 95],
    [103, 95],
    [106, 90],
  ]);
});

it('does not call a battle void for a lapsed lease while an earlier try may still land', async () => {
  store.fates = ['lost', 'fine'];
  store.lapsed.add('t');
  expect(await after(100, commit('a', [1, 2], { tickets: ['t'] }))).toMatchObject([{ id: 'a' }]);
});

it('lets a locked row hold up only its own battles, until it is free', async () => {
  store.locked.add(1);
  const held = commit('a', [1, 2]);
  expect(await after(0, held, commit('b', [2, 3]))).toMatchObject(['pending', { id: 'b' }]);
  await after(5_000);
  store.locked.clear();
  expect((await after(200, held)).map(elosOf)).toEqual([[103, 98]]);
});

it.for([
  ['one try was lost, though the others were refused', ['refused', 'lost', 'refused']],
  ['a try hangs', ['hanging']],
])('says at its deadline that the outcome is unknown when %s', async ([, fates]) => {
  store.fates = [...fates];
  const committing = commit('a', [1, 2]);
  expect(await after(7_900, committing)).toEqual(['pending']);
  expect(await after(200, committing)).toEqual([expect.any(OutcomeUnknown)]);
});

it('refuses plainly when every try is refused, and so has none under way at its deadline', async () => {
  FATES['slowly refused'] = () => new Promise((resume) => setTimeout(resume, 900)).then(FATES.refused);
  store.fates = ['slowly refused'];
  const committing = commit('a', [1, 2]);
  expect(await after(6_900, committing)).toEqual(['pending']);
  expect(await after(1_200, committing)).toEqual([expect.any(DatabaseUnavailable)]);
});

it('refuses plainly when a row stays locked', async () => {
  store.locked.add(1);
  expect(await after(8_100, commit('a', [1, 2]))).toEqual([expect.any(DatabaseUnavailable)]);
});

it('never sends a battle whose players were told that it does not count', async () => {
  let answer;
  FATES.slow = (work) => new Promise((resolve) => (answer = () => resolve(work())));
  store.fates = ['slow', 'fine'];
  const slow = commit('slow', [1, 2]);
  await after(0);
  expect(await after(1_100, commit('late', [3, 4], { withinMs: 1_000 }))).toEqual([
    expect.any(DatabaseUnavailable),
  ]);
  answer();
  await after(1_000, slow);
  expect([...store.battles.keys()]).toEqual(['slow']);
});
