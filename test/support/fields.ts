import { chanceFrom, SimulatedLadder } from './simulated-ladder.js';

const LOGITS_AN_ELO = Math.LN10 / 400;
const CIRCLE = 12;

/**
 * A ladder of bots whose strengths have a deviation of 400 Elo. Bot 1 wins everything. The next twelve are equal, but in three
 * groups that beat each other in a circle. Each opening favours one seat, and the scores are noisy.
 */
export function classOfBots(seed, count, settings = {}) {
  const { random, normal } = chanceFrom(seed);
  const isInCircle = (bot) => bot > 1 && bot <= 1 + CIRCLE;
  const bots = Array.from({ length: count }, (_, index) => index + 1);
  const strengths = new Map(bots.map((bot) => [bot, isInCircle(bot) ? 0 : 400 * normal() * LOGITS_AN_ELO]));
  function chanceOf(one, other, bias) {
    if (one === 1 || other === 1) return Number(one === 1);
    if (isInCircle(one) && isInCircle(other) && one % 3 !== other % 3)
      return (one + 1) % 3 === other % 3 ? 0.9 : 0.1;
    return 1 / (1 + Math.exp(strengths.get(other) - strengths.get(one) - bias));
  }
  const ladder = new SimulatedLadder(
    ({ seats: [one, other], seed: dice }) => {
      const winner = random() < chanceOf(one, other, dice[0] < '8' ? 0.5 : -0.5) ? 0 : 1;
      const score = 1 - 2 * winner + normal();
      return { winner, scores: [score, -score] };
    },
    { seed, ...settings },
  );
  const rateOf = (bot) =>
    bots.reduce(
      (sum, rival) => (rival === bot ? sum : sum + chanceOf(bot, rival, 0.5) + chanceOf(bot, rival, -0.5)),
      0,
    ) /
    2 /
    (count - 1);
  const rates = new Map(bots.map((bot) => [bot, rateOf(bot)]));
  for (const [bot] of bots.map((bot) => [bot, random()]).sort((one, other) => one[1] - other[1]))
    ladder.send(bot);

  /** How far the table is from the truth. Bots that are truly equal may stand in any order. */
  function judge() {
    const sorted = [...rates.values()].sort((one, other) => other - one);
    const mean = (of) => ladder.lines.reduce((sum, line, place) => sum + of(line, place), 0) / count;
    const holds = (low, value, high) =>
      Number(low <= Math.round(1e6 * value) && Math.round(1e6 * value) <= high);
    return {
      battles: mean(({ estimate }) => estimate.battles),
      placesOff: mean(({ contender }, place) => {
        const rate = rates.get(contender);
        const [first, last] = [
          sorted.findIndex((one) => one < rate + 1e-9),
          sorted.findLastIndex((one) => one > rate - 1e-9),
        ];
        return Math.max(first - place, place - last, 0);
      }),
      ratesHeld: mean(({ contender, estimate }) =>
        holds(estimate.winLow, rates.get(contender), estimate.winHigh),
      ),
      scoresHeld: mean(({ contender, estimate }) =>
        holds(estimate.scoreLow, 2 * rates.get(contender) - 1, estimate.scoreHigh),
      ),
    };
  }
  return { ladder, judge };
}
