import { z } from 'zod';
import { formatOf } from '../../../api/accept.js';
import { battleReply, headersOf, summariesOf } from '../../../api/battle-reply.js';
import * as field from '../../../api/input/fields.js';
import { accountNamed, idOfShownName } from '../../../api/lookups.js';
import { cutPage, linkTo, pageParameters, readInSlices } from '../../../api/paging.js';
import { JSON_TYPE, Reply, route, TEXT_OR_JSON, TYPE_OF_FORMAT } from '../../../api/route.js';
import { isLong } from '../../../battles/history.js';
import { reportAgain } from '../../../battles/play.js';
import { hiddenSeatsOf } from '../../../contests/entries/secrets.js';
import { AFTER_EVERY_BATTLE, type Battle } from '../../../db/queries/battles.js';
import { listRunning } from '../../../db/queries/running.js';
import type { GameList } from '../../../games/game-list.js';
import { recordSchemaOf, recordSummarySchema } from '../../../games/record.js';
import { Refusal } from '../../../lib/refusal.js';
import { turnSchema, turnsOf, turnsReply } from './turn.js';
import { UUID, watchedBattleOf } from './watching.js';

export const pastBattleRoutes = (games: GameList, everyGame: readonly string[]) => [
  route({
    method: 'GET',
    path: '/battles',
    name: 'getBattles',
    summary: 'Your battles, newest first: the finished without their rounds, or the Turns of the running',
    access: 'player',
    query: z.object({
      player: field.anotherPlayer,
      game: field.oneOf(everyGame).optional(),
      opponent: field.anyUsername.optional(),
      status: field.oneOf(['finished', 'running']).optional().describe('Without it, finished.'),
      ...pageParameters(UUID),
    }),
    // A filter may have to pass over all of a player's battles.
    cost: ({ game, opponent }) => ((game ?? opponent) === undefined ? undefined : 'large'),
    answer: z.union([z.array(recordSummarySchema), z.array(turnSchema)]),
    errors: ['unknown_player', 'not_your_account'],
    async handle(call) {
      const { app, query } = call;
      const opponentId = await idOfShownName(app.db, query.opponent);
      const wanted = {
        playerId: (await accountNamed(call, query.player)).id,
        game: query.game,
        opponentId,
      };
      if (query.status === 'running') {
        const asked = { player: wanted.playerId, game: query.game, limit: query.limit + 1 };
        const { shown, headers } = cutPage(
          call,
          await listRunning(app.db, asked, opponentId, query.cursor ?? AFTER_EVERY_BATTLE),
          String,
        );
        const viewer = { player: call.caller.id, format: 'json' as const };
        const { texts, endsEarlyAt } = await turnsOf(app, shown, viewer, ({ ending }) => !ending);
        return turnsReply(texts, 'json', endsEarlyAt ? { Link: linkTo(call, endsEarlyAt, 'next') } : headers);
      }
      const battles = await readInSlices<Battle>(query.limit, (after, count) =>
        app.history.list(wanted, after?.id ?? query.cursor ?? AFTER_EVERY_BATTLE, count),
      );
      const { shown, headers } = cutPage(call, battles, ({ id }) => id);
      return new Reply(JSON_TYPE, summariesOf(shown), headers);
    },
  }),
  route({
    method: 'GET',
    path: '/battles/{id}',
    name: 'getBattle',
    summary: "A finished battle's log or record, for its players and the admin. A tournament's is for anyone",
    access: 'anyone',
    query: z.object({ format: field.format }),
    answer: recordSchemaOf(games),
    answersIn: TEXT_OR_JSON,
    errors: ['not_your_battle', 'battle_running', 'game_not_loaded'],
    async handle(call) {
      const { app, request, query } = call;
      const found = await watchedBattleOf(call);
      // Reading it settles one whose time has run out.
      const battle = found.reason === 'running' ? (await app.referee.read(found.id)).battle : found;
      if (battle.reason === 'running')
        throw new Refusal(
          'battle_running',
          `This battle has not ended. GET /battles/${battle.id}/turn shows how it stands.`,
        );
      const format = formatOf(request, query.format, 'plain');
      const hiddenSeats = await hiddenSeatsOf(app.db, battle, call.caller);
      const reply = () =>
        app.history.withMoves(battle, 'record', async (whole) =>
          battleReply({ ...(await reportAgain(app.pool, whole, format)), hiddenSeats }, format),
        );
      if (!isLong(battle)) return reply();
      // As a body in pieces, it is made only once it can be sent.
      const body = {
        async *[Symbol.asyncIterator]() {
          yield (await reply()).body as string;
        },
      };
      return new Reply(TYPE_OF_FORMAT[format], body, headersOf(battle));
    },
  }),
];
