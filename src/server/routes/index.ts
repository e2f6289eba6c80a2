import type { Route } from '../../api/route.js';
import type { Settings } from '../../api/settings.js';
import { gradesRoute } from '../../contests/routes/grades.js';
import { tournamentRoutes } from '../../contests/routes/manage.js';
import { matchRoutes } from '../../contests/routes/matches.js';
import { tournamentEntryRoutes } from '../../contests/routes/own-entry.js';
import { tournamentRecordRoute } from '../../contests/routes/record.js';
import { referenceRoutes } from '../../contests/routes/references.js';
import { enteringRoutes } from '../../contests/routes/send-entry.js';
import { sourcesRoute } from '../../contests/routes/sources.js';
import { standingsRoute } from '../../contests/routes/standings.js';
import { submissionRoutes } from '../../contests/routes/submissions.js';
import { tryRoute } from '../../contests/routes/tries.js';
import { cardRoutes } from '../../economy/routes/cards.js';
import { coinRoutes } from '../../economy/routes/coins.js';
import { dealRoutes } from '../../economy/routes/deals.js';
import { oddsRoute } from '../../economy/routes/odds.js';
import { shopRoutes } from '../../economy/routes/shop.js';
import type { GameList } from '../../games/game-list.js';
import { aboutRoutes } from './about.js';
import { pastBattleRoutes } from './battles/history.js';
import { moveRoutes } from './battles/moves.js';
import { outputRoute } from './battles/output.js';
import { pastTurnsRoute } from './battles/past-turns.js';
import { battleRoutes } from './battles/requests.js';
import { eventsRoute } from './events.js';
import { friendRoutes } from './friends.js';
import { moderationRoutes } from './moderation.js';
import { rosterPreviewRoute, rosterRoute } from './roster.js';
import { sessionRoutes } from './sessions.js';
import { spectatorRoutes } from './spectators.js';
import { statsRoutes } from './stats.js';
import { userRoutes } from './users.js';

/** The route table, in the order of the docs page. The `storedGames` have stats, even if their plugin is gone. */
export function routesFor(settings: Settings, games: GameList, storedGames: readonly string[] = []): Route[] {
  const everyGame = [...new Set([...games.names, ...storedGames])];
  const declared = [
    ...sessionRoutes,
    ...userRoutes,
    ...shopRoutes(settings),
    ...cardRoutes,
    ...battleRoutes(games, settings.defaultGame),
    ...pastBattleRoutes(games, everyGame),
    ...moveRoutes(everyGame),
    outputRoute,
    pastTurnsRoute,
    oddsRoute,
    ...statsRoutes(everyGame, settings.defaultGame),
    ...tournamentRoutes(games, settings.defaultGame),
    ...enteringRoutes(games),
    tryRoute(games),
    ...submissionRoutes,
    ...referenceRoutes,
    ...tournamentEntryRoutes,
    standingsRoute,
    ...matchRoutes(games),
    tournamentRecordRoute,
    ...spectatorRoutes,
    gradesRoute,
    sourcesRoute,
    ...dealRoutes,
    ...friendRoutes,
    eventsRoute,
    ...coinRoutes,
    ...moderationRoutes,
    rosterRoute,
    rosterPreviewRoute,
  ];
  const routes = settings.closedRegistration && !settings.public ? declared.map(forMembers) : declared;
  // A health check must not wait behind the players.
  return [...routes, ...aboutRoutes(routes, games).map((about): Route => ({ cost: () => 'none', ...about }))];
}

/** Closes what a visitor without a token could otherwise read: the tournaments, and their battles. */
function forMembers(route: Route): Route {
  const { access, path } = route;
  const isForVisitors = access === 'anyone' || (access === 'open' && path.startsWith('/tournaments'));
  return isForVisitors ? { ...route, access: 'player' } : route;
}
