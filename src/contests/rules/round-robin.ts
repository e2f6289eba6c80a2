import type { Pair } from '../../games/game.js';
import type { TournamentFormat } from './format.js';

export const pairsOf = (players: number) => (players * (players - 1)) / 2;

/** Everyone meets everyone once, by the circle method. */
export const roundRobinOfVersion1: TournamentFormat = {
  criteria: ['halfPoints', 'quarterSonnebornBerger'],
  allowsDraws: true,
  rounds: onCircle,
  matches: pairsOf,
  pair({ players, rounds: played }) {
    const size = onCircle(players);
    // Whose turn it is meets the one player off the circle, or sits out if there is none.
    const pairs: Pair<number>[] = size < players ? [[played, size]] : [];
    for (let step = 1; 2 * step < size; step++)
      pairs.push([(played + step) % size, (played + size - step) % size]);
    return pairs;
  },
};

/** Every second table is turned around, as in Berger's. So a player's two counts of seats end up one apart at most. */
export const roundRobin: TournamentFormat = {
  ...roundRobinOfVersion1,
  givesSeats: true,
  pair: (table) =>
    roundRobinOfVersion1.pair(table).map(([one, other], index) => {
      const isOffCircle = other === onCircle(table.players);
      return (isOffCircle ? table.rounds : index) % 2 === 0 ? [one, other] : [other, one];
    }),
};

/** Always an odd number. */
function onCircle(players: number): number {
  return players % 2 === 1 ? players : players - 1;
}
