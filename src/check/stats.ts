import type { Checklist } from './checklist.js';
import type { Asked, Heard } from './exchange.js';
import { mismatch } from './probe.js';
import { tellsOfDraw } from './shows.js';
import { Unfulfilled } from './verdicts.js';

export const COURSE_ELO = { start: 100, win: 3, loss: -5 };

/** Only Elo must be there. The counts are checked if a server shows them. */
export interface Stats {
  elo: number;
  games?: number;
  wins?: number;
  losses?: number;
  draws?: number;
}

/** How far a player's stats moved over `battles` battles, and how many of their logs tell of a draw. */
export type Change = Stats & { player: string; battles: number; loggedDraws: number };

/** Finds each number behind its label, in JSON of any depth or in plain text. */
export function statsIn(reply: Heard): Stats {
  const text = reply.body.replace(/\\[nrt]?|"/g, ' ');
  function number(label: string): number | undefined {
    const digits = new RegExp(`\\b(?:${label})\\s*[:=]\\s*(-?\\d+(?:\\.\\d+)?)`, 'i').exec(text)?.[1];
    return digits === undefined ? undefined : Number(digits);
  }
  const elo = number('(?:user_?)?elo(?:[ _-]?(?:value|score|rating|points))?') ?? number('score|rating');
  if (elo === undefined) throw mismatch('stats that show the Elo, as in "Elo": 100', reply);
  const games = number('games(?:[ _]?played)?');
  return { elo, games, wins: number('wins'), losses: number('losses'), draws: number('draws|ties') };
}

export function changeOf(player: string, logs: readonly Heard[], before: Stats, after: Stats): Change {
  const moved = (key: keyof Stats) =>
    after[key] === undefined ? undefined : after[key] - (before[key] ?? 0);
  const counts = {
    games: moved('games'),
    wins: moved('wins'),
    losses: moved('losses'),
    draws: moved('draws'),
  };
  const loggedDraws = logs.filter(tellsOfDraw).length;
  return { player, battles: logs.length, loggedDraws, elo: after.elo - before.elo, ...counts };
}

const hasResults = ({ wins, losses }: Change) => wins !== undefined && losses !== undefined;

/** Of one battle: 1 for a win, -1 for a loss and 0 for a draw. */
function resultOf(change: Change): number {
  const { elo, wins = 0, losses = 0, draws } = change;
  if (hasResults(change)) return wins - losses;
  return draws ? 0 : Math.sign(elo);
}

/** Any battle may be a draw, since a student's own feature can change how it ends. But something must show it. */
function mostDrawsOf(change: Change): number {
  const { elo, games, draws, battles, loggedDraws } = change;
  const isCountedAsGame = games !== undefined && hasResults(change) && (battles > 1 || elo === 0);
  return draws ?? (isCountedAsGame ? battles : loggedDraws);
}

/** The numbers of wins and losses that would move the Elo this far by the course's formula. */
function waysToElo({
  elo,
  battles,
  wins = battles,
  losses = battles,
}: Change): [won: number, lost: number][] {
  return Array.from({ length: wins + 1 }, (_, won): [number, number] => [
    won,
    (elo - won * COURSE_ELO.win) / COURSE_ELO.loss,
  ]).filter(([won, lost]) => Number.isInteger(lost) && lost >= 0 && lost <= losses && won + lost <= battles);
}

/** Judges the stats of players who met only each other. */
export class Totals {
  /** @param requests The report shows these, so that the student can repeat a failure. */
  constructor(
    private readonly report: Checklist,
    private readonly changes: readonly Change[],
    readonly requests: Asked[][],
  ) {}

  get battles(): number {
    return this.#sum(({ battles }) => battles) / 2;
  }

  get haveMoved(): boolean {
    return this.changes.some(
      ({ elo, games, wins, losses, draws }) => elo || games || wins || losses || draws,
    );
  }

  get haveWinner(): boolean {
    return this.changes.some((change) => resultOf(change) > 0);
  }

  /** Whether single battles moved Elo by the formula that the course suggests. The course allows others too. */
  get followCourse(): boolean {
    const { win, loss } = COURSE_ELO;
    return (
      this.haveWinner && this.changes.every((change) => change.elo === [loss, 0, win][resultOf(change) + 1])
    );
  }

  hasLost({ name }: { name: string }): boolean {
    return this.changes.some((change) => change.player === name && resultOf(change) < 0);
  }

  /** After one battle each. */
  expectOneEach(): void {
    this.#expectCounts();
    const fits = (change: Change) =>
      resultOf(change) === 0 ? mostDrawsOf(change) > 0 : Math.sign(change.elo) === resultOf(change);
    if (!this.changes.every(fits) || this.#sum(resultOf) !== 0)
      this.fail("each winner's Elo to rise, and each loser's to fall");
    if (this.haveWinner && !this.followCourse)
      this.report.note('Elo does not move by +3 and -5, so only its direction is checked.');
  }

  /** After any number of battles. */
  expectSums({ byCourse }: { byCourse: boolean }): void {
    this.#expectCounts();
    for (const change of byCourse ? this.changes : []) {
      const { battles, wins = 0, losses = 0 } = change;
      const fewestDecided = hasResults(change) ? wins + losses : battles - mostDrawsOf(change);
      const ways = waysToElo(change);
      // A lost update leaves out whole battles. Anything else, such as a bonus for a streak, is the student's own.
      if (ways.length === 0)
        this.report.note('Elo does not always move by +3 and -5, so its sum is not checked.');
      else if (ways.every(([won, lost]) => won + lost < fewestDecided))
        this.fail(`Elo +${COURSE_ELO.win} for each win, and ${COURSE_ELO.loss} for each loss`);
    }
  }

  fail(expected: string): never {
    const described = this.changes.map(({ player, battles: _, loggedDraws: __, ...moved }) => {
      const shown = Object.entries(moved).filter(([, by]) => by !== undefined);
      return `${player}: ${shown.map(([key, by = 0]) => `${key} ${by < 0 ? by : `+${by}`}`).join(', ')}`;
    });
    throw new Unfulfilled(expected, described.join('; '), this.requests);
  }

  #expectCounts(): void {
    for (const change of this.changes) {
      const { player, battles, games = battles, wins = 0, losses = 0, draws = 0 } = change;
      const drawn = battles - wins - losses;
      if (games === battles && (!hasResults(change) || (drawn >= draws && drawn <= mostDrawsOf(change))))
        continue;
      const fought = battles === 1 ? 'one battle' : `${battles} battles`;
      this.fail(`the stats of ${player} to count ${fought} against another player`);
    }
    if (this.changes.every(hasResults) && this.#sum(resultOf) !== 0) this.fail('as many wins as losses');
  }

  #sum(of: (change: Change) => number): number {
    return this.changes.reduce((sum, change) => sum + of(change), 0);
  }
}
