import { z } from 'zod';
import { attachment } from '../../api/attachment.js';
import * as field from '../../api/input/fields.js';
import { accountNamed, tournamentOf } from '../../api/lookups.js';
import { Reply, route, TEXT_TYPE } from '../../api/route.js';
import { excerpt, Refusal } from '../../lib/refusal.js';
import { LANGUAGE_NAMES } from '../../sandbox/languages.js';
import {
  findSubmittedFile,
  KEPT_SUBMISSIONS,
  readSubmissions,
  type Submission,
} from '../queries/submissions.js';

export const whose = z.object({
  player: field.anyUsername.optional().describe("For the admin: another player's."),
});

export const submissionSchema = z
  .object({
    Number: z.int().describe('From 1, for each player. A bot from the season before may have 0.'),
    At: z.iso.datetime().nullable().describe('Null for a bot that was sent to release 2.0.0.'),
    By: z.string().describe('Who sent it: its player, or the admin.'),
    File: z.string(),
    Language: z.enum(LANGUAGE_NAMES),
    Sha256: z.string().describe('Of its source, which for a text is in UTF-8. Records name the bot by it.'),
    Status: z.enum(['trying', 'active', 'failed', 'replaced']),
    Counts: z.boolean().describe('Whether it is the one that plays. If none has passed, the newest does.'),
    Faults: z.array(z.object({ Reason: z.string(), Output: z.string() })).describe('Those in its trial.'),
  })
  .meta({ id: 'Submission' });

export function shownSubmission(submission: Submission): z.output<typeof submissionSchema> {
  const { passed, counts } = submission;
  return {
    Number: submission.number,
    At: submission.sentAt?.toISOString() ?? null,
    By: submission.sender,
    File: submission.file,
    Language: submission.language,
    Sha256: submission.botHash,
    Status: passed === null ? 'trying' : !passed ? 'failed' : counts ? 'active' : 'replaced',
    Counts: counts,
    Faults: JSON.parse(submission.faults),
  };
}

export const submissionRoutes = [
  route({
    method: 'GET',
    path: '/tournaments/{id}/submissions',
    name: 'getSubmissions',
    summary: 'The bots that you have sent to a tournament, from the newest',
    access: 'player',
    query: whose,
    cost: () => 'large',
    answer: z.array(submissionSchema),
    errors: ['unknown_player', 'not_your_account'],
    async handle(call) {
      const { rowId } = await tournamentOf(call);
      const player = await accountNamed(call, call.query.player);
      return (await readSubmissions(call.app.db, rowId, player.id)).map(shownSubmission);
    },
  }),
  route({
    method: 'GET',
    path: '/tournaments/{id}/submissions/{number}',
    name: 'getSubmittedFile',
    summary: "A submission's file, as it was sent",
    access: 'player',
    query: whose,
    cost: () => 'large',
    answersIn: ['text/plain', 'application/octet-stream'],
    errors: ['unknown_player', 'not_your_account', 'unknown_submission'],
    async handle(call) {
      const { app, subParam: number, query } = call;
      const { rowId, id } = await tournamentOf(call);
      const player = await accountNamed(call, query.player);
      const found =
        /^\d{1,9}$/.test(number) && (await findSubmittedFile(app.db, rowId, player.id, Number(number)));
      if (!found)
        throw new Refusal(
          'unknown_submission',
          `${player.username} has no submission ${excerpt(number)} in ${id}. The last ${KEPT_SUBMISSIONS} are kept.`,
        );
      const type = found.isUtf8 ? TEXT_TYPE : 'application/octet-stream';
      return new Reply(type, Buffer.from(found.bytes), attachment(found.file));
    },
  }),
];
