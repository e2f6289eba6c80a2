// Win rates and mean scores with their 95% intervals. Records hold them, so a change here takes a new version of the formats.
import { battlesIn, FORFEIT, type Match, SCORE_UNITS } from './match.js';

/** 95% of a normal distribution lies within this many deviations. */
export const Z = 1.96;

/** Sums over one player's matches. A variance is that of a sum, and `unsure` squares the weights of matches that tell none. */
export type Tally = Record<
  | 'battles'
  | 'samples'
  /** With the battles of forfeited matches, which were never played. */
  | 'counted'
  | 'won'
  | 'variance'
  | 'unsure'
  | 'scored'
  | 'score'
  | 'scoreVariance'
  | 'scoreUnsure'
  /** Of its matches' mean scores, each as often as it has battles. */
  | 'meanSquares',
  number
>;

/** What is expected of a player's battles that are still to come: their number, and their sum with its likely range. */
export type Forecast = Record<'battles' | 'sum' | 'low' | 'high', number>;

/** Rates and scores are in millionths, and `null` while nothing is known. */
export type Estimate = { battles: number } & Record<
  'winRate' | 'winLow' | 'winHigh' | 'meanScore' | 'scoreLow' | 'scoreHigh',
  number | null
>;

export function newTally(): Tally {
  return {
    battles: 0,
    samples: 0,
    counted: 0,
    won: 0,
    variance: 0,
    unsure: 0,
    scored: 0,
    score: 0,
    scoreVariance: 0,
    scoreUnsure: 0,
    meanSquares: 0,
  };
}

/** How many independent results a match has had. A pair is one, and its repeats are none. */
export const samplesIn = (match: Match) => match.samples || battlesIn(match);

/** The variance of a sum of `weight` values, if they come from so many `samples` whose weighted squares add up to `squares`. */
function varianceOf(weight: number, sum: number, squares: number, samples: number): number {
  return Math.max(0, weight * squares - sum * sum) / (samples - 1);
}

/** Adds one side of a match. Whoever has forfeited it has lost all of its `battlesAMatch`. */
export function addToTally(
  tally: Tally,
  match: Match,
  side: 'first' | 'second',
  battlesAMatch: number,
): void {
  const { firstWins, secondWins, forfeit, scored } = match;
  const [battles, samples] = [battlesIn(match), match.samples ?? 0];
  const isFirst = side === 'first';
  tally.battles += battles;
  tally.samples += samplesIn(match);

  if (scored > 0) {
    const score = (isFirst ? match.firstScore : match.secondScore) / SCORE_UNITS;
    tally.scored += scored;
    tally.score += score;
    tally.meanSquares += (score * score) / scored;
    if (samples > 1) tally.scoreVariance += varianceOf(scored, score, match[`${side}Squares`] ?? 0, samples);
    else tally.scoreUnsure += scored ** 2 / samplesIn(match);
  }

  if (forfeit > 0) {
    const counted = Math.max(battles, battlesAMatch);
    tally.counted += counted;
    if (!(forfeit & FORFEIT[side])) tally.won += counted;
    return;
  }
  tally.counted += battles;
  tally.won += (isFirst ? firstWins : secondWins) + match.draws / 2;
  // A battle's lead is 1, 0 or -1, which varies four times as much as its share. A lone pair is taken as two battles.
  const lead = firstWins - secondWins;
  if (samples > 1) tally.variance += varianceOf(battles, lead, match.leadSquares ?? 0, samples) / 4;
  else if (battles > 1)
    tally.variance += varianceOf(battles, lead, firstWins + secondWins, samples ? 2 : battles) / 4;
  else tally.unsure += battles;
}

/**
 * What a player would get over endless battles against the same rivals.
 *
 * @example
 * estimateOf(tally); // { battles: 20, winRate: 750000, winLow: 501000, winHigh: 999000, ... }
 */
export function estimateOf(
  tally: Tally,
  toCome: Partial<Record<'wins' | 'score', Forecast | undefined>> = {},
): Estimate {
  const { battles, samples, counted, won, scored, score } = tally;
  const share = won / counted || 0;
  // A few results that all agree show no variance, and still prove little. So one more sample's worth is always added.
  const winVariance =
    tally.variance + tally.unsure * share * (1 - share) + (counted / Math.max(1, samples)) ** 2;
  const betweenMatches = Math.max(0, tally.meanSquares / scored - (score / scored) ** 2) || 0;
  const scoreVariance = tally.scoreVariance + tally.scoreUnsure * betweenMatches;
  const [winRate, winLow, winHigh] = meanWithRange(counted, won, winVariance, toCome.wins, [0, 1]);
  const [meanScore, scoreLow, scoreHigh] = meanWithRange(scored, score, scoreVariance, toCome.score);
  return { battles, winRate, winLow, winHigh, meanScore, scoreLow, scoreHigh };
}

/** A forecast follows from the very battles that were played, so the two errors add up in full. */
function meanWithRange(
  count: number,
  sum: number,
  variance: number,
  toCome: Forecast = { battles: 0, sum: 0, low: 0, high: 0 },
  [least, most] = [-Number.MAX_VALUE, Number.MAX_VALUE],
): [number, number, number] | [null, null, null] {
  const all = count + toCome.battles;
  if (all === 0) return [null, null, null];
  const margin = Z * Math.sqrt(variance);
  const mean = (total: number) => Math.round(Math.min(Math.max(total / all, least), most) * SCORE_UNITS) + 0;
  return [mean(sum + toCome.sum), mean(sum - margin + toCome.low), mean(sum + margin + toCome.high)];
}

/** As the API and the record show it. */
export function shownEstimate(estimate: Estimate | undefined) {
  const { battles = null, winRate = null, winLow, winHigh, scoreLow, scoreHigh } = estimate ?? {};
  const range = (low?: number | null, high?: number | null) =>
    typeof low === 'number'
      ? ([low / SCORE_UNITS, (high as number) / SCORE_UNITS] as [number, number])
      : null;
  return {
    Battles: battles,
    WinRate: winRate === null ? null : winRate / SCORE_UNITS,
    WinRateRange: range(winLow, winHigh),
    ScoreRange: range(scoreLow, scoreHigh),
  };
}
