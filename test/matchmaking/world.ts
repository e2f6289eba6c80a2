import { pino } from 'pino';
import { uniformInt } from 'pure-rand/distribution/uniformInt';
import { mersenne } from 'pure-rand/generator/mersenne';
import { vi } from 'vitest';
import { StoreClock } from '../../src/db/clock.js';
import { LEASE_MS, noticeText } from '../../src/db/queries/tickets.js';
import { NEW_STANDING } from '../../src/games/ratings.js';
import { awakeMs } from '../../src/lib/awake-clock.js';
import { ANSWER_MS } from '../../src/lib/deadlines.js';
import { DatabaseUnavailable, OutcomeUnknown, PlayFailed } from '../../src/lib/errors.js';
import { ClusterMatchmaker } from '../../src/matchmaking/cluster/matchmaker.js';

const monitor = { log: pino({ level: 'silent' }) };

export const pass = (ms) => vi.advanceTimersByTimeAsync(ms);
const pause = (ms) => new Promise((resume) => setTimeout(resume, ms));

/**
 * Real matchmakers around a model of the store, on fake timers. The model does to its rows what the
 * statements in `src/db/queries/tickets.ts` and `src/db/queries/results.ts` do. `faults` holds chances in percent, and
 * may be changed at any time.
 */
export class World {
  faults = { lostNotices: 0, repeatedNotices: 0, failedStatements: 0, failedBattles: 0, slowestMs: 1 };
  epoch = 'first';
  rows = new Map();
  leases = new Map();
  battles = new Map();
  gonePlayers = new Set();
  /** The names of the requests whose tokens have been revoked. */
  revoked = new Set();
  servers = [];
  requests = [];
  /** The index of the server behind each play, void ones too. */
  plays = [];
  /** While it is set, no battle reaches its commit. */
  commitsWaitFor;
  #random;
  #ids = 0;

  constructor(seed = 1) {
    this.#random = mersenne(seed);
  }

  below = (limit) => uniformInt(this.#random, 0, limit - 1);
  #happens = (fault) => this.below(100) < this.faults[fault];
  #delay = () => pause(1 + this.below(this.faults.slowestMs));

  /** `isDeaf`, `isCutOff` and `skew` may be set on a server at any time. */
  async start(count, patienceMs = 1_000) {
    while (this.servers.length < count) {
      const server = { index: this.servers.length, isDeaf: false, isCutOff: false };
      server.matchmaker = new ClusterMatchmaker(
        this.#battlesOf(server),
        this.#tableOf(server),
        patienceMs,
        monitor,
      );
      this.servers.push(server);
      await Promise.all([server.matchmaker.start(), pass(50)]);
    }
    await pass(1_000);
    return this;
  }

  async stop() {
    await Promise.all([...this.servers.map(({ matchmaker }) => matchmaker.close(9_000)), pass(10_000)]);
  }

  join(
    serverIndex,
    player,
    { waitMs = 60_000, rating = 1500, opponent = null, game = 'war', poolName } = {},
  ) {
    const { matchmaker } = this.servers[serverIndex];
    const name = `request ${this.requests.length}`;
    const participant = { player, name, game, poolName, entry: {}, standing: { ...NEW_STANDING, rating } };
    const endings = [];
    const request = { participant, opponent, format: 'plain', waitMs, dueMs: awakeMs() + waitMs + ANSWER_MS };
    const ticket = matchmaker.join(request, (ending) => endings.push(ending));
    const joined = { name, ticket, endings, leave: () => matchmaker.withdraw(ticket, 'withdrawn') };
    this.requests.push(joined);
    return joined;
  }

  /** A statement that fails may have been lost, may have taken effect, or may still do so much later. */
  async #statement(server, effect) {
    await this.#delay();
    if (server.isCutOff) throw new DatabaseUnavailable('cut off');
    if (this.#happens('failedStatements')) {
      const fate = this.below(3);
      if (fate > 0) setTimeout(effect, fate === 1 ? 0 : this.below(3_000));
      throw new DatabaseUnavailable('no answer');
    }
    const result = effect();
    await this.#delay();
    return result;
  }

