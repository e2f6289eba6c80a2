import { readMatches } from '../db/queries/tournament-rounds.js';
import type { Tournament } from '../db/queries/tournaments.js';
import type { Rules } from '../games/game-list.js';
import { PlayFailed } from '../lib/errors.js';
import { packageFile } from '../lib/package-file.js';
import type { BattlePool } from '../workers/pool.js';
import type { Line } from './formats/crosstable.js';
import { addRound, type Crosstable, emptyCrosstable } from './formats/crosstable.js';
import { FORMATS } from './formats/index.js';
import type { Match } from './formats/match.js';
import { BYE, isOver, type MatchRules } from './formats/match.js';
import { entrantsInSlices, type Host } from './host.js';
import type { Progress } from './lifecycle.js';
import type { Played, PlayTask, TableTask } from './tasks.js';

const TASKS = packageFile('dist/tournaments/tasks.js');
const MOST_MATCHES_A_TASK = 1_024;
/** Without a pause, rounds are stored together until they have taken this long or have this many matches. */
const STEP_MS = 250;
const STEP_MATCHES = 8_000;
/** A frozen process or a lost thread fails a sound match once. */
const TRIES = 3;

export function rulesOf({ game, rulesVersion, plugins }: Tournament): Rules {
  return { game, rulesVersion: rulesVersion ?? 0, plugins: plugins ?? [] };
}

export function matchRulesOf({ seed, battles, format }: Tournament): MatchRules {
  return { seed, battles, allowsDraws: FORMATS[format].allowsDraws };
}

/** A started tournament's entries and crosstable, in memory. It can always be read again from the store. */
export class Run {
  private constructor(
    private readonly pool: BattlePool,
    readonly table: Crosstable,
    /** As JSON text, by seed. */
    private readonly entries: readonly string[],
  ) {}

  /** `keepAlive` is called between any two pieces of work, and throws to end it. */
  static async read(host: Host, tournament: Tournament, keepAlive: () => Promise<void>): Promise<Run> {
    const { rowId, players, format } = tournament;
    const entries: string[] = [];
    for await (const slice of entrantsInSlices(host, tournament))
      entries.push(...slice.map(({ entry }) => JSON.stringify(entry)));
    const table = emptyCrosstable(players);
    while (table.rounds < tournament.round) {
      await keepAlive();
      addRound(
        table,
        await readMatches(host.db, rowId, 0, players, { round: table.rounds + 1 }),
        FORMATS[format].allowsDraws,
      );
    }
    return new Run(host.pool, table, entries);
  }

  get bytes(): number {
    return this.entries.reduce((sum, { length }) => sum + length, this.table.results.length);
  }

  /** Plays the next round, and more if they are quick and have no pause between them. */
  async step(tournament: Tournament, keepAlive: () => Promise<void>): Promise<Progress> {
    const { table } = this;
    const { format, roundSeconds } = tournament;
    const [endMs, lastMatch] = [performance.now() + STEP_MS, table.matches + STEP_MATCHES];
    const rounds: Match[][] = [];
    let failure: Progress['failure'];
    do {
      const matches = await this.#inThread<Match[]>('pair', { format, table });
      failure = await this.#playAll(tournament, matches, keepAlive);
      if (failure) break;
      addRound(table, matches, FORMATS[format].allowsDraws);
      rounds.push(matches);
    } while (
      table.rounds !== tournament.rounds &&
      roundSeconds === 0 &&
      performance.now() < endMs &&
      table.matches < lastMatch
    );
    const lines = rounds.length > 0 ? await this.#inThread<Line[]>('rank', { format, table }) : undefined;
    return { rounds, lines, failure };
  }

  /** Fills in the scores. After a failure it goes on with one match at a time, which finds the one at fault. */
  async #playAll(
    tournament: Tournament,
    matches: Match[],
    keepAlive: () => Promise<void>,
  ): Promise<Progress['failure']> {
    const [rules, matchRules] = [rulesOf(tournament), matchRulesOf(tournament)];
    let [next, size, failures] = [0, MOST_MATCHES_A_TASK, 0];
    for (;;) {
      while (next < matches.length && isOver(matches[next] as Match, matchRules)) next++;
      if (next === matches.length) return undefined;
      await keepAlive();
      const sent = matches.slice(next, next + size);
      const played = await this.#play({ rules, matchRules, matches: sent, entries: this.#entriesOf(sent) });
      matches.splice(next, played.matches.length, ...played.matches);
      failures = played.failure === undefined ? 0 : failures + 1;
      if (played.failure !== undefined && failures === TRIES)
        return { reason: played.failure, match: (played.matches.at(-1) ?? (sent[0] as Match)).number };
      size = failures > 0 ? 1 : Math.min(2 * played.matches.length, MOST_MATCHES_A_TASK);
    }
  }

  #play(task: PlayTask): Promise<Played> {
    return this.pool
      .runLong<Played>('play', task, task.rules.plugins.length > 0, TASKS)
      .catch((error: unknown) => {
        if (error instanceof PlayFailed) return { matches: [], failure: error.message };
        throw error;
      });
  }

  #entriesOf(matches: readonly Match[]): Map<number, string> {
    const entries = new Map<number, string>();
    for (const { first, second } of matches) {
      if (second !== BYE)
        entries.set(first, this.entries[first] as string).set(second, this.entries[second] as string);
    }
    return entries;
  }

  #inThread<Result extends object>(name: 'pair' | 'rank', task: TableTask): Promise<Result> {
    return this.pool.runLong(name, task, false, TASKS);
  }
}
