import { connect4 } from './connect4.js';
import type { Game } from './game.js';
import { GameList } from './game-list.js';
import { CARD_GAME, cardGameWith } from './mtcg/index.js';
import { war } from './war/index.js';

/** The course's script names no game, so this is the default of `--default-game`. */
export const COURSE_GAME = CARD_GAME;

/** The keys by which a plugin adds to a built-in game. */
export const EXTENSION_KEYS = ['species'];

/** One entry for each version of their rules, with what these plugins add to them. */
export function builtInGames(plugins: readonly object[] = []): Game[] {
  return [cardGameWith(plugins), war, connect4];
}

export const BUILT_IN_GAMES = new GameList(builtInGames(), []);
