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

/** How much a match that has had battles tells. That is their number, without the repeats. */
export const weightOf = (match: Match) => Math.min(battlesIn(match), 2 * samplesIn(match));

/** Calls `improve` for each player from `first` on in turn, until it changes next to nothing. It returns by how much it has. */
function settle(
  first: number,
  players: number,
  improve: (player: number) => number,
  afterSweep = () => {},
): void {
  for (let sweep = 0, largest = 1; sweep < MOST_SWEEPS && largest > PRECISION; sweep++) {
    largest = 0;
    for (let player = first; player < players; player++)
      largest = Math.max(largest, Math.abs(improve(player)));
    afterSweep();
  }
}

/** By rival, how many battles are missing. */
export type Missing = Uint8Array;

/** One player's battles. They are plain lists of numbers, as a fit goes through them many times. */
interface Results {
  rivals: number[];
  weights: number[];
  won: number;
}

/** The Bradley-Terry model: each player has a power, and wins with its share of the two powers. */
export class Strengths {
  readonly #powers: Float64Array;
  /** How sure the logarithm of each power is: one over its variance. */
  readonly #information: Float64Array;

  /** @param known The strengths of the first players, which then stay as they are. */
  constructor(players: number, matches: readonly Match[], known?: Strengths) {
    const results = Array.from({ length: players }, (): Results => ({ rivals: [], weights: [], won: 0 }));
    function add(own: Results, rival: number, weight: number, share: number): void {
      own.rivals.push(rival);
      own.weights.push(weight);
      own.won += weight * share;
    }
    for (const match of matches) {
      if (battlesIn(match) === 0) continue;
      const { first, second } = match;
      const share = (match.firstWins + match.draws / 2) / battlesIn(match);
      add(results[first] as Results, second, weightOf(match), share);
      add(results[second] as Results, first, weightOf(match), 1 - share);
    }

    const powers = new Float64Array(players).fill(1);
    this.#powers = powers;
    this.#information = new Float64Array(players);
    const newtonStep = (player: number) => {
      const { rivals, weights, won } = results[player] as Results;
      let slope = won - Math.log(powers[player] as number) / PRIOR_VARIANCE;
      let information = 1 / PRIOR_VARIANCE;
      for (let index = 0; index < rivals.length; index++) {
        const chance = this.chance(player, rivals[index] as number);
        const expected = (weights[index] as number) * chance;
        slope -= expected;
        information += expected * (1 - chance);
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
    if (known) {
      powers.set(known.#powers);
      settle(known.#powers.length, players, newtonStep);
    } else settle(0, players, newtonStep, centre);
  }

  /** The share that `player` is expected to win, if its power were so many times what it seems. */
  chance(player: number, rival: number, times = 1): number {
    const power = times * (this.#powers[player] as number);
    return power / (power + (this.#powers[rival] as number));
  }

  forecast(player: number, missing: Missing): Forecast {
    const times = Math.exp(Z / Math.sqrt(this.#information[player] as number));
    const toCome = { battles: 0, sum: 0, low: 0, high: 0 };
    for (let rival = 0; rival < missing.length; rival++) {
      const battles = missing[rival] as number;
      toCome.battles += battles;
      toCome.sum += battles * this.chance(player, rival);
      toCome.low += battles * this.chance(player, rival, 1 / times);
      toCome.high += battles * this.chance(player, rival, times);
    }
    return toCome;
  }
}

/** The mean scores that one player and a rival have had in their match. */
interface Meeting {
  rival: number;
  weight: number;
  own: number;
  rivals: number;
}

function meetingsOf(players: number, matches: readonly Match[]): Meeting[][] {
  const meetings = Array.from({ length: players }, (): Meeting[] => []);
  for (const match of matches) {
    const { first, second, scored } = match;
    if (scored === 0) continue;
    const weight = weightOf(match);
    const [one, other] = [match.firstScore / SCORE_UNITS / scored, match.secondScore / SCORE_UNITS / scored];
    meetings[first]?.push({ rival: second, weight, own: one, rivals: other });
    meetings[second]?.push({ rival: first, weight, own: other, rivals: one });
  }
  return meetings;
}

/**
 * Least squares for scores: a player gets the field's mean, plus what it takes, plus what its rival gives. Returns nothing
 * while no battle has given a score.
 */
export function scoreForecaster(players: number, matches: readonly Match[]) {
  const meetings = meetingsOf(players, matches);
  const sumOver = (list: readonly Meeting[], value: (meeting: Meeting) => number) =>
    list.reduce((sum, meeting) => sum + meeting.weight * value(meeting), 0);
  const overAll = (value: (meeting: Meeting, player: number) => number) =>
    meetings.reduce((sum, list, player) => sum + sumOver(list, (meeting) => value(meeting, player)), 0);
  const allWeight = overAll(() => 1);
  if (allWeight === 0) return undefined;
  const mean = overAll(({ own }) => own) / allWeight;
  const spread = Math.sqrt(overAll(({ own }) => (own - mean) ** 2) / allWeight);

  const [takes, gives] = [new Float64Array(players), new Float64Array(players)];
  const expected = (player: number, rival: number) =>
    mean + (takes[player] as number) + (gives[rival] as number);
  const weights = meetings.map((list) => sumOver(list, () => 1) + 2 * PRIOR_SAMPLES);
  settle(0, players, (player) => {
    const [list, weight, before] = [
      meetings[player] as Meeting[],
      weights[player] as number,
      takes[player] as number,
    ];
    takes[player] = sumOver(list, ({ own, rival }) => own - mean - (gives[rival] as number)) / weight;
    gives[player] = sumOver(list, ({ rivals, rival }) => rivals - mean - (takes[rival] as number)) / weight;
    return ((takes[player] as number) - before) / (spread || 1);
  });

  // The fit has used up two of the results for each player. The whole spread counts as one more result.
  const freedom = Math.max(
    0,
    meetings.reduce((sum, { length }) => sum + length, -2 * players),
  );
  const misfit = overAll(({ own, rival }, player) => (own - expected(player, rival)) ** 2);
  const variance = (misfit + 2 * spread ** 2) / (freedom + 1);
  const modelVariance = (SCORE_MISFIT ** 2 * takes.reduce((sum, take) => sum + take ** 2, 0)) / players;
  return (player: number, missing: Missing): Forecast => {
    const battles = missing.reduce((all, count) => all + count, 0);
    const sum = missing.reduce((all, count, rival) => all + count * expected(player, rival), 0);
    const margin = battles * Z * Math.sqrt(variance / (weights[player] as number) + modelVariance);
    return { battles, sum, low: sum - margin, high: sum + margin };
  };
}
