import type { Pair, Seat, Side } from '../game.js';
import type { Roll } from '../random.js';
import { mapPair, opposite } from '../sides.js';
import type { Bestiary } from './bestiary.js';
import type { Card } from './card.js';
import { type CardData, DECK_SIZE } from './card-data.js';
import { type Duel, duel } from './duel.js';

export const MAX_ROUNDS = 100;

/** A card on the table. A traded card can be in both decks, so its id does not tell it apart. */
export interface Fighter {
  /** 0 to 3 for the first seat's cards, 4 to 7 for the second's. */
  readonly slot: number;
  readonly data: CardData;
  readonly card: Card;
  boostPending: boolean;
}

export interface Round {
  attacker: Side;
  attacking: Fighter;
  defending: Fighter;
  duel: Duel;
  winner: Side;
  deckSizes: Pair<number>;
}

export interface Battle {
  starter: Side;
  rounds: Round[];
  winner: Side | null;
}

/**
 * Fights a battle. The first roll picks who starts; then each round rolls for the attacker's card
 * and for the defender's. A captured card joins the end of its new deck.
 */
export function fight(seats: Pair<Seat>, roll: Roll, bestiary: Bestiary): Battle {
  const decks = mapPair(seats, (seat, side) => lineUp(seat, side, bestiary));
  const starter = roll(2) === 0 ? 0 : 1;
  const rounds: Round[] = [];
  for (let attacker: Side = starter; rounds.length < MAX_ROUNDS; attacker = opposite(attacker)) {
    const round = fightRound(decks, attacker, roll);
    rounds.push(round);
    if (decks[opposite(round.winner)].length === 0) return { starter, rounds, winner: round.winner };
  }
  return { starter, rounds, winner: null };
}

export function lineUp({ Deck, Boost }: Omit<Seat, 'Username'>, side: Side, bestiary: Bestiary): Fighter[] {
  if (Deck.length !== DECK_SIZE) throw new RangeError(`A deck has ${DECK_SIZE} cards, not ${Deck.length}`);
  const boosted = Boost === null ? -1 : Deck.findIndex(({ Id }) => Id.toLowerCase() === Boost.toLowerCase());
  if (Boost !== null && boosted < 0) throw new RangeError(`The boosted card ${Boost} is not in the deck`);
  return Deck.map((data, index) => ({
    slot: side * DECK_SIZE + index,
    data,
    card: bestiary.summon(data),
    boostPending: index === boosted,
  }));
}

function fightRound(decks: Pair<Fighter[]>, attacker: Side, roll: Roll): Round {
  const defender = opposite(attacker);
  const attacking = draw(decks[attacker], roll);
  const defending = draw(decks[defender], roll);
  const result = duel(attacking.card, defending.card, attacking.boostPending, defending.boostPending);
  attacking.boostPending = false;
  defending.boostPending = false;

  const winner = result.attackerWins ? attacker : defender;
  capture(result.attackerWins ? defending : attacking, decks[opposite(winner)], decks[winner]);
  return {
    attacker,
    attacking,
    defending,
    duel: result,
    winner,
    deckSizes: [decks[0].length, decks[1].length],
  };
}

function draw(deck: readonly Fighter[], roll: Roll): Fighter {
  const fighter = deck[roll(deck.length)];
  if (!fighter) throw new RangeError('The roll is outside the deck');
  return fighter;
}

function capture(fighter: Fighter, from: Fighter[], to: Fighter[]): void {
  from.splice(from.indexOf(fighter), 1);
  to.push(fighter);
}
