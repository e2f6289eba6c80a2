// A repeated prisoner's dilemma. It has no log() of its own, so it shows the default one.
const ROUNDS = 50;
const SLIP_ONE_IN = 20;
/** By the two moves, the player's own first. C is to cooperate, and D to defect. */
const POINTS = { CC: 3, CD: 0, DC: 5, DD: 1 };
const SITUATIONS = ['First', ...Object.keys(POINTS)];

/** @type {import('mtcg').GamePlugin<Record<string, string>>} */
export default {
  name: 'dilemma',
  version: '1.0.0',
  games: [
    {
      name: 'dilemma',
      description:
        "The prisoner's dilemma, 50 times. Say whether you cooperate (C) or defect (D) at first, and after each pair of moves, yours first. One move in 20 slips, and a tournament ranks by the points earned.",
      rankBy: 'score',
      entry: {
        type: 'object',
        properties: Object.fromEntries(SITUATIONS.map((situation) => [situation, { enum: ['C', 'D'] }])),
        required: SITUATIONS,
        additionalProperties: false,
        // Tit for tat.
        examples: [{ First: 'C', CC: 'C', CD: 'D', DC: 'C', DD: 'D' }],
      },

      computerEntry: ({ roll }) =>
        Object.fromEntries(SITUATIONS.map((situation) => [situation, 'CD'[roll(2)]])),

      play({ entries, roll }) {
        const rounds = [];
        let situations = ['First', 'First'];
        let points = [0, 0];
        while (rounds.length < ROUNDS) {
          const [one, other] = entries.map((table, side) => {
            const meant = table[situations[side]];
            return roll(SLIP_ONE_IN) > 0 ? meant : meant === 'C' ? 'D' : 'C';
          });
          situations = [one + other, other + one];
          points = points.map((sum, side) => sum + POINTS[situations[side]]);
          rounds.push({ Moves: one + other, Points: points });
        }
        return {
          winner: points[0] === points[1] ? null : points[0] > points[1] ? 0 : 1,
          rounds,
          scores: points,
        };
      },
    },
  ],
};
