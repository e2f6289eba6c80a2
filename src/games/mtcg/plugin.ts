import { z } from 'zod';
import { type Card, Monster, Spell } from './card.js';
import type { CardData } from './card-data.js';

/** What a plugin is handed, so that it needs to import nothing. */
export interface BaseClasses {
  Monster: typeof Monster;
  Spell: typeof Spell;
}

/** A subclass of `Monster` or `Spell`, described by its static fields. */
export interface SpeciesClass {
  new (data: CardData): Card;
  /** One lower-case word. A card whose name ends in it is of this species. */
  readonly species: string;
  /** The stock description of its cards. */
  readonly description: string;
  /** Other spellings of `species`. */
  readonly aliases?: readonly string[];
}

/**
 * The default export of a plugin module.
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
export interface Plugin {
  name: string;
  /** Records name it. Change it whenever a species fights differently. */
  version: string;
  species(bases: BaseClasses): readonly SpeciesClass[];
}

const BASES: BaseClasses = Object.freeze({ Monster, Spell });

const text = (pattern: RegExp, error: string) => z.string({ error }).regex(pattern, error);
const label = text(/^[!-~]{1,100}$/, 'must be 1 to 100 ASCII characters with no space');
const word = text(/^\p{Ll}{1,50}$/u, 'must be one word in lower-case letters');

const pluginSchema = z.object({
  name: label,
  version: label,
  species: z.custom((value) => typeof value === 'function', 'must be a function'),
});

const staticsSchema = z.object({
  species: word,
  description: text(/^[^\p{Cc}\p{Cs}]{1,2000}$/u, 'must be one line of 1 to 2,000 characters'),
  aliases: z.array(word, 'must be a list of words').optional(),
});

/** Asks a plugin for its species. Plugins are plain JavaScript, so their types are checked here. */
export function speciesOf(plugin: Plugin): readonly SpeciesClass[] {
  check(pluginSchema, { name: plugin.name, version: plugin.version, species: plugin.species }, 'its');
  const classes = plugin.species(BASES);
  if (!Array.isArray(classes) || classes.length === 0) {
    throw new Error('its species() must return a list of one or more classes');
  }
  for (const Species of classes) {
    if (!(Species?.prototype instanceof Monster || Species?.prototype instanceof Spell)) {
      throw new Error('each species must be a class that extends the Monster or Spell it was handed');
    }
    const { name, species, description, aliases } = Species;
    check(staticsSchema, { species, description, aliases }, `${name || 'a class'}'s static`);
  }
  return classes;
}

function check(schema: z.ZodType, value: unknown, owner: string): void {
  const issue = schema.safeParse(value).error?.issues[0];
  if (issue) throw new Error(`${owner} "${issue.path.join('.')}" ${issue.message}`);
}
