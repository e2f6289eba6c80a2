import { randomUUID } from 'node:crypto';
import { v7 as timeOrderedUuid } from 'uuid';
import { type Battle, findBattles } from '../db/battles.js';
import type { Database } from '../db/database.js';
import type { Game, Pair, PluginId } from '../games/game.js';
import { GAMES } from '../games/index.js';
import { awakeMs, byDeadline } from '../lib/awake-clock.js';
import { batched } from '../lib/batch.js';
import { BATTLE_MS } from '../lib/deadlines.js';
import { messageOf, Overloaded } from '../lib/errors.js';
import type { Monitor } from '../lib/monitor.js';
import { type BattlePool, PlayFailed } from '../workers/pool.js';
import { Committer } from './committer.js';
import { type Report, reportOf, resultOnly, winnerOf } from './report.js';
import type { Contender, Format } from './ticket.js';

export interface Match {
  contenders: Pair<Contender>;
  formats: readonly Format[];
  dueMs: number;
  ticketIds?: Pair<string>;
}

/** The way from a pair to a stored result, and from a stored result back to its log. */
export class Arena {
  readonly find: (id: string) => Promise<Battle | undefined>;
  readonly #pool: BattlePool;
  readonly #committer: Committer;
  readonly #monitor: Monitor;
  #running = 0;

  constructor(db: Database, pool: BattlePool, monitor: Monitor) {
    const { metrics } = monitor;
    this.#pool = pool;
    this.#committer = new Committer(db, metrics);
    this.#monitor = monitor;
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

  /** Resolves once the battle is committed, or with nothing if it turned out void. */
  async fight({ contenders, formats, dueMs, ticketIds }: Match): Promise<Report | undefined> {
    const { log, metrics } = this.#monitor;
    const [first, second] = contenders;
    const { name: game, rulesVersion } = GAMES.get(first.game) as Game;
    // Chosen before the commit, so that one whose answer is lost can be sent again and count once.
    const id = timeOrderedUuid();
    // 122 random bits, from a pool: `randomBytes` costs several times as much.
    const seed = randomUUID().replaceAll('-', '');
    const commitBy = Math.min(dueMs, awakeMs() + BATTLE_MS);
    log.info({ battle: id, game, players: [first.seat.Username, second.seat.Username] }, 'paired');
    metrics?.paired(game, Math.abs(first.standing.rating - second.standing.rating));
    this.#running++;
    try {
      const playing = this.#pool.play({ game, seats: [first.seat, second.seat], seed, ...wants(formats) });
      const played = await byDeadline(playing, commitBy, () => new Overloaded('No battle thread was free.'));
      const { plugins, checksum, winner } = played;
      const result = {
        id,
        game,
        playedAt: new Date(),
        seed,
        rulesVersion,
        plugins,
        checksum,
        winner,
        contenders,
      };
      const battle = await this.#committer.commit({ result, ticketIds, dueMs: commitBy });
      metrics?.battle(game, battle ? 'committed' : 'void');
      if (!battle) return undefined;
      log.info({ battle: id, thread: played.threadId, winner: winnerOf(battle) }, 'played');
      return reportOf(battle, played);
    } catch (error) {
      metrics?.battle(game, 'failed');
      log.error({ battle: id, reason: messageOf(error) }, 'battle failed');
      throw error;
    } finally {
      this.#running--;
    }
  }

  /** Plays a stored battle again. If that would show another battle, the report says why instead. */
  async replay(battle: Battle, format: Format): Promise<Report> {
    const without = (unavailable: string) => resultOnly(battle, unavailable);
    const { game, rulesVersion, seed, players: seats } = battle;
    if (GAMES.get(game)?.rulesVersion !== rulesVersion) {
      return without(`This server does not know version ${rulesVersion} of the rules of ${game}.`);
    }
    const missing = battle.plugins.find(
      ({ Name }) => !this.#pool.catalogue.some((info) => info.Plugin?.Name === Name),
    );
    if (missing) return without(`It needs the plugin ${named(missing)}, which this server has not loaded.`);
    try {
      const played = await this.#pool.play({ game, seats, seed, ...wants([format]) });
      if (played.checksum === battle.checksum && played.winner === battle.winner)
        return reportOf(battle, played);
      const suspects = battle.plugins.map((plugin) => ` It was played with the plugin ${named(plugin)}.`);
      return without(`Its seed and decks no longer give the stored outcome.${suspects.join('')}`);
    } catch (error) {
      if (error instanceof PlayFailed) return without(`Playing it again failed: ${error.message}`);
      throw error;
    }
  }
}

function wants(formats: readonly Format[]) {
  return { wantsLog: formats.includes('plain'), wantsRounds: formats.includes('json') };
}

function named({ Name, Version }: PluginId): string {
  return `${Name} ${Version}`;
}
