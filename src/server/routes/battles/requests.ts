import { z } from 'zod';
import { formatOf } from '../../../api/accept.js';
import { keyedRequest } from '../../../api/idempotency.js';
import * as field from '../../../api/input/fields.js';
import { playerNamed } from '../../../api/lookups.js';
import { entryExamples } from '../../../api/openapi-games.js';
import { type Call, route, TEXT_OR_JSON } from '../../../api/route.js';
import { ENTRY_REFUSALS } from '../../../battles/entries.js';
import { versionOf } from '../../../battles/participant.js';
import type { Format } from '../../../battles/report.js';
import { ladderRival } from '../../../contests/entries/practice-rival.js';
import type { InGame } from '../../../db/queries/callers.js';
import { type Friend, findFriend } from '../../../db/queries/friends.js';
import type { KeyedRequest } from '../../../db/queries/keys.js';
import type { Player } from '../../../db/queries/players.js';
import { countWithdrawal } from '../../../db/queries/rights.js';
import { COURSE_GAME } from '../../../games/built-in.js';
import type { GameList } from '../../../games/game-list.js';
import { colourSchema } from '../../../games/moves/board.js';
import { pluginIdSchema, recordSchemaOf } from '../../../games/record.js';
import { Refusal } from '../../../lib/refusal.js';
import { type Choices, choiceSchemas, choicesOf, meaningOf } from './choices.js';
import { turnSchema } from './turn.js';
import { type CheckedRequest, replyOfKey, waitForBattle } from './wait.js';

export const battleRoutes = (games: GameList, defaultGame: string) => [
  route({
    method: 'GET',
    path: '/games',
    name: 'getGames',
    summary: 'The games that this server hosts, and how many players wait for each',
    access: 'open',
    cost: () => 'none',
    answer: z.array(
      z.object({
        Name: z.string(),
        Description: z.string(),
        Entry: z.looseObject({}).nullable().describe('The JSON Schema of what a player sends as `Entry`.'),
        Moves: z.boolean().describe('Whether its players take turns. Otherwise it plays itself.'),
        Seats: z
          .array(z.object({ Name: z.string(), Colour: colourSchema.nullable() }))
          .optional()
          .describe('What the game calls its two seats, if it names them.'),
        Computer: z.boolean().describe('Whether there is a computer to practise against.'),
        Plugin: pluginIdSchema.nullable(),
        Waiting: z
          .int()
          .describe('Players who will meet anyone in a rated battle, on all servers. Pools are left out.'),
      }),
    ),
    handle: ({ app }) =>
      games.served.map((game) => ({
        Name: game.name,
        Description: game.description,
        Entry: game.entrySchema ? { ...game.entrySchema } : null,
        Moves: games.hasMoves(game.name),
        Seats: game.seats?.map(({ name, colour }) => ({ Name: name, Colour: colour ?? null })),
        Computer: game.hasComputer,
        Plugin: game.plugin ?? null,
        Waiting: app.matchmaker.playersWaitingFor({ game: game.name, version: versionOf(game) }),
      })),
  }),
  route({
    method: 'POST',
    path: '/battles',
    name: 'battle',
    summary: 'Wait for an opponent, and battle. Closing the connection withdraws the request',
    access: 'player',
    ...choiceSchemas(games, defaultGame),
    examples: {
      'WAR against the computer': { game: 'war', computer: 'now' },
      'Your deck against the computer': { game: COURSE_GAME, computer: 'now' },
      "This server's default game against anyone, or as the query says": {},
      'Your deck with a booster, against anyone': { game: COURSE_GAME, boost: 'dragon-1', wait: 30 },
      'WAR against anyone': { game: 'war', wait: 30 },
      'WAR against someone with the same room code': { game: 'war', pool: 'room-7f3k', wait: 30 },
      'Connect Four against the computer': { game: 'connect4', computer: 'now' },
      'A friendly battle of WAR': { game: 'war', opponent: 'blue', rated: false },
      ...entryExamples(games, ({ name }) => ({ game: name })),
    },
    idempotent: true,
    parks: true,
    answer: recordSchemaOf(games),
    created: turnSchema,
    answersIn: TEXT_OR_JSON,
    errors: [
      'unknown_player',
      'not_friends',
      'unknown_tournament',
      'not_entered',
      'tournament_closed',
      ...ENTRY_REFUSALS,
      'no_opponent',
      'no_computer',
      'game_not_loaded',
      'request_withdrawn',
      'too_many_waiting',
      'shutting_down',
      'store_replaced',
      'play_failed',
    ],
    lookAt: 'GET /battles',
    cost: (query, body) =>
      (query.opponent ?? body.opponent ?? query.ladder ?? body.ladder ?? null) === null ? 'none' : 'ordinary',
    standingIn: ({ game = defaultGame }) => game,
    async handle(call) {
      const { app, request } = call;
      const choices = choicesOf(call.query, call.body, defaultGame);
      app.entries(choices.game).refuseUnfit(choices);
      const keyed = keyedRequest(call, () => meaningOf(choices));
      // First of all: a battle that has been played is told again, even if it could not be asked for now.
      const earlier = keyed && (await replyOfKey(app, keyed, formatFor(call, choices)));
      return (
        earlier ||
        waitForBattle.bind(undefined, app, request.client, await checkedRequestOf(call, choices, keyed))
      );
    },
  }),
  route({
    method: 'DELETE',
    path: '/battles',
    name: 'withdrawRequests',
    summary: 'Withdraw all your waiting battle requests, on every server',
    access: 'player',
    query: z.object({ game: field.oneOf(games.names).optional().describe('Without it, every game.') }),
    answer: z.object({}),
    lookAt: 'whether your requests have ended',
    async handle({ app, caller, query }) {
      await app.db.commitStatement((sql) => countWithdrawal(sql, caller.id, query.game));
      // This only ends the requests on this server sooner than its next regular check would.
      await Promise.allSettled([app.matchmaker.rights.recheck(({ player }) => player === caller.id)]);
      return {};
    },
  }),
];

