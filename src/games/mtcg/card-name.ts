import type { Roll } from '../random.js';
import type { Catalogue, SpeciesInfo } from './bestiary.js';
import { type CardData, ELEMENTS, type Element } from './card-data.js';
import { ELEMENT_WORDS } from './elements.js';

export interface NewCard {
  Id: string;
  Name: string;
  Damage: number;
  Description?: string | null | undefined;
}

/** Anything but a letter, or a change of case as in `Water|Goblin` and `WATER|Goblin`. */
const WORD_BREAK = /[^\p{L}\p{M}]+|(?<=\p{Ll})(?=\p{Lu})|(?<=\p{Lu})(?=\p{Lu}\p{Ll})/u;

const PLURALS = [
  [/s$/, ''],
  [/(?<=[osxz]|[cs]h)es$/, ''],
  [/ves$/, 'f'],
  [/ies$/, 'y'],
] as const;

/**
 * Makes a card. The first word of its name gives the element, and the last the species.
 *
 * @example
 * makeCard({ Id: 'a', Name: 'WaterGoblin', Damage: 10 }, bestiary.catalogue);
 * // { Type: 'monster', Element: 'water', Species: 'goblin', ... }
 */
export function makeCard({ Id, Name, Damage, Description }: NewCard, catalogue: Catalogue): CardData {
  const words = wordsOf(Name, catalogue);
  const species = speciesNamed(words.at(-1) ?? '', catalogue) ?? speciesNamed('monster', catalogue);
  if (!species) throw new Error('The catalogue lacks the plain monster');
  return {
    Id,
    Name,
    Damage,
    Type: species.Type,
    Element: ELEMENT_WORDS.get(words[0] ?? '') ?? 'normal',
    Species: species.Species,
    Description: Description ?? species.Description,
  };
}

/** A name such as `WaterGoblin`, of any element and any species of the catalogue. */
export function randomCardName(catalogue: Catalogue, roll: Roll): string {
  const element = ELEMENTS[roll(ELEMENTS.length)] as Element;
  const { Species } = catalogue[roll(catalogue.length)] as SpeciesInfo;
  const words = [element === 'normal' ? 'regular' : element, Species];
  return words.map((word) => word.charAt(0).toUpperCase() + word.slice(1)).join('');
}

function wordsOf(name: string, catalogue: Catalogue): string[] {
  const words = name
    .normalize('NFKC')
    .split(WORD_BREAK)
    .filter(Boolean)
    .map((word) => word.toLowerCase());
  const [only, second] = words;
  return only && !second ? splitCompound(only, catalogue) : words;
}

/** `watergoblin` is two words, but `firefly` is one, since no species is called `fly`. */
function splitCompound(word: string, catalogue: Catalogue): string[] {
  if (speciesNamed(word, catalogue)) return [word];
  for (const element of ELEMENT_WORDS.keys()) {
    const rest = word.slice(element.length);
    if (word.startsWith(element) && speciesNamed(rest, catalogue)) return [element, rest];
  }
  return [word];
}

/** A word that names no species may be the plural of one, as `elves` is. */
function speciesNamed(word: string, catalogue: Catalogue): SpeciesInfo | undefined {
  const spellings = [word, ...PLURALS.map(([ending, singular]) => word.replace(ending, singular))];
  return spellings.map((spelling) => speciesSpelt(spelling, catalogue)).find(Boolean);
}

function speciesSpelt(word: string, catalogue: Catalogue): SpeciesInfo | undefined {
  return catalogue.find((info) => info.Species === word || info.Aliases.some((alias) => alias === word));
}
