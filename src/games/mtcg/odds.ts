import type { Pair } from '../game.js';
import { mapPair } from '../sides.js';
import { MAX_ROUNDS } from './battle.js';
import { type Bestiary, BUILT_IN_BESTIARY, type Catalogue, pluginsOfSpecies } from './bestiary.js';
import { DECK_SIZE } from './card-data.js';
import { makeCard } from './card-name.js';
import { duel } from './duel.js';
import type { CardEntry } from './entry.js';
import { type Fighter, lineUp } from './fighter.js';
import { ALL_HOLDINGS, AS_DEALT, afterCapture, deckOf, victorOf } from './holdings.js';

export interface OddsCard {
  Name: string;
  Damage: number;
  Boost?: boolean | undefined;
}

export interface Odds {
  Wins: [number, number];
  Draw: number;
}

// Between two rounds, a battle's whole state fits in 11 bits: the holdings, one bit for each
// player's unspent booster, and one for who attacks.
const BOOSTER = [0x100, 0x200] as const;
const SECOND_ATTACKS = 0x400;
const STATES = 0x800;

/**
 * The chance of each result, with no sampling: it follows the probability of every state of the
 * battle through all of its rounds.
 *
 * @example
 * const four = (Name: string, Damage: number) => Array(4).fill({ Name, Damage });
 * exactOdds([four('Troll', 10), four('Troll', 10)]); // { Wins: [0, 0], Draw: 1 }
 */
export function exactOdds(decks: Pair<readonly OddsCard[]>, bestiary = BUILT_IN_BESTIARY): Odds {
  return oddsOfEntries(
    mapPair(decks, (deck) => entryOf(deck, bestiary)),
    bestiary,
  );
}

export function oddsOfEntries(entries: Pair<CardEntry>, bestiary: Bestiary): Odds {
  const fighters = mapPair(entries, (entry, side) => lineUp(entry, side, bestiary)).flat();
  const successorsOf = successorTable(fighters);
  const start = fighters.reduce((state, fighter) => state | boosterOf(fighter), AS_DEALT);

  let chances = new Float64Array(STATES);
  chances[start] = chances[start | SECOND_ATTACKS] = 0.5;
  for (let round = 0; round < MAX_ROUNDS; round++) chances = afterRound(chances, successorsOf);
  return tally(chances);
}

export function oddsNeedPlugins(decks: Pair<readonly OddsCard[]>, catalogue: Catalogue): boolean {
  const species = decks
    .flat()
    .map(({ Name, Damage }) => makeCard({ Id: '', Name, Damage }, catalogue).Species);
  return pluginsOfSpecies(species, catalogue).length > 0;
}

export function entryOf(deck: readonly OddsCard[], { catalogue }: Bestiary): CardEntry {
  if (deck.filter((card) => card.Boost).length > 1) throw new RangeError('A deck has one booster at most');
  const Deck = deck.map(({ Name, Damage }, index) => makeCard({ Id: `${index}`, Name, Damage }, catalogue));
  const Boost = Deck[deck.findIndex((card) => card.Boost)]?.Id ?? null;
  return { Deck, Boost };
}

function boosterOf({ hasBooster, slot }: Fighter): number {
  return hasBooster ? BOOSTER[slot < DECK_SIZE ? 0 : 1] : 0;
}

/** For a state, the states that one round leads to, all equally likely. A finished battle stays put. */
function successorTable(fighters: readonly Fighter[]): (state: number) => readonly number[] {
  const table = new Array<number[] | undefined>(STATES);
  const verdicts = new Map<number, boolean>();

  const afterDuel = (state: number, attacking: Fighter, defending: Fighter) => {
    const attackBoost = state & boosterOf(attacking);
    const defenceBoost = state & boosterOf(defending);
    const key = attackBoost | defenceBoost | (attacking.slot << 3) | defending.slot;
    const attackerWins =
      verdicts.get(key) ?? duel(attacking, defending, attackBoost > 0, defenceBoost > 0).attackerWins;
    verdicts.set(key, attackerWins);
    const captured = attackerWins ? defending : attacking;
    return afterCapture(state, captured.slot) ^ attackBoost ^ defenceBoost ^ SECOND_ATTACKS;
  };

  const successors = (state: number) => {
    const attacker = state & SECOND_ATTACKS ? 1 : 0;
    const attackers = deckOf(state, attacker);
    const attacks = fighters.filter(({ slot }) => attackers.includes(slot));
    const defences = fighters.filter(({ slot }) => !attackers.includes(slot));
    const next: number[] = [];
    for (const attacking of attacks) {
      for (const defending of defences) next.push(afterDuel(state, attacking, defending));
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
    const victor = victorOf(state & ALL_HOLDINGS);
    if (victor === 0) first += chance;
    else if (victor === 1) second += chance;
    else draw += chance;
  });
  // Dividing by the total removes the drift of rounding, so that a certain result is exactly 1.
  const total = first + second + draw;
  return { Wins: [first / total, second / total], Draw: draw / total };
}
