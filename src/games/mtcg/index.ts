import { addToChecksum, EMPTY_CHECKSUM } from '../checksum.js';
import type { Game } from '../game.js';
import { seededRoll } from '../random.js';
import { fight, type Round } from './battle.js';
import { BUILT_IN_BESTIARY } from './bestiary.js';
import { fairEntryAgainst } from './computer.js';
import type { CardEntry } from './entry.js';
import { writeLog } from './log.js';
import { recordRound, roundSchema } from './round-record.js';

export const CARD_GAME = 'mtcg';

/** Monster Trading Cards, played with the species of `bestiary`. */
export const cardGame = (bestiary = BUILT_IN_BESTIARY): Game<CardEntry> => ({
  name: CARD_GAME,
  description:
    'Monster Trading Cards: your deck of four fights, and the winner of a round takes the beaten card.',
  rulesVersion: 1,
  hasComputer: true,
  roundSchema,
  computerEntry: (rival, roll) => fairEntryAgainst(rival, roll, bestiary),
  play(seats, seed) {
    const battle = fight(seats, seededRoll(seed), bestiary);
    return {
      winner: battle.winner,
      checksum: battle.rounds.reduce(addRound, EMPTY_CHECKSUM),
      plugins: bestiary.pluginsBehind([...seats[0].Deck, ...seats[1].Deck]),
      rounds: () => battle.rounds.map((round, index) => recordRound(round, index + 1, seats)),
      log: () => writeLog(seats, battle),
    };
  },
});

function addRound(checksum: number, { attacker, attacking, defending, duel, winner }: Round): number {
  let sum = addToChecksum(checksum, (attacking.slot << 5) | (defending.slot << 2) | (attacker << 1) | winner);
  sum = addToChecksum(sum, Math.round(duel.attackDamage * 1000));
  sum = addToChecksum(sum, Math.round(duel.defenceDamage * 1000));
  for (const { Code } of duel.reasons) {
    for (let index = 0; index < Code.length; index++) sum = addToChecksum(sum, Code.charCodeAt(index));
  }
  return sum;
}
