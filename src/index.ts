export type { Storage } from './db/open.js';
export type { Game, Outcome, Seat } from './games/game.js';
export type { Card, Effect, Monster, Role, Spell } from './games/mtcg/card.js';
export type { CardData, CardType, Element } from './games/mtcg/card-data.js';
export type { BaseClasses, Plugin, SpeciesClass } from './games/mtcg/plugin.js';
export { mtcg, war } from './games/registered.js';
export type { ServerOptions } from './server/settings.js';
export { type RunningServer, startServer } from './server/start.js';
