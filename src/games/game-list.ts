import { UserError } from '../lib/errors.js';
import type { Dialect } from './dialect.js';
import type { GameInfo, PluginId } from './game.js';

/** What a battle was played under. A replay shows the same rounds only if all of this is the same. */
export interface Rules {
  game: string;
  rulesVersion: number;
  plugins: readonly PluginId[];
  /** Set only to replay an old battle that was not played in the standard dialect. */
  dialect?: Dialect | undefined;
}

/** Leaves the rest of a battle behind, which a thread would have to copy. */
export function rulesOf({ game, rulesVersion, plugins, dialect }: Rules): Rules {
  return { game, rulesVersion, plugins, dialect };
}

/**
 * The games that can be played with one version of each plugin.
 *
 * @example
 * BUILT_IN_GAMES.current('war').play(seats, 'c0ffee').log();
 */
export class GameList<G extends GameInfo = GameInfo> {
  readonly names: readonly string[];
  /** Those that new battles are played with. */
  readonly served: readonly G[];
  /** Each game has one object, so a batch that is copied to a thread holds it only once. */
  readonly #rules = new Map<string, Rules>();

  /** @param games Of several versions of one game's rules, the last plays, and the others only replay. */
  constructor(
    readonly games: readonly G[],
    readonly plugins: readonly PluginId[],
  ) {
    this.names = [...new Set(games.map(({ name }) => name))];
    this.served = this.names.map((name) => this.current(name));
    for (const { name: game, rulesVersion, plugin } of games)
      this.#rules.set(game, { game, rulesVersion, plugins: plugin ? [plugin] : [] });
  }

  /** The version that new battles are played with. */
  current(name: string): G {
    const game = this.games.findLast((game) => game.name === name);
    if (!game)
      throw new UserError(`The game "${name}" is not one of ${this.names.join(', ')}. --plugin adds more.`);
    return game;
  }

  /** Whether its players move in turn. Otherwise it plays itself. */
  hasMoves(name: string): boolean {
    return this.current(name).clock !== undefined;
  }

  /** The rules of a new battle. Which plugins add to a built-in game is known only once it is played. */
  rulesOf(name: string): Rules {
    return this.#rules.get(this.current(name).name) as Rules;
  }

  /** The game that plays by exactly these rules. Throws a `UserError` that says what is missing. */
  find({ game: name, rulesVersion, plugins }: Rules): G {
    for (const { Name, Version } of plugins) {
      const loaded = this.plugins.find((plugin) => plugin.Name === Name);
      if (loaded?.Version === Version) continue;
      const state = loaded ? `version ${loaded.Version} is loaded` : 'load it with --plugin';
      throw new UserError(`The battle needs the plugin ${Name} ${Version}; ${state}.`);
    }
    const game = this.games.findLast(
      ({ name: own, rulesVersion: version, plugin }) =>
        own === name &&
        version === rulesVersion &&
        (!plugin || plugins.some(({ Name }) => Name === plugin.Name)),
    );
    if (game) return game;
    throw new UserError(
      `The battle needs version ${rulesVersion} of the ${name} rules; this release has version ${this.current(name).rulesVersion}.`,
    );
  }
}
