import { z } from 'zod';
import * as field from '../../api/input/fields.js';
import { longPoll, POLL_ERRORS } from '../../api/long-poll.js';
import { pageSize } from '../../api/paging.js';
import { Reply, route } from '../../api/route.js';
import { readEvents, type StoredEvent } from '../../db/queries/events.js';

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
    wait: field.wait('Seconds to wait if there is none.'),
    limit: pageSize,
  }),
  parks: true,
  answer: z.array(event),
  errors: POLL_ERRORS,
  async handle(call) {
    const { app, caller } = call;
    const { after, wait, limit } = call.query;
    const wanted = { player: caller.id, after, limit };
    const [events = []] = await readEvents(app.db, [wanted]);
    if (events.length > 0 || wait === 0) return events.map(eventOf);
    const later = { ...wanted, limit: Math.min(limit, MOST_AFTER_WAIT) };
    return longPoll(call, {
      topic: String(caller.id),
      read: () => app.readEvents(later),
      isAwaited: (found) => found.length > 0,
      reply: (found) => Reply.json(found.map(eventOf)),
    });
  },
});
