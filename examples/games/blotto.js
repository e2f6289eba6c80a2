// Try it: mtcg play blotto '[3,5,8,10,13,1,26,30,2,2]' '[10,10,10,10,10,10,10,10,10,10]' --plugin examples/games/blotto.js
const CASTLES = 10;
const SOLDIERS = 100;

/** @typedef {{ Castle: number, Soldiers: number[], Points: number[] }} Round */

/** @type {import('mtcg').GamePlugin<number[], Round>} */
export default {
  name: 'blotto',
  version: '1.0.0',
  games: [
    {
      name: 'blotto',
      description:
        'Colonel Blotto: spread 100 soldiers over ten castles worth 1 to 10 points. The larger force takes a castle, equal forces split it, and more points win.',
      entry: {
        type: 'array',
        items: { type: 'integer', minimum: 0, maximum: SOLDIERS },
        minItems: CASTLES,
        maxItems: CASTLES,
        examples: [[2, 4, 5, 7, 9, 11, 13, 15, 16, 18]],
      },

      check(plan) {
        const sent = plan.reduce((sum, soldiers) => sum + soldiers);
        if (sent !== SOLDIERS) return `Send exactly ${SOLDIERS} soldiers, not ${sent}.`;
      },

      computerEntry({ roll }) {
        const plan = Array(CASTLES).fill(0);
        // The higher of two rolls favours the castles that are worth more.
        for (let sent = 0; sent < SOLDIERS; sent++) plan[Math.max(roll(CASTLES), roll(CASTLES))]++;
        return plan;
      },

      play({ entries: [first, second] }) {
        let [one, other] = [0, 0];
        const rounds = first.map((soldiers, index) => {
          const worth = index + 1;
          const share = (Math.sign(soldiers - second[index]) + 1) / 2;
          one += worth * share;
          other += worth * (1 - share);
          return { Castle: worth, Soldiers: [soldiers, second[index]], Points: [one, other] };
        });
        return { winner: one === other ? null : one > other ? 0 : 1, rounds };
      },

      log({ names, rounds, winner }) {
        const lines = rounds.map(({ Castle, Soldiers: [one, other], Points }) => {
          const fate = one === other ? 'they split it' : `${names[one > other ? 0 : 1]} takes it`;
          return `Castle ${String(Castle).padStart(2)}: ${one} against ${other}, ${fate} (${Points.join(':')})`;
        });
        const result = winner === null ? 'Draw.' : `${names[winner]} wins.`;
        return `Colonel Blotto: ${names.join(' vs ')}\n\n${lines.join('\n')}\n\n${result}`;
      },
    },
  ],
};
