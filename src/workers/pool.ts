import type { Dialect } from '../games/dialect.js';
import type { Pair, PluginId } from '../games/game.js';
import { GameList, type Rules, rulesOf } from '../games/game-list.js';
import type { Position, Reached } from '../games/moves/types.js';
import { mapPair } from '../games/sides.js';
import { batched } from '../lib/batch.js';
import { PlayFailed } from '../lib/errors.js';
import type { Monitor } from '../lib/monitor.js';
import { BotPool } from './bots/pool.js';
import { Replayer } from './dialects/replayer.js';
import { textOfEntry } from './entry-text.js';
import { failed, succeeded } from './failure.js';
import type {
  BattleJob,
  CheckJob,
  ComputerTask,
  Failure,
  Loaded,
  PlayedBattle,
  PluginSource,
  ReplayJob,
  Turned,
  TurnJob,
} from './tasks.js';
import { Threads } from './threads.js';

/** Plugins have fewer threads and pay for a watchdog with each task, so their batches are larger. */
const MAX_BATCH = { builtIn: 64, withPlugins: 256 };

const MOVES_A_SLICE = 256;

/** The thread's task for each kind of batch. */
const TASKS = { battles: 'battles', moves: 'turns', replays: 'replays', 'entry checks': 'checks' };

interface Queued {
  owner: unknown;
  job: object;
}

/**
 * Plays battles, checks entries and runs longer tasks, off the main thread. Plugin code runs in threads of its own, so
 * that nothing it does to them touches a battle that is free of plugins.
 */
export class BattlePool {
  /** What the threads can play. */
  readonly games: GameList;
  /** Every version of every plugin that was loaded at the start, to play or only to replay. */
  readonly loadedPlugins: readonly PluginId[];
  /** Where each of them came from. */
  readonly sources: readonly PluginSource[];
  readonly #replayers: Record<Dialect['powers'], Replayer>;
  /** One for each kind of work and each game, so that a slow game's jobs never fill another's batch. */
  readonly #queues = new Map<string, (queued: Queued) => Promise<object>>();

  static async start(
    size: number,
    plugins: readonly string[],
    monitor: Monitor,
    botThreads = size,
  ): Promise<BattlePool> {
    const builtIn = new Threads(size, [], monitor.log);
    // Plugins get one thread fewer, which leaves a core to the built-in games.
    const withPlugins =
      plugins.length > 0 ? new Threads(Math.max(1, size - 1), plugins, monitor.log) : builtIn;
    try {
      const [loaded] = await Promise.all([withPlugins.start(), withPlugins === builtIn || builtIn.start()]);
      const bots = new BotPool(botThreads, loaded.sources, monitor.log);
      return new BattlePool(builtIn, withPlugins, bots, loaded, monitor);
    } catch (error) {
      await Promise.all([builtIn.close(), withPlugins.close()]);
      throw error;
    }
  }

  private constructor(
    private readonly builtIn: Threads,
    private readonly withPlugins: Threads,
    readonly bots: BotPool,
    { games, plugins, sources }: Loaded,
    private readonly monitor: Monitor,
  ) {
    this.games = new GameList(games, plugins);
    this.loadedPlugins = sources.map(({ id }) => id);
    this.sources = sources;
    const loaded = { specifiers: sources.map(({ file }) => file), sources };
    this.#replayers = { v8: new Replayer('v8', loaded), libc: new Replayer('libc', loaded) };
  }

  /** Why not even a battle that is free of plugins can be played just now. */
  get fault(): string | undefined {
    return this.builtIn.fault;
  }

  /** The names of the plugins whose battles are refused just now. */
  get pluginsDown(): string[] {
    const { fault, missing } = this.withPlugins;
    return fault ? this.games.plugins.map(({ Name }) => Name) : Object.keys(missing);
  }

  /** Whether a plugin has relied on the default locale so far. */
  get usesLocale(): boolean {
    return this.withPlugins.usesLocale;
  }

  get busyThreads(): number {
    return this.#sum(({ slots }) => slots.pending);
  }

  get waitingTasks(): number {
    return this.#sum(({ slots, longTasks }) => slots.size + longTasks.size);
  }

  play(job: BattleJob): Promise<PlayedBattle> {
    const { course } = job;
    if (course && !course.reached)
      return this.replay(job, job.entries, course.moves, job.names[0]).then((reached) =>
        // Only the log needs the moves once more.
        this.play({ ...job, course: { ...course, reached, moves: job.wantsLog ? course.moves : [] } }),
      );
    const sent = { ...job, entries: mapPair(job.entries, textOfEntry) };
    const playing = this.#runInBatch<PlayedBattle>('battles', job, job.names[0], sent, job.runsPlugins);
    return course ? this.keepingSecrets(playing) : playing;
  }

