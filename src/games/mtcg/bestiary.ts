import type { PluginId } from '../game.js';
import { builtInSpecies } from './built-in-species.js';
import { type BattleCard, Spell } from './card.js';
import type { CardData, CardType } from './card-data.js';
import { ELEMENT_WORDS } from './elements.js';
import { type SpeciesClass, type SpeciesPlugin, speciesOf } from './plugin.js';

export interface SpeciesInfo {
  Species: string;
  Type: CardType;
  Description: string;
  Aliases: string[];
  /** `null` for a built-in species. */
  Plugin: PluginId | null;
}

/** The species as plain data, which can be sent to a thread that runs no plugin code. */
export type Catalogue = readonly SpeciesInfo[];

/**
 * The species that can fight: the built-in ones and those of some plugins.
 *
 * @example
 * const bestiary = new Bestiary([swamp]);
 * cardGame(bestiary).play(seats, seed);
 */
export class Bestiary {
  readonly #species = new Map<string, { Species: SpeciesClass; info: SpeciesInfo }>();
  readonly #plugins: PluginId[] = [];

  /** Throws if a plugin is malformed, or uses a species name that is taken. */
  constructor(plugins: readonly SpeciesPlugin[] = []) {
    for (const Species of speciesOf(builtInSpecies)) this.#register(Species, null);
    for (const plugin of plugins) {
      const pluginId = { Name: plugin.name, Version: plugin.version };
      for (const Species of speciesOf(plugin)) this.#register(Species, pluginId);
      this.#plugins.push(pluginId);
    }
  }

  get catalogue(): Catalogue {
    return [...this.#species.values()].map(({ info }) => info);
  }

  /** Brings a stored card to life, as a frozen instance of its species. */
  summon(data: CardData): BattleCard {
    const entry = this.#species.get(data.Species);
    if (!entry) {
      throw new Error(`${data.Name} is of the species "${data.Species}", whose plugin is not loaded`);
    }
    const card = Object.freeze(new entry.Species(data));
    if (!isTrueTo(card, data)) throw new Error(`The species "${data.Species}" alters its own card`);
    return card;
  }

  /** The plugins that these cards need, sorted by name so that the order of loading plays no part. */
  pluginsBehind(cards: readonly CardData[]): PluginId[] {
    return this.#plugins
      .filter((pluginId) => cards.some((card) => this.#species.get(card.Species)?.info.Plugin === pluginId))
      .sort((a, b) => (a.Name < b.Name ? -1 : 1));
  }

  #register(Species: SpeciesClass, pluginId: PluginId | null): void {
    const info: SpeciesInfo = {
      Species: Species.species,
      Type: Species.prototype instanceof Spell ? 'spell' : 'monster',
      Description: Species.description,
      Aliases: [...(Species.aliases ?? [])],
      Plugin: pluginId,
    };
    for (const word of [info.Species, ...info.Aliases]) this.#refuseIfTaken(word);
    this.#species.set(info.Species, { Species, info });
  }

  #refuseIfTaken(word: string): void {
    if (ELEMENT_WORDS.has(word)) throw new Error(`"${word}" names an element, so it cannot name a species`);
    const holder = this.catalogue.find((info) => info.Species === word || info.Aliases.includes(word));
    if (!holder) return;
    const owner = holder.Plugin ? `the plugin "${holder.Plugin.Name}"` : 'a built-in species';
    throw new Error(`the species name "${word}" is taken by ${owner}`);
  }
}

/** Each once, sorted by name. */
export function pluginsOfSpecies(species: readonly string[], catalogue: Catalogue): PluginId[] {
  const needed = catalogue.flatMap(({ Species, Plugin }) =>
    Plugin && species.includes(Species) ? [Plugin] : [],
  );
  return [...new Map(needed.map((id) => [id.Name, id])).values()].sort((a, b) => (a.Name < b.Name ? -1 : 1));
}

function isTrueTo(card: BattleCard, data: CardData): boolean {
  return (
    card.name === data.Name &&
    card.damage === data.Damage &&
    card.type === data.Type &&
    card.element === data.Element &&
    card.species === data.Species
  );
}

/** The bestiary of a server without plugins. */
export const BUILT_IN_BESTIARY = new Bestiary();
