import { setTimeout as sleep } from 'node:timers/promises';
import fc from 'fast-check';
import { pino } from 'pino';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { Battles } from '../../src/battles/battles.js';
import { Committer } from '../../src/battles/committer.js';
import { SentEntries } from '../../src/battles/entries.js';
import { History } from '../../src/battles/history.js';
import { IdempotencyKeys } from '../../src/db/idempotency.js';
import { openDatabase } from '../../src/db/open.js';
import { readStanding } from '../../src/db/queries/standings.js';
import { TicketTable } from '../../src/db/queries/tickets.js';
import { awakeMs } from '../../src/lib/awake-clock.js';
import { ClusterMatchmaker } from '../../src/matchmaking/cluster/matchmaker.js';
import { Matchmaker } from '../../src/matchmaking/queue/matchmaker.js';
import { BattlePool } from '../../src/workers/pool.js';
import { newStore, onBothBackends } from '../support/stores.js';

const PLAYERS = 4;
const monitor = { log: pino({ level: 'silent' }) };

const steps = fc.array(
  fc.oneof(
    {
      weight: 3,
      arbitrary: fc.record({
        player: fc.integer({ min: 1, max: PLAYERS }),
        server: fc.nat(1),
        waitMs: fc.constantFrom(0, 15, 60_000),
        challenges: fc.boolean(),
      }),
    },
    fc.record({ leave: fc.nat() }),
    fc.record({ pauseMs: fc.nat(15) }),
  ),
  { maxLength: 40, size: 'max' },
);

onBothBackends('the matchmaker', (backend) => {
  let storage;
  let db;
  let pool;
  let standing;
  beforeAll(async () => {
    ({ storage } = await newStore(backend));
    db = await openDatabase(storage);
    pool = await BattlePool.start(1, [], monitor);
    await db.transaction((sql) =>
      sql.script(`
        insert into players (id, username, name_key, password_hash)
        select id, id, id, '' from generate_series(1, ${PLAYERS}) id;
        insert into standings (player_id, game) select id, 'war' from players`),
    );
    standing = await readStanding(db, 1, 'war');
  });
  afterAll(() => Promise.all([pool.close(), db.backend.close()]));

  function requestOf({ player, waitMs, challenges }) {
    const entry = { value: {}, stored: { deck: [], boost: null }, runsPlugins: false };
    const participant = {
      player,
      name: String(player),
      game: 'war',
      entry,
      standing,
      rights: { withdrawals: 0 },
    };
    const opponent = challenges && player <= 2 ? 3 - player : null;
    const dueMs = awakeMs() + waitMs + 9_000;
    return { participant, opponent, format: 'plain', waitMs, dueMs };
  }

  async function follow(script) {
    // A back end has one listener, so on PostgreSQL each server opens its own.
    const dbs = backend === 'postgres' ? [await openDatabase(storage), await openDatabase(storage)] : [db];
    const servers = dbs.map((db) => {
      const history = new History(db, () => new SentEntries(pool));
      const battles = new Battles({
        db,
        pool,
        monitor,
        history,
        keys: new IdempotencyKeys(db),
        committer: new Committer(db),
      });
      return db.backend.isShareable
        ? new ClusterMatchmaker(battles, new TicketTable(db), 20, monitor)
        : new Matchmaker(battles, 20, monitor);
    });
    for (const server of servers) await server.start();
    const joined = [];
    for (const step of script) {
      if ('pauseMs' in step) await sleep(step.pauseMs);
      else if ('leave' in step) joined[step.leave % joined.length]?.leave();
      else {
        const [server, request, endings] = [servers[step.server % servers.length], requestOf(step), []];
        const ticket = server.join(request, (ending) => endings.push(ending));
        joined.push({ request, endings, leave: () => server.withdraw(ticket, 'withdrawn') });
      }
    }
    await Promise.all(servers.map((server) => server.close(20_000)));
    for (const own of dbs) if (own !== db) await own.backend.close();
    for (const { waiting } of servers) expect(waiting).toBe(0);
    return joined;
  }

  it('ends each ticket once in any order of joins and leaves, and stores just the battles that it answers', async () => {
    const answered = new Map();
    const property = fc.asyncProperty(steps, async (script) => {
      for (const { request, endings } of await follow(script)) {
        expect(endings).toHaveLength(1);
        expect(endings[0]).not.toBeInstanceOf(Error);
        const { battle } = endings[0];
        if (!battle) continue;
        answered.set(battle.id, [...(answered.get(battle.id) ?? []), request.participant.player].sort());
        if (request.opponent) expect(battle.players.map(({ id }) => id)).toContain(request.opponent);
      }
      const stored = await db.query('select id, array[first_id, second_id] as players from battles');
      expect(answered).toEqual(new Map(stored.map(({ id, players }) => [id, players.sort()])));
    });
    await fc.assert(property, { seed: 1, numRuns: 25, endOnFailure: true });
    expect(answered.size).toBeGreaterThan(0);
  });
});
