export type { Storage } from './db/open.js';
export type { Outcome } from './games/game.js';
export type { Card, Effect, Monster, Role, Spell } from './games/mtcg/card.js';
export type { CardData, CardType, Element } from './games/mtcg/card-data.js';
export type { CardSeat as Seat } from './games/mtcg/entry.js';
export { type Game, mtcg, war } from './games/mtcg/exported.js';
export type { BaseClasses, Plugin, SpeciesClass } from './games/mtcg/plugin.js';
export type { ServerOptions } from './server/settings.js';
export { type RunningServer, startServer } from './server/start.js';
