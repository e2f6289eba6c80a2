import type { Game } from './game.js';
import * as registered from './registered.js';

/**
 * Every game, by name.
 *
 * @example
 * GAMES.get('war')?.play(seats, 'c0ffee').log();
 */
export const GAMES: ReadonlyMap<string, Game> = new Map(
  Object.values<Game>(registered).map((game) => [game.name, game]),
);
