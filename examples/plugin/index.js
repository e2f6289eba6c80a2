// Try it: mtcg odds --plugin examples/plugin Vampire:30,Curse:20,Ork:25,Elf:15 Knight:40,FireSpell:10,Troll:30,Dragon:35

/** @type {import('mtcg').Plugin} */
export default {
  name: 'crypt',
  version: '1.0.0',
  species: ({ Monster, Spell }) => [
    class Vampire extends Monster {
      static species = 'vampire';
      static aliases = ['vampyre'];
      static description = 'Deals half as much again when it attacks a monster, but any fire destroys it.';

      ownEffect(foe, role) {
        if (foe.element === 'fire') return { code: 'vampire_burns', text: 'the Vampire burns', loses: true };
        if (role === 'attacker' && foe.type === 'monster') {
          return { code: 'vampire_bites', text: 'the Vampire bites', factor: 1.5 };
        }
      }
    },

    class Curse extends Spell {
      static species = 'curse';
      static description = 'A spell that halves the damage of a monster.';

      foeEffect(foe) {
        if (foe.type === 'monster') return { code: 'cursed', text: `${foe.name} is cursed`, factor: 0.5 };
      }
    },
  ],
};
