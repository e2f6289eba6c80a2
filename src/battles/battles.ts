import type { StoreClock } from '../db/clock.js';
import type { Database } from '../db/database.js';
import { type Battle, findBattles } from '../db/queries/battles.js';
import type { Conditions } from '../db/queries/results.js';
import { findLostRights, type LostRight } from '../db/queries/rights.js';
import type { Pair } from '../games/game.js';
import type { Rules } from '../games/game-list.js';
import { mapPair } from '../games/sides.js';
import { awakeMs, byDeadline } from '../lib/awake-clock.js';
import { batched } from '../lib/batch.js';
import { BATTLE_MS } from '../lib/deadlines.js';
import { messageOf, Overloaded, PlayFailed } from '../lib/errors.js';
import type { Monitor } from '../lib/monitor.js';
import { newSeed } from '../lib/seed.js';
import type { BattlePool } from '../workers/pool.js';
import type { BattleJob } from '../workers/tasks.js';
import { Committer, type Void } from './committer.js';
import { BattleKeys } from './keys.js';
import type { Participant } from './participant.js';
import { type Format, type Report, reportOf, resultOnly, winnerOf } from './report.js';

export interface Pairing {
  participants: Pair<Participant>;
  conditions: Pair<Conditions>;
  /** What to make for each side. A side without one is told by another server, which plays the battle again. */
  formats: Pair<Format | undefined>;
  dueMs: number;
}

/** The way from a pair to a stored result, and from a stored result back to its log. */
export class Battles {
  readonly find: (id: string) => Promise<Battle | undefined>;
  readonly findLostRights: (participants: readonly Participant[]) => Promise<(LostRight | null)[]>;
  readonly keys: BattleKeys;
  readonly #clock: StoreClock;
  readonly #pool: BattlePool;
  readonly #committer: Committer;
  readonly #monitor: Monitor;
  #running = 0;

  constructor(db: Database, pool: BattlePool, monitor: Monitor, ratedPerPair?: number) {
    const { metrics } = monitor;
    this.#clock = db.clock;
    this.#pool = pool;
    this.#committer = new Committer(db, metrics, ratedPerPair);
    this.#monitor = monitor;
    this.keys = new BattleKeys(db, metrics);
    this.findLostRights = (participants) => findLostRights(db, participants);
    this.find = batched((ids: string[]) => findBattles(db, ids), {
      kind: 'battle reads',
      maxSize: 128,
      metrics,
    });
  }

  /** Battles that are paired and not yet committed. */
  get running(): number {
    return this.#running;
  }

  /** Plays a battle, and resolves once it is committed or has turned out void. */
  fight(pairing: Pairing): Promise<Report | Void> {
    const fight = this.#fight(pairing);
    this.keys.noteFight(pairing.participants, fight);
    return fight;
  }

  async #fight({ participants, conditions, formats, dueMs }: Pairing): Promise<Report | Void> {
    const { log, metrics } = this.#monitor;
    const [first, second] = participants;
    const { game, rulesVersion, plugins: needed } = this.#pool.games.rulesOf(first.game);
    const playedAtMs = this.#clock.nowMs();
    // Chosen before the commit, so that one whose answer is lost can be sent again and count once.
    const id = this.#clock.newId(playedAtMs);
    const seed = newSeed();
    const commitBy = Math.min(dueMs, awakeMs() + BATTLE_MS);
    const names = [first.name, second.name] as const;
    log.info({ battle: id, game, players: names }, 'paired');
    metrics?.paired(game, Math.abs(first.standing.rating - second.standing.rating));
    this.#running++;
    try {
      const entries = [first.entry.value, second.entry.value] as const;
      const runsPlugins = first.entry.runsPlugins || second.entry.runsPlugins;
      const playing = this.#pool.play({
        game,
        rulesVersion,
        plugins: needed,
        names,
        entries,
        seed,
        runsPlugins,
        wantsLog: formats.includes('plain'),
        wantsRounds: formats.includes('json'),
      });
      const played = await byDeadline(playing, commitBy, () => new Overloaded('No battle thread was free.'));
      const { plugins, checksum, winner } = played;
      const isRated = !first.isFriendly;
      const verdict = await this.#committer.commit(
        {
          id,
          game,
          playedAtMs,
          seed,
          rulesVersion,
          plugins,
          checksum,
          winner,
          isRated,
          participants,
          conditions,
        },
        commitBy,
      );
      metrics?.battle(game, 'unmet' in verdict ? 'void' : 'committed');
      if ('unmet' in verdict) return verdict;
      log.info({ battle: id, thread: played.threadId, winner: winnerOf(verdict) }, 'played');
      return reportOf(verdict, played);
    } catch (error) {
      metrics?.battle(game, 'failed');
      log.error({ battle: id, reason: messageOf(error) }, 'battle failed');
      throw error;
    } finally {
      this.#running--;
    }
  }

  /** Plays a battle again. If that could show another battle, the report says why instead. */
  async replay(battle: Battle, format: Format): Promise<Report> {
    try {
      const played = await this.#pool.play(jobOf(battle, format));
      if (played.checksum === battle.checksum && played.winner === battle.winner)
        return reportOf(battle, played);
      const suspects = battle.plugins.map(
        ({ Name, Version }) => ` It was played with the plugin ${Name} ${Version}.`,
      );
      return resultOnly(
        battle,
        `Its seed and entries no longer give the stored outcome.${suspects.join('')}`,
      );
    } catch (error) {
      if (error instanceof PlayFailed) return resultOnly(battle, `Playing it again failed: ${error.message}`);
      throw error;
    }
  }
}

/** The job that plays a battle again, under the rules that it names. */
export function jobOf(battle: Rules & Pick<Battle, 'seed' | 'players'>, format: Format): BattleJob {
  const { game, rulesVersion, plugins, seed, players } = battle;
  return {
    game,
    rulesVersion,
    plugins,
    names: mapPair(players, ({ name }) => name),
    entries: mapPair(players, ({ entry }) => entry),
    seed,
    runsPlugins: plugins.length > 0,
    wantsLog: format === 'plain',
    wantsRounds: format === 'json',
  };
}
