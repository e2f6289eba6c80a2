import { z } from 'zod';
import type { App } from '../../api/app.js';
import * as field from '../../api/input/fields.js';
import { longPoll, POLL_ERRORS } from '../../api/long-poll.js';
import { accountNamed, tournamentOf } from '../../api/lookups.js';
import { logChange, Reply, route } from '../../api/route.js';
import { findBot } from '../../db/queries/bots.js';
import { readFaults } from '../../db/queries/faults.js';
import type { Player } from '../../db/queries/players.js';
import { Refusal } from '../../lib/refusal.js';
import { LANGUAGE_NAMES, LANGUAGES } from '../../sandbox/languages.js';
import { leave } from '../entries/leaving.js';
import { findEntry } from '../queries/entries.js';
import { readReferenceBattleIds } from '../queries/references.js';
import { readSubmissions } from '../queries/submissions.js';
import { type Tournament, topicOf } from '../queries/tournaments.js';
import { standingSchema } from '../results/record.js';
import { shown, tournamentSchema } from './shape.js';
import { standingOfPlayer } from './standings.js';
import { shownSubmission, submissionSchema, whose } from './submissions.js';

const entrySchema = z.object({
  Username: z.string(),
  Entry: z.unknown().describe('What you sent last; in the card game, `{Deck, Boost}`; otherwise null.'),
  Bot: z.string().nullable().describe('The source of your bot that counts, unless it is a `.wasm` file.'),
  Language: z.enum(LANGUAGE_NAMES).nullable().describe("Your bot's."),
  Submission: submissionSchema.nullable().describe('Your newest, which may not be the one that counts.'),
  Pending: z
    .boolean()
    .describe(
      'Whether it has still to play a trial, or on a ladder to meet a reference or an entry that was sent before it.',
    ),
  Standing: standingSchema
    .nullable()
    .describe("Your line of the table. Until your newest entry has its place, your earlier one's."),
  Faults: z
    .array(z.object({ Match: z.int(), Reason: z.string(), Output: z.string() }))
    .describe('The last 10, from the oldest.'),
  ReferenceBattleIds: z
    .record(z.string(), z.array(z.string()))
    .describe('By reference, once that match has ended.'),
});

export const tournamentEntryRoutes = [
  route({
    method: 'GET',
    path: '/tournaments/{id}/entry',
    name: 'getEntry',
    summary: 'Your entry in a tournament, and its standing. It can wait until the entry is played',
    access: 'player',
    query: whose.extend({
      wait: field.wait('Seconds to wait while it is pending.'),
      until: field
        .oneOf(['ranked'])
        .optional()
        .describe('Wait only until the newest entry has its place in the table, or has failed its trial.'),
    }),
    parks: true,
    answer: entrySchema,
    errors: ['unknown_player', 'not_your_account', 'not_entered', ...POLL_ERRORS],
    async handle(call) {
      const { app, query } = call;
      const tournament = await tournamentOf(call);
      const player = await accountNamed(call, query.player);
      const entry = {
        tournament: tournament.rowId,
        player: player.id,
        untilRanked: query.until === 'ranked',
      };
      if (query.wait === 0 || !(await app.tournaments.findPending(entry)).isUnderWay)
        return shownEntry(app, tournament, player);
      return longPoll(call, {
        topic: topicOf(tournament),
        read: () => app.tournaments.findPending(entry),
        isAwaited: ({ isUnderWay }) => !isUnderWay,
        reply: async () => Reply.json(await shownEntry(app, tournament, player)),
      });
    },
  }),

  route({
    method: 'DELETE',
    path: '/tournaments/{id}/entry',
    name: 'leaveTournament',
    summary:
      'Leave a tournament. After its start, you forfeit the matches still to come. The admin can remove a player even after its end',
    access: 'player',
    query: whose,
    answer: tournamentSchema,
    errors: ['unknown_player', 'not_your_account', 'tournament_closed'],
    lookAt: 'GET /tournaments/{id}/standings',
    async handle(call) {
      const { app, caller, param, query } = call;
      const { id, username } = await accountNamed(call, query.player);
      const tournament = await app.db.transaction((sql) =>
        leave(sql, param, id, id === caller.id ? 'withdrew' : 'removed'),
      );
      if (id !== caller.id)
        logChange(call, 'player removed', { tournament: tournament.id, player: username });
      return shown(tournament);
    },
  }),
];

async function shownEntry(
  { db, entries, tournaments }: App,
  tournament: Tournament,
  { id: player, username }: Pick<Player, 'id' | 'username'>,
): Promise<z.output<typeof entrySchema>> {
  const { rowId, id, game } = tournament;
  // It is read first, so that an entry that is not pending is shown as it was then, or later.
  const { isPending } = await tournaments.findPending({ tournament: rowId, player, untilRanked: false });
  const stored = await findEntry(db, rowId, player);
  if (!stored) throw new Refusal('not_entered', `${username} has not entered tournament ${id}.`);
  const [value = {}] = await entries(game).load(db, [stored]);
  const bot = stored.botHash ? await findBot(db, player, stored.botHash) : undefined;
  const [newest] = await readSubmissions(db, rowId, player, 1);
  return {
    Username: username,
    Entry: 'Entry' in value ? value.Entry : stored.deck.length > 0 ? value : null,
    Bot: bot && LANGUAGES[bot.language].isText ? Buffer.from(bot.bytes).toString() : null,
    Language: bot?.language ?? null,
    Submission: newest ? shownSubmission(newest) : null,
    Pending: isPending,
    Standing: await standingOfPlayer(db, tournament, player, username),
    Faults: await readFaults(db, rowId, player),
    ReferenceBattleIds: await readReferenceBattleIds(db, tournament, player),
  };
}
