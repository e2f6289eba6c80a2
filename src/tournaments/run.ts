import type { DueRow } from '../db/due-loop.js';
import { readDepartures } from '../db/queries/tournament-entries.js';
import { readMatchesUnderWay } from '../db/queries/tournament-matches.js';
import { readMatches } from '../db/queries/tournament-rounds.js';
import { noteSuspect, type Tournament } from '../db/queries/tournaments.js';
import { addRound, type Crosstable, emptyCrosstable, markDepartures } from './formats/crosstable.js';
import { formatOf, matchRulesOf } from './formats/index.js';
import type { Line } from './formats/lines.js';
import { isOver, type Match } from './formats/match.js';
import { type Entrant, entrantsInSlices, type Host, rulesOf, TASKS } from './host.js';
import type { Progress } from './lifecycle.js';
import { emptyHarvest, type Harvest } from './moves/bout.js';
import { playRound } from './moves/round.js';
import { type Pace, playMatches } from './play-matches.js';

/** Without a pause, a step takes up another round until it has taken this long or has this many matches. */
const STEP_MS = 250;
const STEP_MATCHES = 8_000;
/** It stops even within a round then, so that other tournaments get their turn. */
export const LONGEST_STEP_MS = 2 * STEP_MS;

/** A started tournament's entries and crosstable, in memory. It can always be read again from the store. */
export class Run {
  readonly table: Crosstable;
  /** As JSON text, by seed. */
  readonly #entries: string[] = [];
  /** Only in a game with moves. */
  readonly #entrants: Entrant[] = [];

  constructor(
    private readonly host: Host,
    players: number,
  ) {
    this.table = emptyCrosstable(players);
  }

  get bytes(): number {
    return this.#entries.reduce((sum, { length }) => sum + length, this.table.results.length);
  }

  /** Plays for a short while: a part of a round, or several that are quick and have no pause between them. */
  async step(tournament: Tournament, row: DueRow): Promise<Progress> {
    await this.#catchUp(tournament, row);
    const { table } = this;
    const [startedMs, lastMatch] = [performance.now(), table.matches + STEP_MATCHES];
    const matchRules = matchRulesOf(tournament);
    const harvest = emptyHarvest();
    const progress: Progress = { rounds: [], harvest };
    let stored = await readMatchesUnderWay(this.host.db, tournament.rowId);
    const pace = this.#paceOf(tournament, row, startedMs);
    do {
      const matches =
        stored.length > 0 ? structuredClone(stored) : await this.#inThread<Match[]>('pair', tournament);
      progress.isFinished = matches.length === 0;
      if (progress.isFinished) break;
      Object.assign(progress, await this.#play(tournament, matches, pace, harvest));
      if (!matches.every((match) => isOver(match, matchRules))) {
        progress.underWay = matches.filter(
          (match, index) => JSON.stringify(match) !== JSON.stringify(stored[index]),
        );
        break;
      }
      addRound(table, matches, matchRules.allowsDraws);
      progress.isWaiting = false;
      progress.rounds.push(matches);
      progress.isFinished = table.rounds === tournament.rounds;
      stored = [];
    } while (
      !progress.isFinished &&
      tournament.roundSeconds === 0 &&
      performance.now() < startedMs + STEP_MS &&
      table.matches < lastMatch
    );
    if (progress.rounds.length > 0) progress.lines = await this.#inThread<Line[]>('rank', tournament);
    return progress;
  }

  async #play(tournament: Tournament, matches: Match[], pace: Pace, harvest: Harvest) {
    const { host } = this;
    const entrantOf = (seed: number) => this.#entrants[seed] as Entrant;
    if (tournament.clock)
      return playRound({ host, tournament, entrantOf, harvest }, matches, this.table, pace);
    const rules = rulesOf(tournament);
    const task = {
      rules,
      matchRules: matchRulesOf(tournament),
      matches,
      runsPlugins: rules.plugins.length > 0,
    };
    return { failure: await playMatches(host.pool, task, (seed) => this.#entries[seed] as string, pace) };
  }

  /** Reads what other steps have stored, on any server. */
  async #catchUp(tournament: Tournament, { goOn }: DueRow): Promise<void> {
    const { table, host } = this;
    const { rowId, players } = tournament;
    if (this.#entries.length === 0) {
      for await (const slice of entrantsInSlices(host, tournament)) {
        this.#entries.push(...slice.map(({ entry }) => JSON.stringify(entry)));
        if (tournament.clock) this.#entrants.push(...slice);
      }
    }
    while (table.rounds < tournament.round) {
      goOn();
      addRound(
        table,
        await readMatches(host.db, rowId, 0, players, { round: table.rounds + 1 }),
        formatOf(tournament).allowsDraws,
      );
    }
    markDepartures(table, await readDepartures(host.db, rowId));
  }

  /** After a step that never ended, a plugin's matches that it could have reached are noted one by one, to find a culprit. */
  #paceOf(tournament: Tournament, { tries, goOn }: DueRow, startedMs: number): Pace {
    const mayHaveCrashed = tries > 1 && rulesOf(tournament).plugins.length > 0;
    const carefulUntil = mayHaveCrashed
      ? this.table.matches + STEP_MATCHES + tournament.players
      : tournament.carefulUntil;
    return {
      isTimeUp: () => performance.now() > startedMs + LONGEST_STEP_MS,
      before: async ({ number, first, second }) => {
        goOn();
        if (number > carefulUntil) return false;
        await noteSuspect(this.host.db, {
          ...tournament,
          failedMatch: number,
          failedSeeds: [first, second],
          carefulUntil,
        });
        return true;
      },
    };
  }

  #inThread<Result extends object>(name: 'pair' | 'rank', rules: Tournament): Promise<Result> {
    return this.host.pool.runLong(name, { rules, table: this.table }, false, TASKS);
  }
}
