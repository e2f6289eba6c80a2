import { cardGame } from './games/mtcg/index.js';

export type { ServerOptions } from './api/settings.js';
export type { Storage } from './db/open.js';
export type { Game, Outcome } from './games/game.js';
export type { Board } from './games/moves/board.js';
export type { BattleCard as Card, Effect, Monster, Role, Spell } from './games/mtcg/card.js';
export type { CardData, CardType, Element } from './games/mtcg/card-data.js';
export type { CardSeat as Seat } from './games/mtcg/entry.js';
export type { BaseClasses, Plugin, SpeciesClass } from './games/mtcg/plugin.js';
export type { GamePlugin, PluginGame, PluginMoveGame, PluginResult } from './games/plugins/types.js';
export type { Roll } from './games/random.js';
export { war } from './games/war/index.js';
export { type RunningServer, startServer } from './server/start.js';

/** Monster Trading Cards, with the built-in species. */
export const mtcg = cardGame();
