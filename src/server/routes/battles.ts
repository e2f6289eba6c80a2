import { z } from 'zod';
import { findFriend } from '../../db/friends.js';
import { ENTRY_REFUSALS, entryFor, refuseUnfitChoices } from '../../economy/entries.js';
import type { Standing } from '../../games/ratings.js';
import { recordSchemaOf } from '../../games/record.js';
import type { Registry } from '../../games/registry.js';
import { Refusal } from '../../lib/refusal.js';
import type { BattleRequest, Unmatched } from '../../matchmaking/ticket.js';
import type { App } from '../app.js';
import type { Client } from '../http/message.js';
import * as field from '../input/fields.js';
import { type Call, type Reply, route } from '../route.js';
import { MAX_WAIT_SECONDS } from '../settings.js';
import { battleReply, formatOf } from './battle-reply.js';
import { entryChoices } from './cards.js';
import { playerNamed } from './lookups.js';

const parameters = (games: Registry) =>
  z.strictObject({
    game: field.gameOf(games),
    opponent: field.anyUsername
      .optional()
      .describe("A friend's name. Pairs only with that friend's request that names you."),
    ...entryChoices,
    wait: field.numberFrom(0, MAX_WAIT_SECONDS).optional().describe('Seconds. 0 pairs now or refuses.'),
    format: field.format.describe('The log as text, or the JSON record. Without it, `Accept` decides.'),
  });

export const battleRoute = (games: Registry) =>
  route({
    method: 'POST',
    path: '/battles',
    name: 'battle',
    summary: 'Wait for an opponent, and battle. Closing the connection withdraws the request',
    access: 'player',
    query: parameters(games),
    parks: true,
    answer: recordSchemaOf(games),
    answersIn: 'text/plain',
    errors: [
      'unknown_parameter',
      'unknown_player',
      'not_friends',
      ...ENTRY_REFUSALS,
      'no_opponent',
      'request_withdrawn',
      'too_many_waiting',
      'shutting_down',
      'store_replaced',
      'play_failed',
    ],
    lookAt: 'GET /battles',
    cost: ({ opponent }) => (opponent === undefined ? 'none' : 'ordinary'),
    standingIn: ({ game }) => game,
    async handle(call) {
      const { app, request, caller, query } = call;
      refuseUnfitChoices(query);
      const opponent = query.opponent === undefined ? null : await friendId(call, query.opponent);
      const entry = await entryFor(app, caller, query);
      const standing = caller.standing as Standing;
      const waitMs = (query.wait ?? app.settings.wait) * 1000;
      return park.bind(undefined, app, request.client, {
        contender: { player: caller.id, name: caller.username, game: query.game, entry, standing },
        opponent,
        format: formatOf(request, query.format),
        waitMs,
        dueMs: call.dueMs + waitMs,
      });
    },
  });

async function friendId({ app, caller }: Call, name: string): Promise<number> {
  const { id, username } = await playerNamed(app.db, name);
  if ((await findFriend(app.db, caller.id, id))?.status === 'friend') return id;
  throw new Refusal(
    'not_friends',
    `You and ${username} are not friends. Each of you sends PUT /friends/{name} first.`,
  );
}

/** A function of its own, so that its closures keep only these three alive while the request waits. */
function park({ matchmaker, settings }: App, client: Client, request: BattleRequest): Promise<Reply> {
  if (client.hungUp) throw refusalOf('withdrawn', request);
  if (matchmaker.openRequestsOf(request.contender.player) >= settings.maxWaiting) {
    throw new Refusal(
      'too_many_waiting',
      `You have ${settings.maxWaiting} battle requests open, which is the most allowed.`,
    );
  }
  return new Promise((resolve, reject) => {
    const ticket = matchmaker.join(request, (ending) => {
      if (typeof ending === 'string') reject(refusalOf(ending, request));
      else if (ending instanceof Error) reject(ending);
      else resolve(battleReply(ending, request.format));
    });
    client.onHangUp = () => matchmaker.withdraw(ticket, 'withdrawn');
  });
}

function refusalOf(reason: Unmatched, { contender: { game }, opponent, waitMs }: BattleRequest): Refusal {
  const nobody = `${opponent === null ? 'No other player asked' : 'Your friend did not ask you'} for a battle of ${game} within ${waitMs / 1000} s.`;
  switch (reason) {
    case 'no_opponent':
      return new Refusal(reason, nobody);
    case 'own_requests_only':
      return new Refusal(
        'no_opponent',
        `${nobody} Only your own requests were waiting, and nobody battles themselves.`,
      );
    case 'withdrawn':
      return new Refusal(
        'request_withdrawn',
        'You closed your side of the connection, which withdraws a battle request. Keep it open while you wait.',
      );
    case 'shutting_down':
      return new Refusal(reason, 'The server is shutting down. No battle was played; ask again.');
    case 'store_replaced':
      return new Refusal(reason, 'The store was reset or restored while you waited. No battle was played.');
  }
}
