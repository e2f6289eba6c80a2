import type { Pair } from '../../games/game.js';
import type { TournamentFormat } from './format.js';
import { BYE } from './match.js';

/** The standard bracket. Each round survived is a point, so points tell the round reached. */
export const knockout: TournamentFormat = {
  criteria: ['halfPoints'],
  allowsDraws: false,
  rounds: (players) => Math.ceil(Math.log2(players)),
  matches: (players) => players - 1,
  pair({ players, rounds: played, halfPoints }) {
    const left = bracket(players).filter((contender) => played === 0 || halfPoints[contender] === 2 * played);
    const pairs: Pair<number>[] = [];
    for (let place = 0; place < left.length; place += 2) {
      const [first, second] = left.slice(place, place + 2) as [number, number];
      pairs.push([first, second < players ? second : BYE]);
    }
    return pairs;
  },
};

/** The contenders from top to bottom, filled up to a power of two. Counted from 1, eight give 1-8, 4-5, 2-7, 3-6. */
function bracket(players: number): number[] {
  let contenders = [0];
  while (contenders.length < players)
    contenders = contenders.flatMap((contender, _place, all) => [contender, 2 * all.length - 1 - contender]);
  return contenders;
}
