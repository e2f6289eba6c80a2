import type { Pair, Side } from '../game.js';
import type { Roll } from '../random.js';
import { opposite } from '../sides.js';
import type { Card } from './card.js';
import { Deck } from './deck.js';
import { PlayerDeck } from './player-deck.js';

const MAX_WAR_ROUNDS = 10_000;

export interface WarRound {
  /** Each player's cards, as played. More than one means that there was a war. */
  cards: Pair<readonly Card[]>;
  /** `null` when both ran out of cards in a war. */
  winner: Side | null;
  deckSizes: Pair<number>;
}

export interface WarGame {
  rounds: WarRound[];
  winner: Side | null;
}

/** Shuffles a full deck and deals it out, a card at a time. */
export function deal(roll: Roll): Pair<PlayerDeck> {
  const deck = new Deck();
  deck.shuffle(roll);
  const hands: Pair<Card[]> = [[], []];
  while (deck.size > 0) for (const hand of hands) hand.push(deck.draw());
  return [new PlayerDeck(hands[0]), new PlayerDeck(hands[1])];
}

/**
 * Plays a game to its end.
 *
 * @example
 * const { winner, rounds } = runGame(deal(seededRoll('c0ffee')));
 */
export function runGame(decks: Pair<PlayerDeck>): WarGame {
  const rounds: WarRound[] = [];
  while (rounds.length < MAX_WAR_ROUNDS) {
    const round = playRound(decks);
    rounds.push(round);
    const { winner } = round;
    if (winner === null || decks[opposite(winner)].isBelowTen()) return { rounds, winner };
  }
  return { rounds, winner: null };
}

export function playRound(decks: Pair<PlayerDeck>): WarRound {
  const winner = showCards(decks) ?? fightWar(decks);
  const cards = [decks[0].played, decks[1].played] as const;
  if (winner !== null) decks[winner].insertWon(decks[opposite(winner)].removeLost());
  return { cards, winner, deckSizes: [decks[0].size, decks[1].size] };
}

/** Breaks a tie with more cards. Whoever runs out of them first loses. */
function fightWar(decks: Pair<PlayerDeck>): Side | null {
  while (!decks[0].isEmpty() && !decks[1].isEmpty()) {
    const winner = showCards(decks);
    if (winner !== null) return winner;
  }
  if (decks[0].isEmpty() && decks[1].isEmpty()) return null;
  return decks[0].isEmpty() ? 1 : 0;
}

/** Both draw. Gives the side with the higher rank, or `null` on a tie. */
function showCards(decks: Pair<PlayerDeck>): Side | null {
  const lead = decks[0].draw().rank - decks[1].draw().rank;
  if (lead === 0) return null;
  return lead > 0 ? 0 : 1;
}
