import type { CardData, CardType, Element } from './card-data.js';

export type Role = 'attacker' | 'defender';

/**
 * What a speciality does to one card for one round: it multiplies the card's damage by `factor`,
 * or the card `loses` outright. `code` goes into the record and `text` into the log.
 *
 * @example
 * { code: 'goblin_afraid', text: 'Goblins fear Dragons', factor: 0 }
 */
export type Effect = { code: string; text: string } & ({ factor: number } | { loses: boolean });

/**
 * A card in battle. A species is a subclass that overrides `ownEffect`, `foeEffect` or both.
 * Cards are frozen, and these methods must depend on the two cards and the role alone: replays and
 * odds rely on getting the same answer again.
 */
export abstract class BattleCard {
  // With `declare`, each field is written once, not twice, which matters for eight cards a battle.
  declare readonly name: string;
  declare readonly damage: number;
  declare readonly type: CardType;
  declare readonly element: Element;
  declare readonly species: string;

  constructor(data: CardData) {
    this.name = data.Name;
    this.damage = data.Damage;
    this.type = data.Type;
    this.element = data.Element;
    this.species = data.Species;
  }

  /** What happens to this card when it meets `foe`. `role` is this card's. */
  ownEffect(_foe: BattleCard, _role: Role): Effect | undefined {
    return undefined;
  }

  /** What this card does to `foe`. `role` is this card's. */
  foeEffect(_foe: BattleCard, _role: Role): Effect | undefined {
    return undefined;
  }

  /** Whether the card waits to be attacked, as a Trap does. */
  isPassive(): boolean {
    return false;
  }
}

/** The base of every species of monster. */
export class Monster extends BattleCard {}

/** The base of every species of spell. */
export class Spell extends BattleCard {}
