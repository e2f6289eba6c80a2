import { z } from 'zod';
import { aFunction, checkShape, label, oneLine, textLike } from '../plugins/shapes.js';
import type { PluginGame } from '../plugins/types.js';
import { type BattleCard, Monster, Spell } from './card.js';
import type { CardData } from './card-data.js';

/** What a plugin is handed, so that it needs to import nothing. */
export interface BaseClasses {
  Monster: typeof Monster;
  Spell: typeof Spell;
}

/** A subclass of `Monster` or `Spell`, described by its static fields. */
export interface SpeciesClass {
  new (data: CardData): BattleCard;
  /** One lower-case word. A card whose name ends in it is of this species. */
  readonly species: string;
  /** The stock description of its cards. */
  readonly description: string;
  /** Other spellings of `species`. */
  readonly aliases?: readonly string[];
}

/**
 * A plugin's species for the card game.
 *
 * @example
 * export default {
 *   name: 'swamp',
 *   version: '1.0.0',
 *   species: ({ Monster }) => [
 *     class extends Monster {
 *       static species = 'toad';
 *       static description = 'Halves the damage of fire.';
 *       foeEffect(foe) {
 *         if (foe.element === 'fire') return { code: 'damp', text: 'Toads are damp', factor: 0.5 };
 *       }
 *     },
 *   ],
 * };
 */
export interface SpeciesPlugin {
  name: string;
  /** Records name it. Change it whenever a species fights differently. */
  version: string;
  species(bases: BaseClasses): readonly SpeciesClass[];
}

/** The default export of a plugin that has species, and perhaps games too. */
export interface Plugin extends SpeciesPlugin {
  games?: readonly PluginGame[];
}

const BASES: BaseClasses = Object.freeze({ Monster, Spell });

const word = textLike(/^\p{Ll}{1,50}$/u, 'must be one word in lower-case letters');

const pluginSchema = z.object({ name: label, version: label, species: aFunction });

const staticsSchema = z.object({
  species: word,
  description: oneLine,
  aliases: z.array(word, 'must be a list of words').optional(),
});

/** Asks a plugin for its species. Plugins are plain JavaScript, so their types are checked here. */
export function speciesOf(plugin: SpeciesPlugin): readonly SpeciesClass[] {
  checkShape(pluginSchema, { name: plugin.name, version: plugin.version, species: plugin.species }, 'its');
  const classes = plugin.species(BASES);
  if (!Array.isArray(classes) || classes.length === 0) {
    throw new Error('its species() must return a list of one or more classes');
  }
  for (const Species of classes) {
    if (!(Species?.prototype instanceof Monster || Species?.prototype instanceof Spell)) {
      throw new Error('each species must be a class that extends the Monster or Spell it was handed');
    }
    const { name, species, description, aliases } = Species;
    checkShape(staticsSchema, { species, description, aliases }, `${name || 'a class'}'s static`);
  }
  return classes;
}
