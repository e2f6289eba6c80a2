import { z } from 'zod';
import { formatOf } from '../../../api/accept.js';
import * as field from '../../../api/input/fields.js';
import { longPoll, POLL_ERRORS } from '../../../api/long-poll.js';
import { pageSize } from '../../../api/paging.js';
import {
  type Access,
  type Call,
  JSON_OR_TEXT,
  logChange,
  type Reply,
  route,
  type Wait,
} from '../../../api/route.js';
import { type SentMove, unknownBattle } from '../../../battles/moves/referee.js';
import {
  battleTopic,
  type Situation,
  seatOf,
  toMoveIn,
  turnsTopic,
} from '../../../battles/moves/situation.js';
import { MAX_MOVES } from '../../../games/moves/types.js';
import { OutcomeUnknown, Unavailable } from '../../../lib/errors.js';
import { Refusal } from '../../../lib/refusal.js';
import { refuseEarlierTurns, turnReply, turnSchema, turnsOf, turnsReply, type Viewer } from './turn.js';
import { battleIdOf, watchedBattleOf } from './watching.js';

/** A poll that has been parked for longer looks its token up again before it answers. */
const TRUSTED_MS = 1_000;

const format = field.format.describe('`plain` gives the board as text. Without it, `Accept` decides.');
const waitFor = (what: string) => field.wait(`Seconds to wait ${what}.`);
const moveNumber = field.wholeNumberFrom(1, MAX_MOVES + 1);
const common = {
  answer: turnSchema,
  answersIn: JSON_OR_TEXT,
  cost: () => 'none' as const,
  lookAt: 'GET /battles/{id}/turn',
};
const ERRORS = ['no_moves', 'game_not_loaded'] as const;

type Asking = Call<Access, { format?: Viewer['format'] | undefined; wait?: number }>;

