import type { Sql } from '../../db/backends/backend.js';
import type { DueRow } from '../../db/due-loop.js';
import { addFaults, type PlayersFault } from '../../db/queries/faults.js';
import { type BattleToStore, insertBattles } from '../../db/queries/results.js';
import { type Entrant, gameRulesOf, type Host } from '../host.js';
import { dropBotBattles, fileCounted, type QueuedBattle, queueBattles } from '../queries/bot-battles.js';
import { noteSuspect } from '../queries/stepping.js';
import type { Tournament } from '../queries/tournaments.js';
import type { Match, MatchRules } from '../rules/match.js';
import type { CountedRow } from '../rules/queued.js';

/** A step stops even within a round then, so that other tournaments get theirs. */
export const LONGEST_STEP_MS = 500;
const BATTLES_A_STATEMENT = 1_024;

/** With the entry as its game plays it, but as JSON text, which takes far less memory. */
export type Contestant = Omit<Entrant, 'entry'> & { text: string };

export const contestantOf = ({ entry, ...entrant }: Entrant): Contestant => ({
  ...entrant,
  text: JSON.stringify(entry),
});

/** Who meets in the matches of a round, or of a ladder's placement, and by which rules. */
export interface Field {
  rules: MatchRules;
  contestantOf(contender: number): Contestant;
  isOut(contender: number): boolean;
}

/** A game's own words could quote a secret, since its battle will be played again. */
export const GAME_FAILED = "The game failed, and the server's log says why.";

/** Why a match, or a whole tournament, cannot go on. */
export interface TournamentFailure {
  reason: string;
  match?: Match | undefined;
  /** Only the log gets this. */
  cause?: string;
}

/** One short piece of work on a tournament. It changes nothing in the store until its transaction calls `store`. */
export class Step {
  /** Battles with a live player that begin, or that are forfeited before they can. */
  readonly begun: BattleToStore[] = [];
  readonly queued: QueuedBattle[] = [];
  readonly counted: CountedRow[] = [];
  /** The ids of rows in the queue that will never be counted. */
  readonly needless: number[] = [];
  readonly faults: PlayersFault[] = [];
  readonly startedMs = performance.now();
  #carefulUntil: number;

  constructor(
    readonly host: Host,
    readonly tournament: Tournament,
    readonly row: DueRow,
  ) {
    this.#carefulUntil = tournament.carefulUntil;
  }

  get isTimeUp(): boolean {
    return performance.now() > this.startedMs + LONGEST_STEP_MS;
  }

  get hasWrites(): boolean {
    return [this.begun, this.queued, this.counted, this.needless, this.faults].some(
      ({ length }) => length > 0,
    );
  }

  /** If the last step never ended, a plugin may have ended its server, in a match up to this number. */
  suspectUpTo(number: number): void {
    if (this.row.tries > 1 && gameRulesOf(this.tournament).plugins.length > 0) this.#carefulUntil = number;
  }

  /** Await it before playing a match. A suspect is noted in the store, and must be played alone, so that a culprit is found. */
  async isSuspect({ number, first, second }: Match): Promise<boolean> {
    this.row.goOn();
    if (number > this.#carefulUntil) return false;
    const suspect = {
      failedMatch: number,
      failedContenders: [first, second],
      carefulUntil: this.#carefulUntil,
    };
    await noteSuspect(this.host.db, { ...this.tournament, ...suspect });
    return true;
  }

  /** Call it with the tournament locked. */
  async store(sql: Sql): Promise<void> {
    const { begun, tournament } = this;
    for (let first = 0; first < begun.length; first += BATTLES_A_STATEMENT)
      await insertBattles(sql, begun.slice(first, first + BATTLES_A_STATEMENT));
    await fileCounted(sql, tournament.rowId, this.counted);
    if (this.needless.length > 0) await dropBotBattles(sql, tournament.rowId, { ids: this.needless });
    await addFaults(sql, tournament.rowId, this.faults);
    await queueBattles(sql, this.queued);
  }
}
