import type { Registry } from '../../games/registry.js';
import type { Route } from '../route.js';
import type { Settings } from '../settings.js';
import { aboutRoutes } from './about.js';
import { battleRoutes } from './battles.js';
import { cardRoutes } from './cards.js';
import { coinRoutes } from './coins.js';
import { dealRoutes } from './deals.js';
import { eventsRoute } from './events.js';
import { friendRoutes } from './friends.js';
import { moderationRoutes } from './moderation.js';
import { oddsRoute } from './odds.js';
import { pastBattleRoutes } from './past-battles.js';
import { sessionRoutes } from './sessions.js';
import { shopRoutes } from './shop.js';
import { statsRoutes } from './stats.js';
import { tournamentResultRoutes } from './tournament-results.js';
import { tournamentRoutes } from './tournaments.js';
import { userRoutes } from './users.js';

/** The route table, in the order of the docs page. The `storedGames` have stats, even if their plugin is gone. */
export function routesFor(settings: Settings, games: Registry, storedGames: readonly string[] = []): Route[] {
  const everyGame = [...new Set([...games.names, ...storedGames])];
  const routes = [
    ...sessionRoutes,
    ...userRoutes,
    ...shopRoutes(settings),
    ...cardRoutes,
    ...battleRoutes(games),
    ...pastBattleRoutes(games, everyGame),
    oddsRoute,
    ...statsRoutes(everyGame),
    ...tournamentRoutes(games),
    ...tournamentResultRoutes(games),
    ...dealRoutes,
    ...friendRoutes,
    eventsRoute,
    ...coinRoutes,
    ...moderationRoutes,
  ];
  // A health check must not wait behind the players.
  return [...routes, ...aboutRoutes(routes, games).map((about): Route => ({ cost: () => 'none', ...about }))];
}