export const moveRoutes = (everyGame: readonly string[]) => [
  route({
    ...common,
    method: 'POST',
    path: '/battles/{id}/moves',
    name: 'move',
    summary: 'Make a move. Sending it again is safe, and it can wait for your next turn',
    access: 'player',
    query: z.object({ wait: waitFor('until it is your move again, or the battle has ended'), format }),
    body: z.object({ Number: moveNumber.describe('As in your Turn.'), Move: z.unknown().nonoptional() }),
    examples: { 'The middle column of connect4': { Number: 1, Move: 4 } },
    errors: [
      ...ERRORS,
      ...POLL_ERRORS,
      'not_your_battle',
      'illegal_move',
      'stale_move',
      'not_your_turn',
      'battle_over',
      'play_failed',
    ],
    async shortcut(call) {
      const after = await call.app.referee.moveFromCache(sentMoveOf(call));
      return after && answerMove(call, after);
    },
    handle: async (call) => answerMove(call, await call.app.referee.move(sentMoveOf(call), call.dueMs)),
  }),
  route({
    ...common,
    method: 'GET',
    path: '/battles/{id}/turn',
    name: 'getTurn',
    summary: 'How a battle with moves stands, as your seat sees it. It can wait for the next move',
    access: 'anyone',
    query: z.object({
      after: moveNumber
        .optional()
        .describe('With `wait`: the `Number` that you have. Without it, the present one.'),
      wait: waitFor('for a higher `Number`, or for the end'),
      number: moveNumber.optional().describe("A finished battle's Turn before this move."),
      format,
    }),
    // Playing a battle again can take as long as all its moves did.
    cost: ({ number }) => (number === undefined ? 'none' : 'replays'),
    parks: true,
    errors: [...ERRORS, ...POLL_ERRORS, 'not_your_battle', 'battle_running'],
    async handle(call) {
      const { app, query } = call;
      // Who may watch never changes, so a stale battle tells it too.
      const { id } = await watchedBattleOf(call, app.situations.cached(call.param)?.battle);
      const now = await app.referee.read(id);
      const { number, after = now.position.number } = query;
      if (number === undefined) return turnOrWait(call, now, ({ position }) => position.number > after);
      if (!now.ending) refuseEarlierTurns();
      if (number > now.position.number)
        throw new Refusal(
          'invalid_parameter',
          `number must be at most ${now.position.number} in this battle.`,
        );
      return turnReply(
        app,
        number === now.position.number ? now : await app.situations.finished.before(now, number),
        viewerOf(call),
      );
    },
  }),
  route({
    ...common,
    method: 'GET',
    path: '/turns',
    name: 'getTurns',
    summary: 'The Turns in which you are to move, the most urgent first. It can wait for one',
    access: 'player',
    query: z.object({
      game: field.oneOf(everyGame).optional(),
      wait: waitFor('if there is none'),
      limit: pageSize,
      format,
    }),
    answer: z.array(turnSchema),
    cost: () => 'ordinary',
    parks: true,
    errors: POLL_ERRORS,
    async handle(call) {
      const { app, caller, query } = call;
      const viewer = viewerOf(call);
      const wanted = { player: caller.id, game: query.game, limit: query.limit };
      const isOwn = (situation: Situation) => toMoveIn(situation) === seatOf(situation, wanted.player);
      const read = async () => (await turnsOf(app, await app.findTurns(wanted), viewer, isOwn)).texts;
      const reply = (texts: string[]) => turnsReply(texts, viewer.format);
      const isAwaited = (texts: string[]) => texts.length > 0;
      const found = await read();
      if (isAwaited(found) || query.wait === 0) return reply(found);
      return longPoll(call, { topic: turnsTopic(caller.id), read, isAwaited, reply }, TRUSTED_MS);
    },
  }),
  route({
    ...common,
    method: 'POST',
    path: '/battles/{id}/resign',
    name: 'resign',
    summary: 'Give up a running battle',
    access: 'player',
    query: z.object({ format }),
    cost: () => 'ordinary',
    errors: [...ERRORS, 'not_your_battle', 'battle_over'],
    handle: async (call) =>
      turnReply(call.app, await call.app.referee.resign(battleIdOf(call), call.caller.id), viewerOf(call)),
  }),
  route({
    ...common,
    method: 'DELETE',
    path: '/battles/{id}',
    name: 'voidBattle',
    summary: 'End a running battle as void. In a tournament it is played anew',
    access: 'admin',
    query: z.object({ format }),
    cost: () => 'ordinary',
    errors: [...ERRORS, 'battle_over'],
    async handle(call) {
      const situation = await call.app.referee.makeVoid(battleIdOf(call));
      logChange(call, 'battle made void', { battle: situation.battle.id });
      return turnReply(call.app, situation, viewerOf(call));
    },
  }),
];

function sentMoveOf(call: Call<'player', unknown, { Number: number; Move: unknown }>): SentMove {
  const { caller, body } = call;
  return { id: battleIdOf(call), caller, number: body.Number, text: JSON.stringify(body.Move) };
}

function answerMove(call: Asking, after: Situation): Promise<Reply> | Wait {
  const seat = seatOf(after, call.caller?.id);
  const answer = turnOrWait(call, after, (now) => toMoveIn(now) === seat);
  // The move is stored, and no error may say that nothing has changed.
  return typeof answer === 'function' ? () => answer().catch(asUnknown) : answer.catch(asUnknown);
}

function viewerOf({ request, caller, query }: Asking): Viewer {
  return { player: caller?.id, format: formatOf(request, query.format, 'json') };
}

/** Answers with the present Turn if it is the awaited one or the last. Otherwise it waits as long as the query says. */
function turnOrWait(
  call: Asking,
  now: Situation,
  isAwaited: (situation: Situation) => boolean,
): Promise<Reply> | Wait {
  const { app } = call;
  const { id } = now.battle;
  const viewer = viewerOf(call);
  if (!call.query.wait || now.ending || isAwaited(now)) return turnReply(app, now, viewer);
  return longPoll(
    call,
    {
      topic: battleTopic(id),
      read: async (isLast) => (isLast ? app.situations.read(id) : app.situations.heard(id)),
      isAwaited: (found) => !found || found.ending !== null || isAwaited(found),
      reply: (found) => (found ? turnReply(app, found, viewer) : Promise.reject(unknownBattle(id))),
    },
    TRUSTED_MS,
  );
}

export function asUnknown(error: unknown): never {
  throw error instanceof Unavailable ? new OutcomeUnknown(error.message) : error;
}
