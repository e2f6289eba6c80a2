import type { BattleCard, Effect } from './card.js';
import { ELEMENTS } from './card-data.js';
import { checkEffect } from './effect.js';
import { isEffective } from './elements.js';
import type { Fighter } from './fighter.js';

export interface DuelReason {
  Code: string;
  Text: string;
}

export interface Duel {
  attackDamage: number;
  defenceDamage: number;
  attackerWins: boolean;
  reasons: DuelReason[];
}

/** One card's showing in a duel, as the rules adjust it. */
interface Strike {
  readonly fighter: Fighter;
  damage: number;
  loses: boolean;
}

const TIE: DuelReason = { Code: 'tie', Text: 'a tie goes to the defender' };

/** By the places of two elements in `ELEMENTS`: why the first beats the second, if it does. */
const ADVANTAGES = ELEMENTS.map((strong) =>
  ELEMENTS.map((weak): DuelReason | undefined =>
    isEffective(strong, weak) ? { Code: 'element', Text: `${strong} beats ${weak}` } : undefined,
  ),
);

/**
 * Decides one round. Battles and exact odds both rest on this function.
 *
 * @example
 * duel(fireSpell20, waterSpell5, false, false);
 * // { attackDamage: 10, defenceDamage: 10, attackerWins: false, reasons: [...] }
 */
export function duel(
  attacking: Fighter,
  defending: Fighter,
  attackBoosted: boolean,
  defenceBoosted: boolean,
): Duel {
  const attack: Strike = { fighter: attacking, damage: attacking.data.Damage, loses: false };
  const defence: Strike = { fighter: defending, damage: defending.data.Damage, loses: false };
  const reasons: DuelReason[] = [];

  if (attackBoosted) boost(attack, reasons);
  if (defenceBoosted) boost(defence, reasons);
  if (attacking.isSpell || defending.isSpell) {
    weighElements(attack, defence, reasons);
    weighElements(defence, attack, reasons);
  }
  const attacker = attacking.card;
  const defender = defending.card;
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

function boost(strike: Strike, reasons: DuelReason[]): void {
  strike.damage *= 2;
  reasons.push({ Code: 'booster', Text: `${strike.fighter.data.Name} is boosted` });
}

function weighElements(strong: Strike, weak: Strike, reasons: DuelReason[]): void {
  const advantage = ADVANTAGES[strong.fighter.element]?.[weak.fighter.element];
  if (!advantage) return;
  strong.damage *= 2;
  weak.damage /= 2;
  reasons.push(advantage);
}

function apply(effect: Effect | undefined, source: BattleCard, target: Strike, reasons: DuelReason[]): void {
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
