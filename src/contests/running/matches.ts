import { isOver, type Match } from '../rules/match.js';
import { type BotQueue, countBotBattles } from './bot-matches.js';
import { playLiveMatches } from './live-matches.js';
import { playSelfPlaying } from './self-playing.js';
import type { Field, Step, TournamentFailure } from './step.js';

/**
 * Takes matches as far as they can go now, and fills in their scores. It stops at the first that fails.
 *
 * @param queue Only in a game with moves.
 */
export async function advanceMatches(
  step: Step,
  field: Field,
  matches: Match[],
  queue: BotQueue | undefined,
): Promise<TournamentFailure | undefined> {
  const { rules, contestantOf, isOut } = field;
  if (!queue) return playSelfPlaying(step, field, matches);
  const isOfBots = ({ first, second }: Match) =>
    [first, second].every((contender) => !isOut(contender) && contestantOf(contender).stored.botHash);
  const open = matches.filter((match) => !isOver(match, rules));
  return (
    (await playLiveMatches(
      step,
      field,
      open.filter((match) => !isOfBots(match)),
    )) ?? countBotBattles(step, field, open.filter(isOfBots), queue)
  );
}