function formatFor({ app, request }: Call, { game, format }: Choices): Format {
  return formatOf(request, format, app.pool.games.hasMoves(game) ? 'json' : 'plain');
}

async function checkedRequestOf(
  call: Call,
  choices: Choices,
  keyed: KeyedRequest | undefined,
): Promise<CheckedRequest> {
  const { app, request, caller } = call;
  const { game, computer, ladder, opponent } = choices;
  const info = app.pool.games.current(game);
  if (computer && !ladder && !info.hasComputer)
    throw new Refusal('no_computer', `${game} has no computer to play against.`);
  const named = opponent === undefined ? undefined : await playerNamed(app.db, opponent);
  const rival = ladder
    ? await ladderRival(app, { ladder, game, player: caller.id, opponent: named })
    : undefined;
  const friend = named && !rival ? await friendOf(call, named) : undefined;
  const entry = await app.entries(game).bring(caller, choices);
  // The token's lookup knew only the query, and the body may name the game.
  const { inGame } =
    caller.inGame?.game === game
      ? caller
      : await app.tokens.callerOf(request.headers.get('authorization'), game);
  const { standing, withdrawals } = inGame as InGame;
  const rights = {
    withdrawals,
    tokenHash: caller.tokenHash,
    friendId: friend?.id,
    friendsSince: friend?.since,
    key: keyed?.key,
    fingerprint: keyed?.fingerprint,
  };
  const isFriendly = choices.rated === false;
  const waitMs = computer === 'now' ? 0 : (choices.wait ?? app.settings.wait) * 1000;
  return {
    participant: {
      player: caller.id,
      name: caller.username,
      game,
      version: versionOf(info),
      entry,
      standing,
      rights,
      isFriendly,
      poolName: choices.pool?.toLowerCase(),
    },
    opponent: friend?.id ?? null,
    format: formatFor(call, choices),
    waitMs,
    dueMs: call.dueMs + waitMs,
    keyed,
    computer,
    rival,
  };
}

async function friendOf({ app, caller }: Call, { id, username }: Player): Promise<Friend> {
  const friend = await findFriend(app.db, caller.id, id);
  if (friend?.status === 'friend') return friend;
  throw new Refusal(
    'not_friends',
    `You and ${username} are not friends. Each of you sends PUT /friends/{name} first.`,
  );
}
