import type { Outcome, Pair, Game as Rules } from '../game.js';
import { war as warRules } from '../war/index.js';
import type { Bestiary } from './bestiary.js';
import type { CardSeat } from './entry.js';
import { cardGame } from './index.js';

/** A game as the package exports it. Every seat has a `Deck`, which is empty in a game that needs none. */
export interface Game extends Pick<Rules, 'name' | 'rulesVersion' | 'roundSchema'> {
  needsDeck: boolean;
  /** Pure: the same seats and hex seed always give the same outcome. */
  play(seats: Pair<CardSeat>, seed: string, bestiary?: Bestiary): Outcome;
}

/** Monster Trading Cards. */
export const mtcg: Game = {
  ...cardGame(),
  needsDeck: true,
  play: (seats, seed, bestiary) => cardGame(bestiary).play(seats, seed),
};

/** WAR. */
export const war: Game = { ...warRules, needsDeck: false };
