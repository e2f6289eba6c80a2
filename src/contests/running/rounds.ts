import { entrantsInSlices, TASKS } from '../host.js';
import { readDepartures } from '../queries/entries.js';
import { readMatchesUnderWay } from '../queries/matches.js';
import { readMatches } from '../queries/rounds.js';
import type { Tournament } from '../queries/tournaments.js';
import { addRound, type Crosstable, markDepartures } from '../rules/crosstable.js';
import { firstCrosstable, matchRulesOf } from '../rules/index.js';
import type { Line } from '../rules/lines.js';
import { battlesOf, isOver, type Match } from '../rules/match.js';
import { botQueueOf } from './bot-matches.js';
import { advanceMatches } from './matches.js';
import { type Contestant, contestantOf, LONGEST_STEP_MS, type Step, type TournamentFailure } from './step.js';

/** Without a pause, a step takes up another round until it has taken this long or has this many matches. */
const STEP_MS = LONGEST_STEP_MS / 2;
const STEP_MATCHES = 8_000;

/** What one step has made of a tournament's rounds. */
export interface RoundsPlayed {
  /** The rounds that the step has completed, and the table after them. */
  rounds: Match[][];
  lines?: Line[] | undefined;
  /** The matches of the next round that are new or have changed. */
  underWay: Match[];
  /** How many battles it has added to all these matches. */
  battles: number;
  /** Nothing is left to do until a battle ends. */
  isWaiting?: boolean;
  isFinished?: boolean;
  failure?: TournamentFailure | undefined;
}

/** A started tournament's entries and crosstable, in memory. They can always be read again from the store. */
export class Rounds {
  readonly table: Crosstable;
  readonly #contestants: Contestant[] = [];

  constructor(tournament: Tournament) {
    this.table = firstCrosstable(tournament, tournament.players, tournament.hasMoves);
  }

  get bytes(): number {
    return this.#contestants.reduce((sum, { text }) => sum + 2 * text.length, this.table.results.length);
  }

  /** Plays for a short while: a part of a round, or several that are quick and have no pause between them. */
  async play(step: Step): Promise<RoundsPlayed> {
    await this.#catchUp(step);
    const { table } = this;
    const { host, tournament } = step;
    const lastMatch = table.matches + STEP_MATCHES;
    step.suspectUpTo(lastMatch + tournament.players);
    const field = {
      rules: matchRulesOf(tournament),
      contestantOf: (contender: number) => this.#contestants[contender] as Contestant,
      isOut: (contender: number) => Boolean(table.out[contender]),
    };
    const inThread = <Result extends object>(name: 'pair' | 'rank') =>
      host.pool.runLong<Result>(name, { rules: tournament, table }, false, TASKS);
    const queue = await botQueueOf(step);
    let stored = await readMatchesUnderWay(host.db, tournament.rowId);
    const played: RoundsPlayed = { rounds: [], underWay: [], battles: -battlesOf(stored) };
    do {
      const matches = stored.length > 0 ? structuredClone(stored) : await inThread<Match[]>('pair');
      played.isFinished = matches.length === 0;
      if (played.isFinished) break;
      played.failure = await advanceMatches(step, field, matches, queue);
      played.battles += battlesOf(matches);
      if (!matches.every((match) => isOver(match, field.rules))) {
        played.underWay = matches.filter(
          (match, index) => JSON.stringify(match) !== JSON.stringify(stored[index]),
        );
        played.isWaiting = queue !== undefined && !step.isTimeUp;
        break;
      }
      addRound(table, matches, field.rules);
      played.rounds.push(matches);
      played.isFinished = table.rounds === tournament.rounds;
      stored = [];
    } while (
      !played.isFinished &&
      tournament.roundSeconds === 0 &&
      performance.now() < step.startedMs + STEP_MS &&
      table.matches < lastMatch
    );
    if (played.rounds.length > 0) played.lines = await inThread<Line[]>('rank');
    return played;
  }

  /** Reads what other steps have stored, on any server. */
  async #catchUp({ host, tournament, row }: Step): Promise<void> {
    const { table } = this;
    const { rowId, players } = tournament;
    if (this.#contestants.length === 0)
      for await (const slice of entrantsInSlices(host, tournament))
        this.#contestants.push(...slice.map(contestantOf));
    while (table.rounds < tournament.round) {
      row.goOn();
      const matches = await readMatches(host.db, rowId, 0, players, { round: table.rounds + 1 });
      addRound(table, matches, matchRulesOf(tournament));
    }
    markDepartures(table, await readDepartures(host.db, rowId));
  }
}
