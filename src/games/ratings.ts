import glicko2 from 'glicko2-lite';
import type { Pair, Side } from './game.js';

/** One player's record in one game. `rating`, `deviation` and `volatility` are Glicko-2's. */
export interface Standing {
  elo: number;
  wins: number;
  losses: number;
  draws: number;
  rating: number;
  /** As of `playedAtMs`; `deviationAt` gives today's. */
  deviation: number;
  volatility: number;
  playedAtMs: number | null;
}

const ELO_FOR_WIN = 3;
const ELO_FOR_LOSS = -5;
const GLICKO_OPTIONS = { tau: 0.5 };
export const POINTS_PER_GLICKO_UNIT = 173.7178;
export const DAY_MS = 86_400_000;

/** A rating is provisional until its deviation is under this. */
export const PROVEN_DEVIATION = 110;

// Volatility and deviation feed each other, and over a long career they diverge unless capped.
const MAX_DEVIATION = 350;
const MAX_VOLATILITY = 0.1;
// Far enough apart, the expected score rounds to 1 and Glicko-2 divides by zero.
const MAX_GAP = 3000;

export const NEW_STANDING: Standing = Object.freeze({
  elo: 100,
  wins: 0,
  losses: 0,
  draws: 0,
  rating: 1500,
  deviation: MAX_DEVIATION,
  volatility: 0.06,
  playedAtMs: null,
});

/**
 * Both standings after one battle, which is a rating period of its own. A `null` winner is a draw.
 *
 * @example
 * const [winner, loser] = rateBattle([NEW_STANDING, NEW_STANDING], 0, nowMs); // Elo 103 and 95
 */
export function rateBattle(before: Pair<Standing>, winner: Side | null, nowMs: number): Pair<Standing> {
  const [first, second] = before;
  const firstScore = winner === null ? 0.5 : 1 - winner;
  return [rate(first, second, firstScore, nowMs), rate(second, first, 1 - firstScore, nowMs)];
}

/** The deviation after one idle rating period for each whole day since the last battle. */
export function deviationAt(
  { deviation, volatility, playedAtMs }: Pick<Standing, 'deviation' | 'volatility' | 'playedAtMs'>,
  nowMs: number,
): number {
  const daysAway = playedAtMs === null ? 0 : Math.floor((nowMs - playedAtMs) / DAY_MS);
  if (daysAway <= 0) return deviation;
  const variance = deviation ** 2 + daysAway * (volatility * POINTS_PER_GLICKO_UNIT) ** 2;
  return Math.min(Math.sqrt(variance), MAX_DEVIATION);
}

function rate(own: Standing, rival: Standing, score: number, nowMs: number): Standing {
  const won = Number(score === 1);
  const lost = Number(score === 0);
  const rivalRating = Math.min(Math.max(rival.rating, own.rating - MAX_GAP), own.rating + MAX_GAP);
  const { rating, rd, vol } = glicko2(
    own.rating,
    deviationAt(own, nowMs),
    own.volatility,
    [[rivalRating, deviationAt(rival, nowMs), score]],
    GLICKO_OPTIONS,
  );
  return {
    elo: own.elo + won * ELO_FOR_WIN + lost * ELO_FOR_LOSS,
    wins: own.wins + won,
    losses: own.losses + lost,
    draws: own.draws + 1 - won - lost,
    rating,
    deviation: Math.min(rd, MAX_DEVIATION),
    volatility: Math.min(vol, MAX_VOLATILITY),
    playedAtMs: nowMs,
  };
}
