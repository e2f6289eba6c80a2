import { type DueRow, type DueWork, Interrupted } from '../../db/due-loop.js';
import { botToPlay } from '../../db/queries/bots.js';
import type { Pair } from '../../games/game.js';
import { mapPair } from '../../games/sides.js';
import { batched } from '../../lib/batch.js';
import { PlayFailed, Unavailable } from '../../lib/errors.js';
import type { Metrics } from '../../lib/monitor.js';
import type { BotJob, BotPlay } from '../../workers/bots/jobs.js';
import type { Host } from '../host.js';
import { bookWaste, nextBotBattles, type QueuedBattle, readQueued } from '../queries/bot-battles.js';
import { wakeTournament } from '../queries/stepping.js';
import { type Finished, resultOf, storeResults } from './bot-results.js';

/** A server takes about this much work for each thread, and stores what it has played at least this often. */
const BATCH_MS = 50;
const MOST_FOR_A_THREAD = 64;
/** A row that has waited this long for a thread is given back, as another server may be idle. */
const PATIENCE_MS = 500;
/** A trial's output is kept with its submission, so it gets less room. */
const TRIAL_OUTPUT_BYTES = 8 * 1024;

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
    const { tournament, payer, seed, botClock, seats, opening, isReturn, side } = queued;
    const { game } = queued.rules;
    const isTrial = side?.purpose === 'trial';
    // A start may wait for a trial, and any version of the game will do for that.
    const takesNewest = isTrial && !pool.canPlay(queued.rules) && pool.games.names.includes(game);
    const rules = takesNewest ? pool.games.rulesOf(game) : queued.rules;
    const stored = mapPair(seats, (seat) => seat.stored);
    const sources = await Promise.all(
      seats.map(({ player, stored: { botHash }, reference }) =>
        botHash ? botToPlay(db, reference?.owner ?? player, botHash) : null,
      ),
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
      if (first === undefined || second === undefined || !pool.isUp(rules)) return undefined;
      const values = (await entries(rules.game).load(db, stored)) as object[] as unknown as Pair<object>;
      const job: BotJob = {
        rules,
        seed,
        botClock,
        opening,
        isReturn,
        entries: values,
        sources: [first, second],
        computerSeat: first === null ? 0 : second === null ? 1 : undefined,
        maxOutputBytes: isTrial ? TRIAL_OUTPUT_BYTES : undefined,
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
    if (!played && side?.purpose !== 'try' && (pool.fault || !pool.isUp(rules))) {
      // Its step decides what becomes of a tournament whose plugin no server has.
      await wakeTournament(db, tournament);
      throw new Unavailable(`${rules.game} cannot be played here in the version that a tournament needs`);
    }
    const usedMs = performance.now() - (startedMs ?? takenMs);
    this.#battleMs = Math.max(usedMs / 2, 0.8 * this.#battleMs + 0.2 * usedMs);
    const timed = { queued, startedMs: startedMs ?? takenMs, usedMs };
    return played
      ? { ...timed, ...resultOf(db.clock, id, queued, played) }
      : { ...timed, row: { id, result: 'failed' } };
  }

  async #storeAll(all: Finished[]): Promise<Finished[]> {
    await this.host.db.transaction((sql) => storeResults(sql, this.host, all));
    this.wake('tournaments');
    if (all.some(({ queued }) => queued.side)) this.wake(this.table);
    return all;
  }
}
