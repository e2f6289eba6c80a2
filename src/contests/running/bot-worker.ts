import { newStart, unratedPlayer } from '../../battles/start.js';
import { type DueRow, type DueWork, Interrupted } from '../../db/due-loop.js';
import type { Battle } from '../../db/queries/battles.js';
import { botToPlay } from '../../db/queries/bots.js';
import { lockTournaments } from '../../db/queries/due.js';
import { type BattleToStore, insertBattles } from '../../db/queries/results.js';
import type { Pair } from '../../games/game.js';
import { textOfMoves } from '../../games/moves/stored.js';
import { mapPair } from '../../games/sides.js';
import { batched } from '../../lib/batch.js';
import { PlayFailed, Unavailable } from '../../lib/errors.js';
import type { Metrics } from '../../lib/monitor.js';
import type { BotPlay } from '../../workers/bots/jobs.js';
import type { Host } from '../host.js';
import {
  bookUsage,
  bookWaste,
  type FinishedRow,
  nextBotBattles,
  putResults,
  type QueuedBattle,
  readQueued,
} from '../queries/bot-battles.js';
import { wakeTournament } from '../queries/tournaments.js';

/** A server takes about this much work for each thread, and stores what it has played at least this often. */
const BATCH_MS = 50;
const MOST_FOR_A_THREAD = 64;
/** A row that has waited this long for a thread is given back, as another server may be idle. */
const PATIENCE_MS = 500;

interface Finished {
  queued: QueuedBattle;
  row: FinishedRow;
  battle?: BattleToStore;
  startedMs: number;
  usedMs: number;
}

/** Plays the battles in the bots' queue. Any server may play any of them, and only the first result of each is stored. */
export class BotWorker implements DueWork {
  readonly subject = "playing a bots' battle";
  readonly table = 'bot_battles';
  readonly choose = nextBotBattles;
  readonly #read: (id: string) => Promise<QueuedBattle | undefined>;
  readonly #store: (finished: Finished) => Promise<unknown>;
  /** How long a battle has lately kept a thread. */
  #battleMs = BATCH_MS;
  #unplayed = 0;
  #unstored = 0;
  #storeNow = () => {};

