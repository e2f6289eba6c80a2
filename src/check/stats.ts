import type { Asked } from './exchange.js';
import { type Heard, mismatch, type Probe } from './probe.js';
import { Unfulfilled } from './report.js';

export const COURSE_ELO = { start: 100, win: 3, loss: -5 };

/** Only Elo must be there. The counts are checked if a server shows them. */
export interface Stats {
  elo: number;
  games?: number;
  wins?: number;
  losses?: number;
  draws?: number;
}

/** How far a player's stats moved over `battles` battles. */
export type Change = Stats & { player: string; battles: number };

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

export function changeOf(player: string, battles: number, before: Stats, after: Stats): Change {
  const moved = (key: keyof Stats) =>
    after[key] === undefined ? undefined : after[key] - (before[key] ?? 0);
  const counts = {
    games: moved('games'),
    wins: moved('wins'),
    losses: moved('losses'),
    draws: moved('draws'),
  };
  return { player, battles, elo: after.elo - before.elo, ...counts };
}

/** Judges the stats of players who met only each other. `requests` are those that repeat it. */
export class Totals {
  constructor(
    private readonly changes: readonly Change[],
    private readonly requests: Asked[][],
  ) {}

  /** Whether single battles moved Elo as the course suggests. It also welcomes other formulas. */
  get followCourse(): boolean {
    return this.changes.every(({ elo }) => [COURSE_ELO.win, COURSE_ELO.loss, 0].includes(elo));
  }

  /** After one battle each. Only a `mayDraw` battle can leave no trace in wins, losses and Elo. */
  expectOneEach(probe: Probe, { mayDraw }: { mayDraw: boolean }): void {
    const isDraw = mayDraw && this.changes.every(({ elo, wins, losses }) => !elo && !wins && !losses);
    this.#expectCounts(isDraw);
    if (isDraw) return;
    const rose = this.changes.filter(({ elo, losses }) => elo > 0 && !losses).length;
    const fell = this.changes.filter(({ elo, wins }) => elo < 0 && !wins).length;
    const isCountedDraw = mayDraw && this.changes.every(({ draws }) => draws === 1);
    if (!isCountedDraw && (rose !== fell || rose + fell !== this.changes.length))
      this.#fail("each winner's Elo to rise, and each loser's to fall");
    if (!this.followCourse)
      probe.report.note('Elo does not move by +3 and -5, so only its direction is checked.');
  }

  /** After any number of battles between decks that cannot draw. */
  expectSums({ byCourse }: { byCourse: boolean }): void {
    this.#expectCounts(false);
    if (!byCourse) return;
    const { win, loss } = COURSE_ELO;
    const isRight = this.#hasResults
      ? this.changes.every(({ elo, wins = 0, losses = 0 }) => elo === win * wins + loss * losses)
      : this.#sum('elo') === ((win + loss) * (this.#sum('battles') - this.#sum('draws'))) / 2;
    if (!isRight) this.#fail(`Elo +${win} for each win, and ${loss} for each loss`);
  }

  get #hasResults(): boolean {
    return this.changes.every(({ wins, losses }) => wins !== undefined && losses !== undefined);
  }

  #expectCounts(isDraw: boolean): void {
    for (const { player, battles, games, wins = 0, losses = 0, draws = Number(isDraw) } of this.changes) {
      const counted = games ?? (this.#hasResults ? wins + losses + draws : battles);
      const fought = battles === 1 ? 'one battle' : `${battles} battles`;
      if (counted !== battles) this.#fail(`the stats of ${player} to count ${fought} against another player`);
    }
    if (this.#hasResults && this.#sum('wins') !== this.#sum('losses')) this.#fail('as many wins as losses');
  }

  #sum(key: keyof Stats | 'battles'): number {
    return this.changes.reduce((sum, change) => sum + (change[key] ?? 0), 0);
  }

  #fail(expected: string): never {
    const described = this.changes.map(({ player, battles: _, ...moved }) => {
      const shown = Object.entries(moved).filter(([, by]) => by !== undefined);
      return `${player}: ${shown.map(([key, by = 0]) => `${key} ${by < 0 ? by : `+${by}`}`).join(', ')}`;
    });
    throw new Unfulfilled(expected, described.join('; '), this.requests);
  }
}
