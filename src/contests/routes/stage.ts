import * as field from '../../api/input/fields.js';
import { tournamentOf } from '../../api/lookups.js';
import type { Access, Call } from '../../api/route.js';
import { Refusal } from '../../lib/refusal.js';
import type { Tournament } from '../queries/tournaments.js';

export const stage = field
  .oneOf(['ladder'])
  .optional()
  .describe("The ladder's, as it stood when the final began.");

/** The tournament in the path. With `stage=ladder`, it is read as the ladder that it was. */
export async function stageOf(call: Call<Access, { stage?: 'ladder' | undefined }>): Promise<Tournament> {
  const tournament = await tournamentOf(call);
  if (!call.query.stage || tournament.stage === 'ladder') return tournament;
  const { id, isLadder, ladderPlugins: plugins } = tournament;
  if (!plugins)
    throw new Refusal(
      'invalid_parameter',
      isLadder
        ? `The ladder of ${id} was not kept, as an earlier release began its final.`
        : `Tournament ${id} is no ladder.`,
    );
  return { ...tournament, stage: 'ladder', isPastLadder: true, rulesVersion: null, plugins };
}
