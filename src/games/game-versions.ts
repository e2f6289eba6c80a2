import { z } from 'zod';
import type { Game, PluginId } from './game.js';
import { BUILT_IN_GAMES, GameList, type Rules, registryWith } from './game-list.js';
import { Bestiary, BUILT_IN_BESTIARY } from './mtcg/bestiary.js';
import { type SpeciesClass, speciesOf } from './mtcg/plugin.js';
import { checkShape, label } from './plugins/shapes.js';
import type { GamePlugin, Plugin } from './plugins/types.js';

/** One version of a plugin, checked and ready to play. */
export interface LoadedPlugin {
  id: PluginId;
  species: readonly SpeciesClass[];
  games: readonly Game[];
}

/** Throws if the plugin is malformed. */
export async function readPlugin(plugin: Plugin | GamePlugin): Promise<LoadedPlugin> {
  const { name, version, games } = plugin;
  checkShape(z.object({ name: label, version: label }), { name, version }, 'its');
  const hasSpecies = 'species' in plugin && plugin.species !== undefined;
  if (!hasSpecies && games === undefined) throw new Error('it has neither "species" nor "games"');
  const id = { Name: name, Version: version };
  return {
    id,
    species: hasSpecies ? speciesOf(plugin) : [],
    // Loaded late, since its schema compiler would slow every start.
    games: games === undefined ? [] : (await import('./plugins/game.js')).gamesOf(games, id),
  };
}

/**
 * Every loaded version of every plugin. The last version of each plays new battles, and the others
 * replay their own.
 *
 * @example
 * const versions = new GameVersions([await readPlugin(older), await readPlugin(newer)]);
 * versions.find({ game: 'blotto', rulesVersion: 1, plugins: [{ Name: 'blotto', Version: '1.0.0' }] });
 */
export class GameVersions {
  /** What new battles are played with. */
  readonly games: GameList<Game>;
  readonly bestiary: Bestiary;
  readonly #current: readonly LoadedPlugin[];
  readonly #olderGames = new Map<string, GameList<Game>>();

  /** Throws if names clash. */
  constructor(readonly plugins: readonly LoadedPlugin[] = []) {
    const twin = plugins.find((plugin) => this.#loaded(plugin.id) !== plugin)?.id;
    if (twin)
      throw new Error(
        `another plugin is already named "${twin.Name}", with the same version ${twin.Version}`,
      );
    this.#current = [...new Map(plugins.map((plugin) => [plugin.id.Name, plugin])).values()];
    this.bestiary = bestiaryOf(this.#current);
    this.games = registryOf(this.#current, this.bestiary);
  }

  /** The game that plays by exactly these rules, or a sentence that says what is missing. */
  find(rules: Rules): Game | string {
    const needed = rules.plugins.map((id) => this.#loaded(id));
    const isOlder = needed.some((plugin) => plugin && !this.#current.includes(plugin));
    if (!isOlder) return this.games.find(rules);
    const key = JSON.stringify(rules.plugins);
    const plugins = needed.filter((plugin) => plugin !== undefined);
    const games = this.#olderGames.get(key) ?? registryOf(plugins, bestiaryOf(plugins));
    this.#olderGames.set(key, games);
    return games.find(rules);
  }

  #loaded({ Name, Version }: PluginId): LoadedPlugin | undefined {
    return this.plugins.find(({ id }) => id.Name === Name && id.Version === Version);
  }
}

function bestiaryOf(plugins: readonly LoadedPlugin[]): Bestiary {
  const withSpecies = plugins.filter(({ species }) => species.length > 0);
  if (withSpecies.length === 0) return BUILT_IN_BESTIARY;
  return new Bestiary(
    withSpecies.map(({ id, species }) => ({ name: id.Name, version: id.Version, species: () => species })),
  );
}

function registryOf(plugins: readonly LoadedPlugin[], bestiary: Bestiary): GameList<Game> {
  const added = plugins.flatMap(({ games }) => games);
  for (const game of added) {
    const holder = [...BUILT_IN_GAMES.games, ...added].find(({ name }) => name === game.name);
    if (holder === game) continue;
    const owner = holder?.plugin ? `the plugin "${holder.plugin.Name}"` : 'a built-in game';
    throw new Error(`the game name "${game.name}" is taken by ${owner}`);
  }
  return new GameList(
    [...registryWith(bestiary).games, ...added].map(playingTwice),
    plugins.map(({ id }) => id),
  );
}

/** Only a seed and two entries are stored, so a result that a plugin does not give again must not count. */
function playingTwice(game: Game): Game {
  return {
    ...game,
    play(seats, seed) {
      const outcome = game.play(seats, seed);
      if (outcome.plugins.length === 0) return outcome;
      const again = game.play(seats, seed);
      const changed =
        outcome.winner !== again.winner ? 'winner' : outcome.checksum !== again.checksum && 'rounds';
      if (changed) throw notPure(changed);
      return outcome;
    },
  };
}

export function notPure(part: string): Error {
  return new Error(
    `it is not pure: played twice, its ${part} changed. Keep nothing between battles, and take every chance from roll()`,
  );
}