  /** Only a job with a player's move can be refused. */
  turn(job: TurnJob, owner: unknown): Promise<Turned | { refusal: string }> {
    return this.keepingSecrets(this.#runInBatch('moves', job.rules, owner, job));
  }

  /** Plays stored moves again, in slices, so that only each single move is held to the limit on time. */
  async replay(
    battle: Rules & { seed: string },
    from: Pair<object> | Position,
    moves: readonly string[],
    owner: unknown,
  ): Promise<Reached> {
    let reached: Reached | undefined = 'state' in from ? { position: from, seats: [] } : undefined;
    do {
      const played = reached?.seats.length ?? 0;
      const job: ReplayJob = {
        rules: rulesOf(battle),
        seed: battle.seed,
        from: reached ?? (from as Pair<object>),
        moves: moves.slice(played, played + MOVES_A_SLICE),
      };
      reached = await this.keepingSecrets(this.#runInBatch<Reached>('replays', battle, owner, job));
    } while (reached.seats.length < moves.length);
    return reached;
  }

  /** Whether these very versions are loaded. */
  canPlay({ plugins }: Pick<Rules, 'plugins'>): boolean {
    return plugins.every((needed) =>
      this.loadedPlugins.some(({ Name, Version }) => Name === needed.Name && Version === needed.Version),
    );
  }

  /** Whether these very versions are loaded, and work just now. */
  isUp(rules: Pick<Rules, 'plugins'>): boolean {
    return this.canPlay(rules) && !rules.plugins.some(({ Name }) => this.pluginsDown.includes(Name));
  }

  /** Why the game refuses the entry, if it does. */
  async check(rules: Rules, player: number, entry: object): Promise<string | undefined> {
    const job: CheckJob = { rules, entry: textOfEntry(entry) };
    const checking = this.#runInBatch<{ refusal?: string }>('entry checks', rules, player, job, true);
    return (await this.#keepingSecretsOf(rules.game, checking)).refusal;
  }

  async computerEntry(task: ComputerTask): Promise<object> {
    const choosing = this.runLong<{ entry: object }>('computer', task, task.runsPlugins);
    return (await this.#keepingSecretsOf(task.game, choosing)).entry;
  }

  /** For all work on a game with moves. Its error message could quote a state or an entry, so only the log gets it. */
  keepingSecrets<Result>(work: Promise<Result>): Promise<Result> {
    return work.catch((error: unknown) => {
      if (!(error instanceof PlayFailed)) throw error;
      this.monitor.log.error({ reason: error.message }, 'a game failed');
      throw new PlayFailed(error.message, "the game failed, and the server's log says why");
    });
  }

  /** For work that no battle should wait behind. `name` is an export of `thread.ts`, or of the module at `filename`. */
  runLong<Result extends object>(
    name: string,
    task: unknown,
    runsPlugins: boolean,
    filename?: string,
  ): Promise<Result> {
    const threads = runsPlugins ? this.withPlugins : this.builtIn;
    return threads.longTasks
      .add(() => threads.run<Result | Failure>(name, task, { filename }))
      .then(succeeded, failed);
  }

  async close(): Promise<void> {
    for (const replayer of Object.values(this.#replayers)) replayer.close();
    await Promise.all([this.builtIn.close(), this.withPlugins.close(), this.bots.close()]);
  }

  #keepingSecretsOf<Result>(game: string, work: Promise<Result>): Promise<Result> {
    return this.games.hasMoves(game) ? this.keepingSecrets(work) : work;
  }

  #runInBatch<Result extends object>(
    kind: keyof typeof TASKS,
    { game, plugins, dialect }: Rules,
    owner: unknown,
    job: object,
    runsPlugins = plugins.length > 0,
  ): Promise<Result> {
    const key = `${kind} ${runsPlugins} ${game} ${dialect?.powers}`;
    let enqueue = this.#queues.get(key);
    this.bots.traffic.count++;
    if (!enqueue) {
      const ours = runsPlugins ? this.withPlugins : this.builtIn;
      const threads = dialect ? this.#replayers[dialect.powers] : ours;
      enqueue = batched((queued: Queued[]) => runAll(threads, TASKS[kind], runsPlugins, queued), {
        kind,
        maxSize: runsPlugins ? MAX_BATCH.withPlugins : MAX_BATCH.builtIn,
        concurrency: threads.slots.concurrency,
        gather: setImmediate,
        ownerOf: (queued) => queued.owner,
        metrics: this.monitor.metrics,
      });
      this.#queues.set(key, enqueue);
    }
    return (enqueue({ owner, job }) as Promise<Result | Failure>).then(succeeded, failed);
  }

  #sum(count: (threads: Threads) => number): number {
    return count(this.builtIn) + (this.withPlugins === this.builtIn ? 0 : count(this.withPlugins));
  }
}

/** A thread stops early when it has to retire or is short of time. The rest are sent again. */
async function runAll(threads: Threads | Replayer, task: string, runsPlugins: boolean, queued: Queued[]) {
  const results: object[] = [];
  while (results.length < queued.length) {
    const jobs = queued.slice(results.length).map(({ job }) => job);
    results.push(...(await threads.run<object[]>(task, { jobs, runsPlugins })));
  }
  return results;
}
