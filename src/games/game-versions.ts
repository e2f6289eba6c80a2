import { z } from 'zod';
import { builtInGames, EXTENSION_KEYS } from './built-in.js';
import { type Game, notPure, type PluginId } from './game.js';
import { GameList, type Rules } from './game-list.js';
import { checkShape, label } from './plugins/shapes.js';
import type { GamePlugin } from './plugins/types.js';

/** One version of a plugin, checked and ready to play. */
export interface LoadedPlugin {
  id: PluginId;
  /** As its file exports it. */
  exported: object;
  games: readonly Game[];
}

/** Throws if the plugin is malformed. */
export async function readPlugin(exported: Partial<GamePlugin>): Promise<LoadedPlugin> {
  const { name = '', version = '', games } = exported;
  checkShape(z.object({ name: label, version: label }), { name, version }, 'its');
  if (games === undefined && !EXTENSION_KEYS.some((key) => key in exported))
    throw new Error(`it has neither "${EXTENSION_KEYS.join('", "')}" nor "games"`);
  const id = { Name: name, Version: version };
  // Loaded late, since its schema compiler would slow every start.
  return {
    id,
    exported,
    games: games === undefined ? [] : (await import('./plugins/game.js')).gamesOf(games, id),
  };
}

/**
 * The games under every loaded version of every plugin. The last version of each plays new battles, and the
 * others replay their own.
 *
 * @example
 * const versions = new GameVersions([await readPlugin(older), await readPlugin(newer)]);
 * versions.find({ game: 'blotto', rulesVersion: 1, plugins: [{ Name: 'blotto', Version: '1.0.0' }] });
 */
export class GameVersions {
  /** What new battles are played with. */
  readonly games: GameList<Game>;
  readonly #current: readonly LoadedPlugin[];
  readonly #olderGames = new Map<string, GameList<Game>>();

  /** Throws if the names of plugins or of species clash. */
  constructor(readonly plugins: readonly LoadedPlugin[] = []) {
    const twin = plugins.find((plugin) => this.#loaded(plugin.id) !== plugin)?.id;
    if (twin)
      throw new Error(
        `another plugin is already named "${twin.Name}", with the same version ${twin.Version}`,
      );
    this.#current = [...new Map(plugins.map((plugin) => [plugin.id.Name, plugin])).values()];
    this.games = gamesWith(this.#current);
  }

  /** The game that plays by exactly these rules. Throws a sentence that says what is missing. */
  find(rules: Rules): Game {
    const needed = rules.plugins.flatMap((id) => this.#loaded(id) ?? []);
    if (needed.every((plugin) => this.#current.includes(plugin))) return this.games.find(rules);
    const key = JSON.stringify(rules.plugins);
    const games = this.#olderGames.get(key) ?? gamesWith(needed);
    this.#olderGames.set(key, games);
    return games.find(rules);
  }

  #loaded({ Name, Version }: PluginId): LoadedPlugin | undefined {
    return this.plugins.find(({ id }) => id.Name === Name && id.Version === Version);
  }
}

function gamesWith(plugins: readonly LoadedPlugin[]): GameList<Game> {
  const added = plugins.flatMap(({ games }) => games);
  const all = [...builtInGames(plugins.map(({ exported }) => exported)), ...added];
  return new GameList(
    all.map(playingTwice),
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
      if (outcome.winner !== again.winner) throw notPure('winner');
      if (outcome.checksum !== again.checksum) throw notPure('rounds');
      if (String(outcome.scores) !== String(again.scores)) throw notPure('scores');
      return outcome;
    },
  };
}
