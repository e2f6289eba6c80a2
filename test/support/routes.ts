import { registryWith } from '../../src/games/game-list.js';
import { routesFor } from '../../src/server/routes/index.js';
import { DEFAULTS } from '../../src/server/settings.js';

/** The route table of a server with default flags and no plugins. */
export const ROUTES = routesFor(DEFAULTS, registryWith());
