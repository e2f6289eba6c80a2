import type { Pair, Side } from '../game.js';
import { mapPair } from '../sides.js';
import { type Fighter, lineUp, MAX_ROUNDS } from './battle.js';
import { type Bestiary, BUILT_IN_BESTIARY } from './bestiary.js';
import { makeCard } from './card-name.js';
import { duel } from './duel.js';

export interface OddsCard {
  Name: string;
  Damage: number;
  Boost?: boolean | undefined;
}

export interface Odds {
  Wins: [number, number];
  Draw: number;
}

// Between two rounds, a battle's whole state fits in 11 bits. Bit n of the low 8 is set while the
// second player holds the card of slot n; 2 bits mark the unspent boosters; 1 says who attacks.
const HOLDERS = 0xff;
const BOOSTER = [0x100, 0x200] as const;
const SECOND_ATTACKS = 0x400;
const STATES = 0x800;
const AS_DEALT = 0xf0;

/**
 * The chance of each result, with no sampling: it follows the probability of every state of the
 * battle through all of its rounds.
 *
 * @example
 * const four = (Name: string, Damage: number) => Array(4).fill({ Name, Damage });
 * exactOdds([four('Troll', 10), four('Troll', 10)]); // { Wins: [0, 0], Draw: 1 }
 */
export function exactOdds(decks: Pair<readonly OddsCard[]>, bestiary = BUILT_IN_BESTIARY): Odds {
  const fighters = mapPair(decks, (deck, side) => fightersOf(deck, side, bestiary)).flat();
  const successorsOf = successorTable(fighters);
  const start = fighters.reduce((state, fighter) => state | boosterOf(fighter), AS_DEALT);

  let chances = new Float64Array(STATES);
  chances[start] = chances[start | SECOND_ATTACKS] = 0.5;
  for (let round = 0; round < MAX_ROUNDS; round++) chances = afterRound(chances, successorsOf);
  return tally(chances);
}

function fightersOf(deck: readonly OddsCard[], side: Side, bestiary: Bestiary): Fighter[] {
  if (deck.filter((card) => card.Boost).length > 1) throw new RangeError('A deck has one booster at most');
  const { catalogue } = bestiary;
  const Deck = deck.map(({ Name, Damage }, index) => makeCard({ Id: `${index}`, Name, Damage }, catalogue));
  const Boost = Deck[deck.findIndex((card) => card.Boost)]?.Id ?? null;
  return lineUp({ Deck, Boost }, side, bestiary);
}

function boosterOf({ boostPending, slot }: Fighter): number {
  return boostPending ? BOOSTER[AS_DEALT & (1 << slot) ? 1 : 0] : 0;
}

/** For a state, the states that one round leads to, all equally likely. A finished battle stays put. */
function successorTable(fighters: readonly Fighter[]): (state: number) => readonly number[] {
  const table = new Array<number[] | undefined>(STATES);

  const afterDuel = (state: number, attacking: Fighter, defending: Fighter) => {
    const [attackBoost, defenceBoost] = [state & boosterOf(attacking), state & boosterOf(defending)];
    const { attackerWins } = duel(attacking.card, defending.card, attackBoost > 0, defenceBoost > 0);
    const captured = attackerWins ? defending : attacking;
    return state ^ (1 << captured.slot) ^ attackBoost ^ defenceBoost ^ SECOND_ATTACKS;
  };

  const successors = (state: number) => {
    const attackerHolds = state & SECOND_ATTACKS ? state : ~state;
    const next: number[] = [];
    for (const attacking of fighters) {
      if (!(attackerHolds & (1 << attacking.slot))) continue;
      for (const defending of fighters) {
        if (!(attackerHolds & (1 << defending.slot))) next.push(afterDuel(state, attacking, defending));
      }
    }
    return next.length > 0 ? next : [state];
  };

  return (state) => (table[state] ??= successors(state));
}

function afterRound(chances: Float64Array, successorsOf: (state: number) => readonly number[]) {
  const next = new Float64Array(STATES);
  for (let state = 0; state < STATES; state++) {
    const chance = chances[state];
    if (!chance) continue;
    const successors = successorsOf(state);
    const share = chance / successors.length;
    for (const successor of successors) next[successor] = (next[successor] ?? 0) + share;
  }
  return next;
}

function tally(chances: Float64Array): Odds {
  let [first, second, draw] = [0, 0, 0];
  chances.forEach((chance, state) => {
    if ((state & HOLDERS) === 0) first += chance;
    else if ((state & HOLDERS) === HOLDERS) second += chance;
    else draw += chance;
  });
  // Dividing by the total removes the drift of rounding, so that a certain result is exactly 1.
  const total = first + second + draw;
  return { Wins: [first / total, second / total], Draw: draw / total };
}
