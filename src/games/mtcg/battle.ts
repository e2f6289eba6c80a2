import type { Pair, Side } from '../game.js';
import type { Roll } from '../random.js';
import { opposite } from '../sides.js';
import type { Bestiary } from './bestiary.js';
import { type Duel, duel } from './duel.js';
import type { CardSeat } from './entry.js';
import { type Fighter, lineUp } from './fighter.js';
import { AS_DEALT, afterCapture, deckOf, type Holdings, victorOf } from './holdings.js';

export const MAX_ROUNDS = 100;

export interface Round {
  attacker: Side;
  attacking: Fighter;
  defending: Fighter;
  duel: Duel;
  winner: Side;
  /** After the round. */
  holdings: Holdings;
}

export interface Fight {
  /** By slot. */
  fighters: readonly Fighter[];
  starter: Side;
  rounds: Round[];
  winner: Side | null;
}

/** Fights a battle. One roll picks who starts; then each round rolls for the attacker's card and the defender's. */
export function fight(seats: Pair<CardSeat>, roll: Roll, bestiary: Bestiary): Fight {
  const fighters = [...lineUp(seats[0], 0, bestiary), ...lineUp(seats[1], 1, bestiary)];
  const starter = roll(2) === 0 ? 0 : 1;
  const rounds: Round[] = [];
  let attacker: Side = starter;
  let holdings = AS_DEALT;
  let drawnSlots = 0;
  const isBoosted = ({ hasBooster, slot }: Fighter) => hasBooster && !(drawnSlots & (1 << slot));

  while (victorOf(holdings) === null && rounds.length < MAX_ROUNDS) {
    const defender = opposite(attacker);
    const attacking = draw(fighters, deckOf(holdings, attacker), roll);
    const defending = draw(fighters, deckOf(holdings, defender), roll);
    const result = duel(attacking, defending, isBoosted(attacking), isBoosted(defending));
    const winner = result.attackerWins ? attacker : defender;
    holdings = afterCapture(holdings, result.attackerWins ? defending.slot : attacking.slot);
    drawnSlots |= (1 << attacking.slot) | (1 << defending.slot);
    rounds.push({ attacker, attacking, defending, duel: result, winner, holdings });
    attacker = defender;
  }
  return { fighters, starter, rounds, winner: victorOf(holdings) };
}

export function deckSizesAfter({ holdings }: Round): [number, number] {
  return [deckOf(holdings, 0).length, deckOf(holdings, 1).length];
}

function draw(fighters: readonly Fighter[], deck: readonly number[], roll: Roll): Fighter {
  const fighter = fighters[deck[roll(deck.length)] ?? -1];
  if (!fighter) throw new RangeError('The roll is outside the deck');
  return fighter;
}