  constructor(
    private readonly host: Host,
    private readonly wake: (table: DueWork['table']) => void,
    metrics: Metrics | undefined,
  ) {
    const options = { kind: "bots' battles", maxSize: 256, metrics };
    this.#read = batched((ids: string[]) => readQueued(host.db, ids), { ...options, gather: setImmediate });
    this.#store = batched((all: Finished[]) => this.#storeAll(all), {
      ...options,
      kind: "bots' results",
      keyOf: ({ row }) => row.id,
      gather: (send) => {
        const timer = setTimeout(() => this.#storeNow(), this.#unplayed > 0 ? BATCH_MS : 0);
        this.#storeNow = () => {
          this.#storeNow = () => {};
          clearTimeout(timer);
          send();
        };
      },
    });
  }

  /** Rows that only wait to be stored keep no thread idle. */
  get atOnce(): number {
    const forAThread = Math.min(Math.ceil((2 * BATCH_MS) / this.#battleMs), MOST_FOR_A_THREAD);
    const toPlay = this.host.pool.bots.size * forAThread;
    return toPlay + Math.min(this.#unstored, toPlay);
  }

  async work(row: DueRow): Promise<'released'> {
    this.#unplayed++;
    const finished = await this.#play(row).finally(() => this.#unplayed--);
    if (!finished) return 'released';
    this.#unstored++;
    const storing = this.#store(finished);
    if (this.#unplayed === 0) this.#storeNow();
    if (this.#unplayed <= this.host.pool.bots.size) this.wake(this.table);
    await storing.finally(() => this.#unstored--);
    return 'released';
  }

  async #play({ id, goOn }: DueRow): Promise<Finished | undefined> {
    const { db, pool, entries } = this.host;
    const queued = await this.#read(id);
    if (!queued) return undefined;
    const { tournament, payer, rules, seed, botClock, seats, opening, isReturn } = queued;
    const stored = mapPair(seats, (seat) => seat.stored);
    const sources = await Promise.all(
      seats.map(({ player, stored }) => botToPlay(db, player, stored.botHash as string)),
    );
    const [first, second] = sources;
    const takenMs = performance.now();
    let startedMs: number | undefined;
    function goOnUnlessLate(): void {
      goOn();
      if (startedMs === undefined && performance.now() > takenMs + PATIENCE_MS) throw new Interrupted();
      startedMs ??= performance.now();
    }
    async function playOnce(): Promise<BotPlay | undefined> {
      // A bot is gone only once its entry is, and then nobody counts this battle.
      if (!first || !second || !pool.isUp(rules)) return undefined;
      const values = (await entries(rules.game).load(db, stored)) as object[] as unknown as Pair<object>;
      const job = {
        rules,
        seed,
        botClock,
        opening,
        isReturn,
        entries: values,
        sources: [first, second] as const,
        moves: [],
      };
      return pool
        .keepingSecrets(pool.bots.playWhole(`${tournament} ${payer}`, job, goOnUnlessLate))
        .catch(async (error: unknown) => {
          if (error instanceof PlayFailed) return undefined;
          if (queued && startedMs !== undefined) await bookWaste(db, queued, performance.now() - startedMs);
          throw error;
        });
    }
    // A lost thread fails a sound battle once.
    const played = (await playOnce()) ?? (await playOnce());
    if (!played && (pool.fault || !pool.isUp(rules))) {
      // Its step decides what becomes of a tournament whose plugin no server has.
      await wakeTournament(db, tournament);
      throw new Unavailable(`${rules.game} cannot be played here in the version that a tournament needs`);
    }
    const usedMs = performance.now() - (startedMs ?? takenMs);
    this.#battleMs = Math.max(usedMs / 2, 0.8 * this.#battleMs + 0.2 * usedMs);
    const timed = { queued, startedMs: startedMs ?? takenMs, usedMs };
    return played
      ? { ...timed, ...this.#resultOf(id, queued, played) }
      : { ...timed, row: { id, result: 'failed' } };
  }

  #resultOf(
    id: string,
    { tournament, ordinal, rules, seed, seats }: QueuedBattle,
    { result, moves, fault, outputs, period }: BotPlay,
  ) {
    const { checksum, scores, ...ending } = result as NonNullable<typeof result>;
    const battle: Battle = {
      ...newStart(this.host.db.clock, rules, false),
      ...ending,
      seed,
      checksum,
      moves: textOfMoves(moves),
      players: mapPair(seats, ({ player, elo }) => unratedPlayer(player, '', {}, elo)),
      place: { tournament, match: null, ordinal },
    };
    const row: FinishedRow = {
      id,
      result: { ...ending, scores, period },
      battle_id: battle.id,
      fault_player: fault && seats[fault.seat].player,
      fault: fault && JSON.stringify({ Reason: fault.reason, Output: outputs[fault.seat] }),
    };
    return { row, battle: { battle, entries: mapPair(seats, ({ stored }) => stored) } };
  }

  async #storeAll(all: Finished[]): Promise<Finished[]> {
    await this.host.db.transaction(async (sql) => {
      await lockTournaments(
        sql,
        all.map(({ queued }) => queued.tournament),
      );
      const ids = await putResults(
        sql,
        all.map(({ row }) => row),
      );
      const wanted = all.filter(({ row }) => ids.has(row.id));
      for (const { row, queued, usedMs } of all) if (!ids.has(row.id)) await bookWaste(sql, queued, usedMs);
      const battles = wanted.flatMap(({ battle }) => battle ?? []);
      if (battles.length > 0) await insertBattles(sql, battles);
      const payerOf = ({ queued }: Finished) => `${queued.tournament} ${queued.payer}`;
      for (const payer of new Set(wanted.map(payerOf))) {
        const own = wanted.filter((finished) => payerOf(finished) === payer);
        await bookUsage(sql, {
          ...(own[0] as Finished).queued,
          battles: own.length,
          usedMs: own.reduce((sum, { usedMs }) => sum + usedMs, 0),
          spanMs: performance.now() - Math.min(...own.map(({ startedMs }) => startedMs)),
        });
      }
    });
    this.wake('tournaments');
    return all;
  }
}
