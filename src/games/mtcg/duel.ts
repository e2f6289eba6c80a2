import type { Card, Effect } from './card.js';
import { checkEffect } from './effect.js';
import { isEffective } from './elements.js';

export interface Reason {
  Code: string;
  Text: string;
}

export interface Duel {
  attackDamage: number;
  defenceDamage: number;
  attackerWins: boolean;
  reasons: Reason[];
}

/** One card's showing in a duel, as the rules adjust it. */
interface Strike {
  readonly card: Card;
  damage: number;
  loses: boolean;
}

const TIE: Reason = { Code: 'tie', Text: 'a tie goes to the defender' };

/**
 * Decides one round. Battles and exact odds both rest on this function.
 *
 * @example
 * duel(fireSpell20, waterSpell5, false, false);
 * // { attackDamage: 10, defenceDamage: 10, attackerWins: false, reasons: [...] }
 */
export function duel(attacker: Card, defender: Card, attackBoosted: boolean, defenceBoosted: boolean): Duel {
  const attack: Strike = { card: attacker, damage: attacker.damage, loses: false };
  const defence: Strike = { card: defender, damage: defender.damage, loses: false };
  const reasons: Reason[] = [];

  if (attackBoosted) boost(attack, reasons);
  if (defenceBoosted) boost(defence, reasons);
  if (attacker.type === 'spell' || defender.type === 'spell') {
    weighElements(attack, defence, reasons);
    weighElements(defence, attack, reasons);
  }
  apply(attacker.ownEffect(defender, 'attacker'), attacker, attack, reasons);
  apply(attacker.foeEffect(defender, 'attacker'), attacker, defence, reasons);
  apply(defender.ownEffect(attacker, 'defender'), defender, defence, reasons);
  apply(defender.foeEffect(attacker, 'defender'), defender, attack, reasons);

  const attackDamage = withoutNoise(attack.damage);
  const defenceDamage = withoutNoise(defence.damage);
  const isTie = attack.loses === defence.loses && (attack.loses || attackDamage === defenceDamage);
  if (isTie) reasons.push(TIE);
  const attackerWins = !attack.loses && (defence.loses || attackDamage > defenceDamage);
  return { attackDamage, defenceDamage, attackerWins, reasons };
}

function boost(strike: Strike, reasons: Reason[]): void {
  strike.damage *= 2;
  reasons.push({ Code: 'booster', Text: `${strike.card.name} is boosted` });
}

function weighElements(strong: Strike, weak: Strike, reasons: Reason[]): void {
  if (!isEffective(strong.card.element, weak.card.element)) return;
  strong.damage *= 2;
  weak.damage /= 2;
  reasons.push({ Code: 'element', Text: `${strong.card.element} beats ${weak.card.element}` });
}

function apply(effect: Effect | undefined, source: Card, target: Strike, reasons: Reason[]): void {
  if (effect === undefined || effect === null) return;
  checkEffect(effect, source);
  if ('factor' in effect && effect.factor !== undefined) target.damage *= effect.factor;
  else target.loses = true;
  reasons.push({ Code: effect.code, Text: effect.text });
}

/** Keeps 15 digits, so that 0.1 × 3 reads as 0.3 and ties with it. Halves need no such care. */
export function withoutNoise(damage: number): number {
  return Number.isInteger(damage * 2) ? damage : Number(damage.toPrecision(15));
}
