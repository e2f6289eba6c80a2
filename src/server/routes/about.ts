import { z } from 'zod';
import { isFromBrowser, VARIES } from '../../api/accept.js';
import { Reply, type Route, route } from '../../api/route.js';
import type { Settings } from '../../api/settings.js';
import { COURSE_GAME } from '../../games/built-in.js';
import type { GameList } from '../../games/game-list.js';
import { PlayFailed } from '../../lib/errors.js';
import { VERSION } from '../../lib/version.js';
import { docsAsset, docsPage } from '../api/docs-page.js';
import { openApi } from '../api/openapi.js';
import { siteFile, sitePage } from '../api/site.js';

const limits = z.object({
  Registrations: z.int().nullable().describe('An hour from one address; 0 if only the admin may register.'),
  Waiting: z.int().describe('Open battle requests of one player.'),
  Connections: z.int(),
  RatedPerPair: z.int().nullable().describe('Rated battles of two players in one game and UTC day.'),
  DailyCoins: z.int(),
});

function limitsOf(settings: Settings): z.output<typeof limits> {
  const registrations = settings.tokens === 'secure' ? settings.maxRegistrations : null;
  return {
    Registrations: settings.closedRegistration ? 0 : registrations,
    Waiting: settings.maxWaiting,
    Connections: settings.maxConnections,
    RatedPerPair: settings.ratedPerPair ?? null,
    DailyCoins: settings.dailyCoins,
  };
}

/** The routes that describe the server, and so need to know the others. */
export function aboutRoutes(others: readonly Route[], games: GameList): Route[] {
  let description: Reply | undefined;
  const routes: Route[] = [
    route({
      method: 'GET',
      path: '/',
      name: 'getIndex',
      summary: "Where to start, and this server's limits. A browser gets the site",
      access: 'open',
      answer: z.object({
        Name: z.string(),
        Version: z.string(),
        Docs: z.string(),
        OpenApi: z.string(),
        Start: z.array(z.string()),
        DefaultGame: z.string().describe('The game of a request that names none.'),
        Public: z.boolean().describe('Whether anyone may see the scoreboard, the players and every battle.'),
        Limits: limits,
      }),
      answersIn: ['application/json', 'text/html'],
      handle({ app, request }) {
        if (isFromBrowser(request)) return sitePage(request);
        const { defaultGame } = app.settings;
        const forDeck = defaultGame === COURSE_GAME ? ['POST /transactions/packages', 'PUT /deck'] : [];
        const Start = ['POST /users', 'POST /sessions', ...forDeck, 'POST /battles'];
        const Limits = limitsOf(app.settings);
        return Reply.json(
          {
            Name: 'mtcg',
            Version: VERSION,
            Docs: '/docs',
            OpenApi: '/openapi.json',
            Start,
            DefaultGame: defaultGame,
            Public: app.settings.public,
            Limits,
          },
          VARIES,
        );
      },
    }),
    route({
      method: 'GET',
      path: '/health',
      name: 'getHealth',
      summary: 'Whether this server can play and store battles, and how many battle requests wait on it',
      access: 'open',
      answer: z.object({
        Status: z.literal('ok'),
        Waiting: z.int(),
        PluginsDown: z.array(z.string()).optional().describe('Plugins whose battles are refused just now.'),
      }),
      async handle({ app }) {
        await app.db.health.check();
        const { fault, pluginsDown } = app.pool;
        if (fault) throw new PlayFailed('no battle thread can be started');
        const PluginsDown = pluginsDown.length > 0 ? pluginsDown : undefined;
        return { Status: 'ok' as const, Waiting: app.matchmaker.waiting, PluginsDown };
      },
    }),
    route({
      method: 'GET',
      path: '/openapi.json',
      name: 'getOpenApi',
      summary: 'This API as OpenAPI 3.1',
      access: 'open',
      answer: z.looseObject({}),
      handle() {
        description ??= Reply.json(openApi([...others, ...routes], games));
        return description;
      },
    }),
    route({
      method: 'GET',
      path: '/docs',
      name: 'getDocs',
      summary: 'A page to read and try the API',
      access: 'open',
      answersIn: ['text/html'],
      handle: () => docsPage(),
    }),
    route({
      method: 'GET',
      path: '/docs/{file}',
      name: 'getDocsFile',
      summary: "That page's scripts and styles",
      access: 'open',
      answersIn: ['text/*'],
      errors: ['unknown_route'],
      handle: ({ param }) => docsAsset(param),
    }),
    route({
      method: 'GET',
      path: '/site/{file}',
      name: 'getSiteFile',
      summary: "The site's script, styles and icon",
      access: 'open',
      answersIn: ['text/*', 'image/*'],
      errors: ['unknown_route'],
      handle: ({ request, param }) => siteFile(request, param),
    }),
  ];
  return routes;
}
