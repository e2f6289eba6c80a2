import { z } from 'zod';
import { findFriend } from '../../db/friends.js';
import type { Seat } from '../../games/game.js';
import { GAMES } from '../../games/index.js';
import type { Standing } from '../../games/ratings.js';
import { recordSchema } from '../../games/record.js';
import { ANSWER_MS } from '../../lib/deadlines.js';
import { Refusal } from '../../lib/refusal.js';
import type { BattleRequest, Unmatched } from '../../matchmaking/ticket.js';
import type { App } from '../app.js';
import type { Deck } from '../holdings-cache.js';
import type { Client } from '../http/message.js';
import * as field from '../input/fields.js';
import { type Call, type Reply, route } from '../route.js';
import { MAX_WAIT_SECONDS } from '../settings.js';
import { battleReply, formatOf } from './battle-reply.js';
import { playerNamed } from './lookups.js';

const NO_DECK: Deck = { cards: [], rowIds: [] };

const parameters = z.strictObject({
  game: field.game,
  opponent: field.anyUsername
    .optional()
    .describe("A friend's name. Pairs only with that friend's request that names you."),
  boost: field.id
    .optional()
    .describe('A card of your deck, whose damage is doubled the first time it is drawn.'),
  wait: field.numberFrom(0, MAX_WAIT_SECONDS).optional().describe('Seconds. 0 pairs now or refuses.'),
  format: field.format.describe('The log as text, or the JSON record. Without it, `Accept` decides.'),
});

export const battleRoute = route({
  method: 'POST',
  path: '/battles',
  name: 'battle',
  summary: 'Wait for an opponent, and battle. Closing the connection withdraws the request',
  access: 'player',
  query: parameters,
  parks: true,
  answer: recordSchema,
  answersIn: 'text/plain',
  errors: [
    'unknown_parameter',
    'unknown_player',
    'not_friends',
    'boost_not_in_deck',
    'no_deck',
    'species_not_loaded',
    'no_opponent',
    'request_withdrawn',
    'too_many_waiting',
    'shutting_down',
    'store_replaced',
    'play_failed',
  ],
  lookAt: 'GET /battles',
  async handle(call) {
    const { app, request, caller, query } = call;
    const needsDeck = GAMES.get(query.game)?.needsDeck;
    if (query.boost && !needsDeck)
      throw new Refusal('invalid_parameter', `boost names a deck card, and ${query.game} uses no deck.`);
    const opponent = query.opponent === undefined ? null : await friendId(call, query.opponent);
    const deck = needsDeck ? await app.holdings.deck(caller) : NO_DECK;
    const seat: Seat = { Username: caller.username, Deck: deck.cards, Boost: boostedId(deck, query.boost) };
    if (needsDeck) refuseUnplayable(app, deck);
    const waitMs = (query.wait ?? app.settings.wait) * 1000;
    return park(app, request.client, {
      player: caller.id,
      game: query.game,
      seat,
      deckRowIds: deck.rowIds,
      standing: caller.standing as Standing,
      opponent,
      format: formatOf(request, query.format),
      waitMs,
      dueMs: call.arrivedAtMs + waitMs + ANSWER_MS,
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

function boostedId({ cards }: Deck, boost: string | undefined): string | null {
  if (boost === undefined) return null;
  const card = cards.find(({ Id }) => Id.toLowerCase() === boost.toLowerCase());
  if (!card) throw new Refusal('boost_not_in_deck', `Card ${boost} is not in your deck.`);
  return card.Id;
}

/** Refused here, a deck costs no opponent their battle. */
function refuseUnplayable({ catalogue }: App, { cards }: Deck): void {
  if (cards.length === 0)
    throw new Refusal('no_deck', 'You have no deck. Choose four of your cards with PUT /deck.');
  const stranger = cards.find((card) => !catalogue.some(({ Species }) => Species === card.Species));
  if (!stranger) return;
  throw new Refusal(
    'species_not_loaded',
    `Card ${stranger.Id} is a ${stranger.Species}, whose plugin this server has not loaded.`,
  );
}

/** A function of its own, so that its closures keep only these three alive while the request waits. */
function park({ matchmaker, settings }: App, client: Client, request: BattleRequest): Promise<Reply> {
  if (client.hungUp) throw refusalOf('withdrawn', request);
  if (matchmaker.openRequestsOf(request.player) >= settings.maxWaiting) {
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

function refusalOf(reason: Unmatched, { game, opponent, waitMs }: BattleRequest): Refusal {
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
