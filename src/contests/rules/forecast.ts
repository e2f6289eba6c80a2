// Predicts the battles that a ladder has not played yet. Its players are numbered from 0.
import { type Forecast, samplesIn, Z } from './estimates.js';
import { battlesIn, type Match, SCORE_UNITS } from './match.js';

/** Before any battle, strengths are taken to spread this far: about 430 Elo. That keeps finite a bot which wins everything. */
const PRIOR_VARIANCE = 2.5 ** 2;
/** For scores, the same belief is worth this many samples. */
const PRIOR_SAMPLES = 0.5;
const MOST_SWEEPS = 200;
const PRECISION = 1e-3;
/** Scores do not quite add up as the model says. Its error is taken to be this share of how far the players differ. */
const SCORE_MISFIT = 0.35;

/** What one player has had against one rival. Repeats are left out of `weight`. */
interface Meeting {
  rival: number;
  weight: number;
  share: number;
  /** The mean scores of the two, if the game gives any. */
  scores: [own: number, rivals: number] | undefined;
}

function meetingsOf(players: number, matches: readonly Match[]): Meeting[][] {
  const meetings = Array.from({ length: players }, (): Meeting[] => []);
  for (const match of matches) {
    const { first, second, scored } = match;
    const battles = battlesIn(match);
    if (battles === 0) continue;
    const weight = Math.min(battles, 2 * samplesIn(match));
    const share = (match.firstWins + match.draws / 2) / battles;
    const [one, other] = [match.firstScore / SCORE_UNITS / scored, match.secondScore / SCORE_UNITS / scored];
    meetings[first]?.push({ rival: second, weight, share, scores: scored ? [one, other] : undefined });
    meetings[second]?.push({
      rival: first,
      weight,
      share: 1 - share,
      scores: scored ? [other, one] : undefined,
    });
  }
  return meetings;
}

/** Calls `improve` for each player in turn, until it changes next to nothing. It returns by how much it has. */
function settle(players: number, improve: (player: number) => number, afterSweep = () => {}): void {
  for (let sweep = 0, largest = 1; sweep < MOST_SWEEPS && largest > PRECISION; sweep++) {
    largest = 0;
    for (let player = 0; player < players; player++) largest = Math.max(largest, Math.abs(improve(player)));
    afterSweep();
  }
}

/** So many battles are missing against each rival. */
export type Missing = [rival: number, battles: number][];

/** The Bradley-Terry model: each player has a power, and wins with its share of the two powers. */
export class Strengths {
  readonly #powers: Float64Array;
  /** How sure the logarithm of each power is: one over its variance. */
  readonly #information: Float64Array;

  constructor(players: number, matches: readonly Match[]) {
    const meetings = meetingsOf(players, matches);
    const powers = new Float64Array(players).fill(1);
    this.#powers = powers;
    this.#information = new Float64Array(players);
    const newtonStep = (player: number) => {
      let [slope, information] = [-Math.log(powers[player] as number) / PRIOR_VARIANCE, 1 / PRIOR_VARIANCE];
      for (const { rival, weight, share } of meetings[player] as Meeting[]) {
        const chance = this.chance(player, rival);
        slope += weight * (share - chance);
        information += weight * chance * (1 - chance);
      }
      const step = Math.min(Math.max(slope / information, -1), 1);
      (powers[player] as number) *= Math.exp(step);
      this.#information[player] = information;
      return step;
    };
    // The best fit has a mean of 0, which single steps would approach only slowly.
    function centre(): void {
      const mean = Math.exp(powers.reduce((sum, power) => sum + Math.log(power), 0) / players);
      for (let player = 0; player < players; player++) (powers[player] as number) /= mean;
    }
    settle(players, newtonStep, centre);
  }

  /** The share that `player` is expected to win, if its power were so many times what it seems. */
  chance(player: number, rival: number, times = 1): number {
    const power = times * (this.#powers[player] as number);
    return power / (power + (this.#powers[rival] as number));
  }

  forecast(player: number, missing: Missing): Forecast {
    const times = Math.exp(Z / Math.sqrt(this.#information[player] as number));
    const toCome = { battles: 0, sum: 0, low: 0, high: 0 };
    for (const [rival, battles] of missing) {
      toCome.battles += battles;
      toCome.sum += battles * this.chance(player, rival);
      toCome.low += battles * this.chance(player, rival, 1 / times);
      toCome.high += battles * this.chance(player, rival, times);
    }
    return toCome;
  }
}

/**
 * Least squares for scores: a player gets the field's mean, plus what it takes, plus what its rival gives. Returns nothing
 * while no battle has given a score.
 */
export function scoreForecaster(players: number, matches: readonly Match[]) {
  const meetings = meetingsOf(
    players,
    matches.filter(({ scored }) => scored > 0),
  );
  const sumOver = (list: readonly Meeting[], value: (meeting: Meeting) => number) =>
    list.reduce((sum, meeting) => sum + meeting.weight * value(meeting), 0);
  const overAll = (value: (meeting: Meeting, player: number) => number) =>
    meetings.reduce((sum, list, player) => sum + sumOver(list, (meeting) => value(meeting, player)), 0);
  const scoreIn = ({ scores }: Meeting, side: 0 | 1 = 0) => scores?.[side] as number;
  const allWeight = overAll(() => 1);
  if (allWeight === 0) return undefined;
  const mean = overAll((meeting) => scoreIn(meeting)) / allWeight;
  const spread = Math.sqrt(overAll((meeting) => (scoreIn(meeting) - mean) ** 2) / allWeight);

  const [takes, gives] = [new Float64Array(players), new Float64Array(players)];
  const expected = (player: number, rival: number) =>
    mean + (takes[player] as number) + (gives[rival] as number);
  const weights = meetings.map((list) => sumOver(list, () => 1) + 2 * PRIOR_SAMPLES);
  settle(players, (player) => {
    const [list, weight, before] = [
      meetings[player] as Meeting[],
      weights[player] as number,
      takes[player] as number,
    ];
    takes[player] =
      sumOver(list, (meeting) => scoreIn(meeting) - mean - (gives[meeting.rival] as number)) / weight;
    gives[player] =
      sumOver(list, (meeting) => scoreIn(meeting, 1) - mean - (takes[meeting.rival] as number)) / weight;
    return ((takes[player] as number) - before) / (spread || 1);
  });

  // The fit has used up two of the results for each player. The whole spread counts as one more result.
  const freedom = Math.max(
    0,
    meetings.reduce((sum, { length }) => sum + length, -2 * players),
  );
  const misfit = overAll((meeting, player) => (scoreIn(meeting) - expected(player, meeting.rival)) ** 2);
  const variance = (misfit + 2 * spread ** 2) / (freedom + 1);
  const modelVariance = (SCORE_MISFIT ** 2 * takes.reduce((sum, take) => sum + take ** 2, 0)) / players;
  return (player: number, missing: Missing): Forecast => {
    const battles = missing.reduce((all, [, count]) => all + count, 0);
    const sum = missing.reduce((all, [rival, count]) => all + count * expected(player, rival), 0);
    const margin = battles * Z * Math.sqrt(variance / (weights[player] as number) + modelVariance);
    return { battles, sum, low: sum - margin, high: sum + margin };
  };
}
