import type { Pair, Seat } from '../game.js';
import { count, roundLine } from '../wording.js';
import type { Battle, Round } from './battle.js';
import type { CardData } from './card-data.js';
import { type Reason, withoutNoise } from './duel.js';

/** Tells a battle, one line a round. All but the names is ASCII, which is cheapest to copy and send. */
export function writeLog(seats: Pair<Seat>, { starter, rounds, winner }: Battle): string {
  let log = `Monster Trading Cards: ${seats[0].Username} vs ${seats[1].Username}\n`;
  log += `${deckLine(seats[0])}${deckLine(seats[1])}${seats[starter].Username} attacks first.\n\n`;
  rounds.forEach((round, index) => {
    log += roundLine(index + 1, story(round, seats), round.deckSizes);
  });
  const result = winner === null ? 'Draw' : `${seats[winner].Username} wins`;
  return `${log}\n${result} after ${count(rounds.length, 'round')}.\n`;
}

function deckLine({ Username, Deck, Boost }: Seat): string {
  const boosted = Boost?.toLowerCase();
  const cards = Deck.map((card) => {
    const mark = boosted !== undefined && card.Id.toLowerCase() === boosted ? ' (boosted)' : '';
    return `${card.Name} ${withoutNoise(card.Damage)}${mark}`;
  });
  return `${Username}: ${cards.join(', ')}\n`;
}

function story({ attacker, attacking, defending, duel, winner }: Round, seats: Pair<Seat>): string {
  const attack = showing(attacking.data, duel.attackDamage);
  const defence = showing(defending.data, duel.defenceDamage);
  const captured = duel.attackerWins ? defending : attacking;
  const meeting = `${seats[attacker].Username}'s ${attack} attacks ${defence}${because(duel.reasons)}`;
  return `${meeting}: ${seats[winner].Username} takes ${captured.data.Name}`;
}

function showing(card: CardData, finalDamage: number): string {
  const base = withoutNoise(card.Damage);
  return base === finalDamage ? `${card.Name} ${base}` : `${card.Name} ${base}->${finalDamage}`;
}

function because(reasons: readonly Reason[]): string {
  let text = '';
  for (const { Text } of reasons) text += text ? `; ${Text}` : Text;
  return text && ` [${text}]`;
}
