import { botToPlay } from '../../db/queries/bots.js';
import type { Pair } from '../../games/game.js';
import { textOfMoves } from '../../games/moves/stored.js';
import { mapPair } from '../../games/sides.js';
import { PlayFailed } from '../../lib/errors.js';
import type { Source } from '../../sandbox/languages.js';
import { battlesIn, countCourse, isOver, type Match, type MatchRules, nextBout } from '../formats/match.js';
import { type Entrant, rulesOf } from '../host.js';
import type { Pace } from '../play-matches.js';
import { addToHarvest, battleOf, type Stage } from './bout.js';

/** So that a thread has its next battle at hand. */
const MATCHES_FOR_A_THREAD = 2;
/** A lost thread fails a sound battle once. */
const TRIES = 2;

export const GAME_FAILED = "The game failed, and the server's log says why.";

async function sourceOf({ host }: Stage, { player, stored }: Entrant): Promise<Source> {
  const source = stored.bot ?? (await botToPlay(host.db, player, stored.botHash as string));
  // Its player has left, so the step will not count.
  if (source === undefined) throw new PlayFailed('a bot has been withdrawn');
  return source;
}

/**
 * Plays matches between two bots, each battle whole and in a thread, and fills in their scores. It begins no battle
 * once the time is up. Returns those that the game has failed.
 */
export async function playBotMatches(stage: Stage, matches: readonly Match[], rules: MatchRules, pace: Pace) {
  const failures = new Set<Match>();
  const waiting = matches.values();
  async function playSome(): Promise<void> {
    for (const match of waiting) {
      for (let tries = 1; !isOver(match, rules) && !failures.has(match); ) {
        try {
          await playBout(stage, match, rules, () => pace.before(match));
        } catch (error) {
          if (!(error instanceof PlayFailed)) throw error;
          if (tries++ === TRIES) failures.add(match);
          continue;
        }
        if (pace.isTimeUp()) return;
      }
    }
  }
  await Promise.all(Array.from({ length: MATCHES_FOR_A_THREAD * stage.host.pool.bots.size }, playSome));
  return failures;
}

async function playBout(
  stage: Stage,
  match: Match,
  rules: MatchRules,
  goOn: () => Promise<unknown>,
): Promise<void> {
  const { host, tournament, entrantOf, harvest } = stage;
  const bout = nextBout(match, rules);
  const { battle, entries } = battleOf(stage, match, bout, battlesIn(match));
  const seats = mapPair(bout.seats, entrantOf);
  const job = {
    rules: rulesOf(tournament),
    seed: bout.seed,
    entries: mapPair(seats, ({ entry }) => entry),
    sources: (await Promise.all(mapPair(seats, (seat) => sourceOf(stage, seat)))) as Pair<Source>,
    botClock: tournament.botClock,
    moves: [],
  };
  const { pool } = host;
  const { moves, result, fault, outputs } = await pool.keepingSecrets(
    pool.bots.playWhole(tournament.id, job, goOn),
  );
  const { winner, reason, checksum, scores } = result as NonNullable<typeof result>;
  await addToHarvest(stage, match, {
    battle: { ...battle, winner, reason, checksum, moves: textOfMoves(moves) },
    entries,
  });
  countCourse(match, rules, bout, { winner, reason, scores, moves });
  if (fault)
    harvest.faults.push({
      player: seats[fault.seat].player,
      Match: match.number,
      Reason: fault.reason,
      Output: outputs[fault.seat],
    });
}
