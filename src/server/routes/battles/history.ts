import { z } from 'zod';
import { reportAgain } from '../../../battles/play.js';
import { AFTER_EVERY_BATTLE, type Battle } from '../../../db/queries/battles.js';
import type { GameList } from '../../../games/game-list.js';
import { recordSchemaOf, recordSummarySchema } from '../../../games/record.js';
import { excerpt, Refusal } from '../../../lib/refusal.js';
import { formatOf } from '../../api/accept.js';
import * as field from '../../api/input/fields.js';
import { cutPage, pageParameters, readInSlices } from '../../api/paging.js';
import { JSON_TYPE, Reply, route, TEXT_OR_JSON } from '../../api/route.js';
import { accountNamed, idOfShownName } from '../lookups.js';
import { battleReply, summariesOf } from './reply.js';

const UUID = /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/;

export const pastBattleRoutes = (games: GameList, everyGame: readonly string[]) => [
  route({
    method: 'GET',
    path: '/battles',
    name: 'getBattles',
    summary: 'Your battles, newest first, without their rounds',
    access: 'player',
    query: z.object({
      player: field.anotherPlayer,
      game: field.oneOf(everyGame).optional(),
      opponent: field.anyUsername.optional(),
      ...pageParameters(UUID),
    }),
    // A filter may have to pass over all of a player's battles.
    cost: ({ game, opponent }) => ((game ?? opponent) === undefined ? undefined : 'large'),
    answer: z.array(recordSummarySchema),
    errors: ['unknown_player', 'not_your_account'],
    async handle(call) {
      const { app, query } = call;
      const opponentId = await idOfShownName(app.db, query.opponent);
      const wanted = {
        playerId: (await accountNamed(call, query.player)).id,
        game: query.game,
        opponentId,
      };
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
    summary: "A battle's log or record again, for its players and the admin",
    access: 'player',
    query: z.object({ format: field.format }),
    answer: recordSchemaOf(games),
    answersIn: TEXT_OR_JSON,
    errors: ['unknown_battle', 'not_your_battle'],
    async handle({ app, request, caller, param, query }) {
      const id = param.toLowerCase();
      const battle = UUID.test(id) && (await app.history.find(id));
      if (!battle) throw new Refusal('unknown_battle', `No battle has the id ${excerpt(param)}.`);
      if (!caller.isAdmin && !battle.players.some((player) => player.id === caller.id)) {
        throw new Refusal('not_your_battle', `You did not play in battle ${id}.`);
      }
      const format = formatOf(request, query.format, 'plain');
      return battleReply(await reportAgain(app.pool, battle, format), format);
    },
  }),
];
