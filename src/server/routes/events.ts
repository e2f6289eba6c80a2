import { z } from 'zod';
import type { App } from '../../api/app.js';
import * as field from '../../api/input/fields.js';
import { pageSize } from '../../api/paging.js';
import { Reply, route } from '../../api/route.js';
import { MAX_WAIT_SECONDS } from '../../api/settings.js';
import { type EventsWanted, readEvents, type StoredEvent } from '../../db/queries/events.js';
import type { Client } from '../http/message.js';

/** A woken poll has few events to read. The bound keeps a batch of them small even so. */
const MOST_AFTER_WAIT = 100;

const event = z
  .object({
    Id: z.int().describe('Yours run 1, 2, 3, with no gap.'),
    At: z.iso.datetime(),
    Kind: z
      .string()
      .describe(
        '`invitation`, `friendship`, `challenge`, `deal_taken`, `coins` or `tournament`. Skip any other.',
      ),
    From: z.string().optional().describe('The player who caused it.'),
    Game: z.string().optional(),
    Rated: z.literal(false).optional().describe('Only in a challenge to a friendly battle.'),
    Deal: z.string().optional().describe("The deal's id."),
    Amount: z.int().optional(),
    Tournament: z.string().optional().describe("The tournament's id."),
    Status: z.string().optional(),
  })
  .meta({ id: 'Event' });

function eventOf({ id, at, kind, from, details }: StoredEvent): z.output<typeof event> {
  return {
    Id: id,
    At: at.toISOString(),
    Kind: kind,
    From: from ?? undefined,
    Game: details.game,
    Rated: details.isFriendly ? false : undefined,
    Deal: details.deal,
    Amount: details.amount,
    Tournament: details.tournament,
    Status: details.status,
  };
}

export const eventsRoute = route({
  method: 'GET',
  path: '/events',
  name: 'getEvents',
  summary: 'What others have done that concerns you, oldest first. It can wait for the next',
  access: 'player',
  query: z.object({
    after: field.wholeNumberFrom(0, 1e15).default(0).describe('The `Id` of the last event that you have.'),
    wait: field.numberFrom(0, MAX_WAIT_SECONDS).default(0).describe('Seconds to wait if there is none.'),
    limit: pageSize,
  }),
  parks: true,
  answer: z.array(event),
  errors: ['too_many_waiting', 'shutting_down'],
  async handle({ app, request, caller, query: { after, wait, limit } }) {
    const wanted = { player: caller.id, after, limit };
    const [events = []] = await readEvents(app.db, [wanted]);
    if (events.length > 0 || wait === 0) return events.map(eventOf);
    const later = { ...wanted, limit: Math.min(limit, MOST_AFTER_WAIT) };
    return park.bind(
      undefined,
      app,
      request.client,
      later,
      wait * 1000,
      request.headers.get('authorization'),
    );
  },
});

/** A function of its own, so that its closures do not keep the request alive. */
async function park(
  app: App,
  client: Client,
  wanted: EventsWanted,
  waitMs: number,
  authorization: string | undefined,
): Promise<Reply> {
  const events = await app.polls.wait({
    topic: String(wanted.player),
    owner: wanted.player,
    waitMs,
    client,
    read: async () => (await Promise.all([app.readEvents(wanted), app.tokens.callerOf(authorization)]))[0],
    isAwaited: (found) => found.length > 0,
  });
  return Reply.json(events.map(eventOf));
}
