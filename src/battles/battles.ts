import { randomInt } from 'node:crypto';
import type { IdempotencyKeys } from '../db/idempotency.js';
import type { Battle } from '../db/queries/battles.js';
import { type Conditions, checkSeats, type LostRight } from '../db/queries/rights.js';
import type { Pair } from '../games/game.js';
import { mapPair, swapped } from '../games/sides.js';
import { awakeMs, byDeadline } from '../lib/awake-clock.js';
import { BATTLE_MS } from '../lib/deadlines.js';
import { messageOf, Overloaded } from '../lib/errors.js';
import type { Committer, Void } from './committer.js';
import { playerOf } from './finish.js';
import { outsetOf } from './moves/outset.js';
import { keyIdsOf, type Participant } from './participant.js';
import { playOut, reportAgain } from './play.js';
import { type Format, type Report, reportOf, startOnly, winnerOf } from './report.js';
import type { Services } from './services.js';
import { newStart, RUNNING } from './start.js';

interface Pairing {
  participants: Pair<Participant>;
  conditions: Pair<Conditions>;
  /** What to make for each side. A side without a format waits on another server, which makes its own report. */
  formats: Pair<Format | undefined>;
  dueMs: number;
}

interface Parts extends Services {
  keys: IdempotencyKeys;
  committer: Committer;
}

/** All that the matchmaker needs of battles: it hands over a pair, and gets back what to tell its players. */
export class Battles {
  /** Battles that are paired and not yet committed. */
  running = 0;

  constructor(private readonly parts: Parts) {}

  /** Starts a battle, and finishes it too if it plays itself. Resolves once that is committed, or has turned out void. */
  fight(pairing: Pairing): Promise<Report | Void> {
    const hasMoves = this.parts.pool.games.hasMoves(pairing.participants[0].game);
    const fight = hasMoves && randomInt(2) === 1 ? this.#fightSwapped(pairing) : this.#fight(pairing);
    this.parts.keys.noteCommit(keyIdsOf(pairing.participants), fight);
    return fight;
  }

  /** For a battle that was committed earlier or elsewhere. Gives nothing if the store has no such battle. */
  async report(known: Battle | string, format: Format): Promise<Report | undefined> {
    const battle = typeof known === 'string' ? await this.parts.history.find(known) : known;
    return battle && (battle.reason ? startOnly(battle) : reportAgain(this.parts.pool, battle, format));
  }

  /** Gives the right that each participant has lost, or `null`, in their order. */
  async findLostRights(participants: readonly Participant[]): Promise<(LostRight | null)[]> {
    // One player's many requests mostly rest on the same rights, so each set of rights is checked once.
    const texts = participants.map(({ player, game, rights }) => JSON.stringify({ player, game, rights }));
    const distinct = [...new Set(texts)];
    const seats = await checkSeats(this.parts.db, JSON.parse(`[${distinct}]`), { lock: false });
    const lostByText = new Map(
      distinct.map((text, index) => [text, seats[index]?.obstacle as LostRight | null]),
    );
    return texts.map((text) => lostByText.get(text) ?? null);
  }

  /** Whoever has waited longer must not always begin. */
  async #fightSwapped({ participants, conditions, ...rest }: Pairing): Promise<Report | Void> {
    const verdict = await this.#fight({
      ...rest,
      participants: swapped(participants),
      conditions: swapped(conditions),
    });
    return 'unmet' in verdict ? { unmet: swapped(verdict.unmet) } : verdict;
  }

  async #fight({ participants, conditions, formats, dueMs }: Pairing): Promise<Report | Void> {
    const { db, pool, committer, monitor } = this.parts;
    const { log, metrics } = monitor;
    const [first, second] = participants;
    const start = newStart(db.clock, pool.games.rulesOf(first.game), !first.isFriendly);
    const { id, game } = start;
    const commitBy = Math.min(dueMs, awakeMs() + BATTLE_MS);
    log.info({ battle: id, game, players: [first.name, second.name] }, 'paired');
    metrics?.paired(game, Math.abs(first.standing.rating - second.standing.rating));

    this.running++;
    try {
      const players = mapPair(participants, (participant) => playerOf(participant));
      const inTime = <T>(work: Promise<T>) =>
        byDeadline(work, commitBy, () => new Overloaded('No battle thread was free.'));
      if (pool.games.hasMoves(game)) {
        const outset = await inTime(outsetOf(pool, start, players));
        const verdict = await committer.commit(
          { ...start, ...RUNNING, participants, conditions, outset },
          commitBy,
        );
        if (!('unmet' in verdict)) return startOnly(verdict);
        metrics?.battle(game, 'void');
        return verdict;
      }
      const playing = playOut(
        pool,
        start,
        players,
        formats,
        first.entry.runsPlugins || second.entry.runsPlugins,
      );
      const played = await inTime(playing);
      const { plugins, checksum, winner } = played;
      const result = Object.assign(start, { plugins, checksum, winner, participants, conditions });
      const verdict = await committer.commit(result, commitBy);
      metrics?.battle(game, 'unmet' in verdict ? 'void' : 'committed');
      if ('unmet' in verdict) return verdict;
      log.info({ battle: id, thread: played.threadId, winner: winnerOf(verdict) }, 'played');
      return reportOf(verdict, played);
    } catch (error) {
      metrics?.battle(game, 'failed');
      log.error({ battle: id, reason: messageOf(error) }, 'battle failed');
      throw error;
    } finally {
      this.running--;
    }
  }
}
