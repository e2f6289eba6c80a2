import type { BattleCard, Effect, Role } from './card.js';
import type { BaseClasses, SpeciesPlugin } from './plugin.js';

const AFRAID: Effect = { code: 'goblin_afraid', text: 'Goblins fear Dragons', factor: 0 };
const CONTROLLED: Effect = { code: 'ork_controlled', text: 'Wizzards control Orks', factor: 0 };
const DROWNED: Effect = { code: 'knight_drowned', text: 'the Knight drowns', loses: true };
const IMMUNE: Effect = { code: 'kraken_immune', text: 'Krakens are immune to spells', factor: 0 };
const EVADED: Effect = { code: 'elf_evades', text: 'fire Elves evade Dragons', factor: 0 };
const IDLE: Effect = { code: 'trap_idle', text: 'a Trap cannot attack', factor: 0 };
const SPRUNG: Effect = { code: 'trap_sprung', text: 'the Trap springs', factor: 2 };

const monsters = ({ Monster }: BaseClasses) => [
  class PlainMonster extends Monster {
    static species = 'monster';
    static description = 'A monster with no speciality.';
  },

  class Goblin extends Monster {
    static species = 'goblin';
    static description = 'Dares not strike a Dragon, and deals it no damage.';
    override ownEffect(foe: BattleCard) {
      return foe.species === 'dragon' ? AFRAID : undefined;
    }
  },

  class Dragon extends Monster {
    static species = 'dragon';
    static description = 'Frightens Goblins, but never hits a fire Elf.';
  },

  class Wizzard extends Monster {
    static species = 'wizzard';
    static aliases = ['wizard'];
    static description = 'Controls Orks, and takes no damage from them.';
    override foeEffect(foe: BattleCard) {
      return foe.species === 'ork' ? CONTROLLED : undefined;
    }
  },

  class Ork extends Monster {
    static species = 'ork';
    static aliases = ['orc'];
    static description = 'Falls under the control of a Wizzard, and deals it no damage.';
  },

  class Knight extends Monster {
    static species = 'knight';
    static description = 'Wears armour so heavy that any water spell drowns it.';
    override ownEffect(foe: BattleCard, role: Role) {
      const isWaterSpell = foe.type === 'spell' && foe.element === 'water';
      return isWaterSpell && (role === 'attacker' || !foe.isPassive()) ? DROWNED : undefined;
    }
  },

  class Kraken extends Monster {
    static species = 'kraken';
    static description = 'Takes no damage from spells.';
    override foeEffect(foe: BattleCard) {
      return foe.type === 'spell' ? IMMUNE : undefined;
    }
  },

  class Elf extends Monster {
    static species = 'elf';
    static description = 'If its element is fire, it evades Dragons and takes no damage from them.';
    override foeEffect(foe: BattleCard) {
      return this.element === 'fire' && foe.species === 'dragon' ? EVADED : undefined;
    }
  },

  class Troll extends Monster {
    static species = 'troll';
    static description = 'Has no trick and no weakness.';
  },
];

const spells = ({ Spell }: BaseClasses) => [
  class PlainSpell extends Spell {
    static species = 'spell';
    static description = 'Makes the elements count, for itself and for its foe.';
  },

  class Trap extends Spell {
    static species = 'trap';
    static description = 'A spell that lies in wait: no damage in attack, double damage in defence.';
    override isPassive() {
      return true;
    }
    override ownEffect(_foe: BattleCard, role: Role) {
      return role === 'attacker' ? IDLE : SPRUNG;
    }
  },
];

/** The species that every server has, written as any other plugin is. */
export const builtInSpecies: SpeciesPlugin = {
  name: 'built-in',
  version: '1',
  species: (bases) => [...monsters(bases), ...spells(bases)],
};
