import crypt from '../../examples/plugin/index.js';
import type { Pair } from '../../src/games/game.js';
import { fight } from '../../src/games/mtcg/battle.js';
import { Bestiary, BUILT_IN_BESTIARY } from '../../src/games/mtcg/bestiary.js';
import { makeCard } from '../../src/games/mtcg/card-name.js';
import type { CardSeat as Seat } from '../../src/games/mtcg/entry.js';
import { recordRound } from '../../src/games/mtcg/round-record.js';
import { Card } from '../../src/games/war/card.js';

export const WITH_CRYPT = new Bestiary([crypt]);

export const COURSE_DECKS = [
  'WaterGoblin:10,Dragon:50,WaterSpell:20,RegularSpell:28',
  'RegularSpell:50,Knight:20,WaterSpell:22,RegularSpell:45',
] as const;

/** Reads `Dragon:50:boost,Ork:45`. The last card is repeated until there are four. */
export function cardsOf(text: string) {
  const cards = text.split(',');
  return [0, 1, 2, 3].map((slot) => {
    const [Name, damage, boost] = cards[Math.min(slot, cards.length - 1)].split(':');
    return { Name, Damage: Number(damage), Boost: Boolean(boost) && slot < cards.length };
  });
}

export function seatsOf(red: string, blue: string, bestiary = BUILT_IN_BESTIARY): Pair<Seat> {
  const seat = (Username, text) => {
    const cards = cardsOf(text).map((card, slot) => ({ ...card, Id: `${Username}-${slot}` }));
    const Deck = cards.map((card) => makeCard(card, bestiary.catalogue));
    return { Username, Deck, Boost: cards.find((card) => card.Boost)?.Id ?? null };
  };
  return [seat('red', red), seat('blue', blue)];
}

export const WAR_SEATS = [{ Username: 'red' }, { Username: 'blue' }];

/** Gives these rolls in turn, and then zeros: red starts, and each side draws its lowest slot. */
export function scripted(...rolls: number[]) {
  return () => rolls.shift() ?? 0;
}

export function scriptedRounds(seats: Pair<Seat>, rolls: number[] = [], bestiary = BUILT_IN_BESTIARY) {
  const { rounds } = fight(seats, scripted(...rolls), bestiary);
  return rounds.map((round, index) => recordRound(round, index + 1, seats));
}

/** The first round of a battle in which one card attacks the other. */
export function attack(attacker: string, defender: string, bestiary = BUILT_IN_BESTIARY) {
  const [round] = scriptedRounds(seatsOf(attacker, defender, bestiary), [], bestiary);
  return {
    damages: round.Cards.map((card) => card.FinalDamage),
    winner: round.Winner === 'red' ? 'attacker' : 'defender',
    reasons: round.Reasons.map((reason) => reason.Code),
  };
}

/** A plugin of one monster, `Blob`, whose class body is given. */
export function blobPlugin(methods = {}, statics = {}) {
  return {
    name: 'blobs',
    version: '1',
    species({ Monster }) {
      class Blob extends Monster {}
      Object.assign(Blob.prototype, methods);
      return [Object.assign(Blob, { species: 'blob', description: 'Wobbles.' }, statics)];
    },
  };
}

/** Cards for WAR from their ranks. A repeated rank gets the next of the given suits. */
export function hand(ranks: number[], ...suits) {
  return ranks.map(
    (rank, index) => new Card(rank, suits[ranks.slice(0, index).filter((other) => other === rank).length]),
  );
}
