import { addToChecksum, EMPTY_CHECKSUM } from '../checksum.js';
import type { Game } from '../game.js';
import type { GameList } from '../game-list.js';
import { seededRoll } from '../random.js';
import { fight, type Round } from './battle.js';
import { Bestiary, BUILT_IN_BESTIARY, type Catalogue } from './bestiary.js';
import { fairEntryAgainst } from './computer.js';
import { parseDeck } from './deck-text.js';
import { type CardEntry, cardEntrySchema } from './entry.js';
import { writeLog } from './log.js';
import { entryOf } from './odds.js';
import type { SpeciesPlugin } from './plugin.js';
import { recordRound, roundSchema } from './round-record.js';

export const CARD_GAME = 'mtcg';

export interface CardGame extends Game<CardEntry> {
  bestiary: Bestiary;
}

/** Monster Trading Cards, played with the species of `bestiary`. */
export const cardGame = (bestiary = BUILT_IN_BESTIARY): CardGame => ({
  name: CARD_GAME,
  description:
    'Monster Trading Cards: your deck of four fights, and the winner of a round takes the beaten card.',
  rulesVersion: 1,
  hasComputer: true,
  bestiary,
  details: bestiary.catalogue,
  seatSchema: cardEntrySchema,
  roundSchema,
  parseEntry: (text, which) => entryOf(parseDeck(text, which), bestiary),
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

export function cardGameWith(plugins: readonly Partial<SpeciesPlugin>[]): CardGame {
  return cardGame(new Bestiary(plugins.filter(({ species }) => species !== undefined) as SpeciesPlugin[]));
}

/** The species that new battles are played with, where their code is loaded. */
export const bestiaryOf = (games: GameList<Game>) => (games.current(CARD_GAME) as CardGame).bestiary;

/** The same as plain data, which the main thread has too. */
export const catalogueOf = (games: GameList) => games.current(CARD_GAME).details as Catalogue;

function addRound(checksum: number, { attacker, attacking, defending, duel, winner }: Round): number {
  let sum = addToChecksum(checksum, (attacking.slot << 5) | (defending.slot << 2) | (attacker << 1) | winner);
  sum = addToChecksum(sum, Math.round(duel.attackDamage * 1000));
  sum = addToChecksum(sum, Math.round(duel.defenceDamage * 1000));
  for (const { Code } of duel.reasons) {
    for (let index = 0; index < Code.length; index++) sum = addToChecksum(sum, Code.charCodeAt(index));
  }
  return sum;
}
