import type { Game, PluginId } from './game.js';
import { type Bestiary, BUILT_IN_BESTIARY } from './mtcg/bestiary.js';
import { cardGame } from './mtcg/index.js';
import { war } from './war/index.js';

/** What a battle was played under. It shows the same rounds only under all of it again. */
export interface Rules {
  game: string;
  rulesVersion: number;
  plugins: readonly PluginId[];
}

/**
 * The games that a server or a command can play, with the plugins that it has loaded.
 *
 * @example
 * registryWith().current('war').play(seats, 'c0ffee').log();
 */
export class Registry {
  readonly names: readonly string[];

  /** @param games Of several versions of one game, the last plays, and the others only replay. */
  constructor(
    readonly games: readonly Game[],
    readonly plugins: readonly PluginId[],
  ) {
    this.names = [...new Set(games.map(({ name }) => name))];
  }

  /** The version that new battles are played with. */
  current(name: string): Game {
    const game = this.games.findLast((game) => game.name === name);
    if (!game) throw new Error(`There is no game called ${name}.`);
    return game;
  }

  /** The game that plays by exactly these rules, or a sentence that says what is missing. */
  find({ game: name, rulesVersion, plugins }: Rules): Game | string {
    if (!this.names.includes(name)) return `The game "${name}" is not one of ${this.names.join(', ')}.`;
    for (const { Name, Version } of plugins) {
      const loaded = this.plugins.find((plugin) => plugin.Name === Name);
      if (loaded?.Version === Version) continue;
      const state = loaded ? `version ${loaded.Version} is loaded` : 'load it with --plugin';
      return `The battle needs the plugin ${Name} ${Version}; ${state}.`;
    }
    return (
      this.games.find((game) => game.name === name && game.rulesVersion === rulesVersion) ??
      `The battle needs version ${rulesVersion} of the ${name} rules; this release has version ${this.current(name).rulesVersion}.`
    );
  }
}

/** The built-in games, one entry for each version of their rules, with the species of `bestiary`. */
export function registryWith(bestiary: Bestiary = BUILT_IN_BESTIARY): Registry {
  return new Registry([cardGame(bestiary), war], bestiary.plugins);
}
