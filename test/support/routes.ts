import { DEFAULTS } from '../../src/api/settings.js';
import { BUILT_IN_GAMES } from '../../src/games/built-in.js';
import { routesFor } from '../../src/server/routes/index.js';

/** The route table of a server with default flags and no plugins. */
export const ROUTES = routesFor(DEFAULTS, BUILT_IN_GAMES);
