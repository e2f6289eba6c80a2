import type { Pair } from '../game.js';
import { mapPair } from '../sides.js';
import { count, roundLine } from '../wording.js';
import { deckSizesAfter, type Fight, type Round } from './battle.js';
import { DECK_SIZE } from './card-data.js';
import { type DuelReason, withoutNoise } from './duel.js';
import type { CardSeat } from './entry.js';
import type { Fighter } from './fighter.js';

/** Tells a battle, one line a round. All but the names is ASCII, which is cheapest to copy and send. */
export function writeLog(seats: Pair<CardSeat>, { fighters, starter, rounds, winner }: Fight): string {
  const names = mapPair(seats, (seat) => seat.Username);
  const story = storyteller(names, fighters);
  let log = `Monster Trading Cards: ${names[0]} vs ${names[1]}
${names[0]}: ${listed(fighters.slice(0, DECK_SIZE))}
${names[1]}: ${listed(fighters.slice(DECK_SIZE))}
${names[starter]} attacks first.\n\n`;
  rounds.forEach((round, index) => {
    log += roundLine(index + 1, story(round), deckSizesAfter(round));
  });
  const result = winner === null ? 'Draw' : `${names[winner]} wins`;
  return `${log}\n${result} after ${count(rounds.length, 'round')}.\n`;
}

function label({ data }: Fighter): string {
  return `${data.Name} ${withoutNoise(data.Damage)}`;
}

function listed(deck: readonly Fighter[]): string {
  return deck.map((fighter) => label(fighter) + (fighter.hasBooster ? ' (boosted)' : '')).join(', ');
}

/** The phrases that come up in every round are put together once. */
function storyteller(names: Pair<string>, fighters: readonly Fighter[]): (round: Round) => string {
  const labels = fighters.map(label);
  const owners = mapPair(names, (name) => `${name}'s `);
  const captors = mapPair(names, (name) => `: ${name} takes `);
  const showing = ({ slot, data }: Fighter, damage: number) =>
    damage === withoutNoise(data.Damage) ? labels[slot] : `${labels[slot]}->${damage}`;

  return ({ attacker, attacking, defending, duel, winner }) => {
    const meeting = `${showing(attacking, duel.attackDamage)} attacks ${showing(defending, duel.defenceDamage)}`;
    const captured = duel.attackerWins ? defending : attacking;
    return owners[attacker] + meeting + because(duel.reasons) + captors[winner] + captured.data.Name;
  };
}

function because(reasons: readonly DuelReason[]): string {
  let text = '';
  for (const { Text } of reasons) text += text ? `; ${Text}` : Text;
  return text && ` [${text}]`;
}