  #notify(sender, notice) {
    const text = noticeText(String(sender?.index), notice) || '{}';
    for (const server of this.servers) {
      if (server === sender || server.isDeaf || this.#happens('lostNotices')) continue;
      const deliver = () => server.onNotice?.(JSON.parse(text));
      void this.#delay().then(deliver);
      if (this.#happens('repeatedNotices')) setTimeout(deliver, this.below(2_000));
    }
  }

  #isLeased = (server) => this.leases.get(server)?.untilMs > performance.now();

  #tableOf(server) {
    const { rows, leases } = this;
    const run = (effect) => this.#statement(server, effect);
    const send = (tickets, effect) => run(effect.bind(undefined, structuredClone(tickets)));
    const clock = new StoreClock();
    // Servers disagree a little on the time, and a seed must give the same order of ids.
    server.skew = this.below(20);
    clock.newId = () => `${String(1_000 + this.#ids + server.skew).padStart(9, '0')} ${this.#ids++}`;
    const idsWhere = (test) => [...rows].filter(([, row]) => test(row)).map(([id]) => id);
    const closedRow = (id) => [id, rows.get(id)?.battleId ?? null];
    return {
      clock,
      listen: (onNotice) => Object.assign(server, { onNotice }),
      askAllToLook: () => run(() => this.#notify(undefined, {})),
      deleteServer: () => run(() => leases.delete(server)),
      renewLease: (fence) =>
        run(() => {
          const untilMs = performance.now() + LEASE_MS;
          leases.set(server, { untilMs, fence: Math.max(fence, leases.get(server)?.fence ?? 0) });
        }),
      insert: (tickets, fence) =>
        send(tickets, (opened) => {
          for (const request of leases.get(server)?.fence <= fence ? opened : []) {
            if (!rows.has(request.id)) rows.set(request.id, { server, request, closed: false });
          }
          this.#notify(server, { opened });
        }),
      close: (withdrawn) =>
        run(() => {
          for (const id of withdrawn) if (rows.has(id)) rows.get(id).closed = true;
          this.#notify(server, { withdrawn });
          return withdrawn.map(closedRow);
        }),
      delete: (ids) => run(() => ids.map((id) => rows.delete(id))),
      snapshot: () =>
        run(() => ({
          epoch: this.epoch,
          hasPeers: this.servers.some((other) => other !== server && this.#isLeased(other)),
          open: idsWhere((row) => !row.closed && (row.server === server || this.#isLeased(row.server))),
          closed: idsWhere((row) => row.closed && row.server === server).map(closedRow),
        })),
      read: (ids) =>
        run(() =>
          idsWhere((row) => ids.includes(row.request.id) && !row.closed && row.server !== server)
            .sort()
            .map((id) => rows.get(id).request),
        ),
    };
  }

  #lostRightOf = ({ player, name }) => {
    if (this.gonePlayers.has(player)) return 'player_gone';
    return this.revoked.has(name) ? 'token_revoked' : null;
  };

  #commit(server, { participants, conditions }) {
    const unmet = conditions.map(({ ticketId }, side) => {
      const lost = this.#lostRightOf(participants[side]);
      if (lost) return lost;
      const row = this.rows.get(ticketId);
      return !ticketId || (row && !row.closed && this.#isLeased(row.server)) ? null : 'ticket_closed';
    });
    if (unmet.some(Boolean)) return { unmet };
    const battle = { id: `battle ${this.battles.size}`, names: participants.map(({ name }) => name) };
    const ids = conditions.flatMap(({ ticketId }) => ticketId ?? []);
    this.battles.set(battle.id, battle);
    for (const id of ids) Object.assign(this.rows.get(id), { closed: true, battleId: battle.id });
    if (ids.length > 0) this.#notify(server, { played: [{ ids, battle }] });
    return { battle };
  }

  #battlesOf(server) {
    const fight = async (pairing) => {
      this.plays.push(server.index);
      await this.#delay();
      await this.commitsWaitFor;
      if (this.#happens('failedBattles')) {
        const fate = this.below(3);
        if (fate === 0) throw new PlayFailed('it threw');
        if (fate === 1) setTimeout(() => this.#commit(server, pairing), this.below(100));
        throw new OutcomeUnknown('no answer');
      }
      const verdict = this.#commit(server, pairing);
      await this.#delay();
      return verdict;
    };
    const find = (id) => this.#statement(server, () => this.battles.get(id));
    const findLostRights = (participants) =>
      this.#statement(server, () => participants.map(this.#lostRightOf));
    return {
      running: 0,
      fight,
      findLostRights,
      async report(known) {
        const battle = typeof known === 'string' ? await find(known) : known;
        return battle && { battle };
      },
    };
  }
}
