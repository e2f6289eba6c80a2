import { openingOf } from '../../battles/moves/opening.js';
import { playOut } from '../../battles/play.js';
import type { Battle } from '../../db/queries/battles.js';
import { type LastBattle, readLastBattles } from '../../db/queries/tournament-battles.js';
import type { Clock, Side } from '../../games/game.js';
import { movesIn } from '../../games/moves/stored.js';
import type { Reason } from '../../games/moves/types.js';
import { mapPair } from '../../games/sides.js';
import { PlayFailed } from '../../lib/errors.js';
import type { Crosstable } from '../formats/crosstable.js';
import { matchRulesOf } from '../formats/index.js';
import { battlesIn, countCourse, isOver, type Match, nextBout } from '../formats/match.js';
import type { Failure } from '../lifecycle.js';
import type { Pace } from '../play-matches.js';
import { GAME_FAILED, playBotMatches } from './bot-matches.js';
import { battleOf, type Stage } from './bout.js';

/** After so many void battles in a match, and each time again, the tournament fails rather than go round in circles. */
const MOST_VOID = 3;
const MATCHES_AT_ONCE = 64;

/**
 * Takes a round in a game with moves as far as it can go now. A match with a live player has one battle running at a
 * time, which the referee sees to. This only counts the one that has ended, and begins the next.
 */
export async function playRound(
  stage: Stage,
  matches: readonly Match[],
  { out }: Crosstable,
  pace: Pace,
): Promise<{ failure?: Failure | undefined; isWaiting?: boolean }> {
  const { host, tournament, entrantOf, harvest } = stage;
  const rules = matchRulesOf(tournament);
  const open = matches.filter((match) => !isOver(match, rules));
  const isOfBots = ({ first, second }: Match) =>
    [first, second].every((seed) => !out[seed] && entrantOf(seed).stored.botHash);
  const others = open.filter((match) => !isOfBots(match));
  const lasts = await readLastBattles(
    host.db,
    tournament.rowId,
    others.map(({ number }) => number),
  );
  const due = others.filter(({ number }) => lasts.get(number)?.reason !== 'running');

  const begunBefore = harvest.battles.length;
  for (let first = 0; first < due.length; first += MATCHES_AT_ONCE) {
    if (first > 0 && pace.isTimeUp()) return {};
    await pace.before(due[first] as Match);
    const failures = await Promise.all(
      due.slice(first, first + MATCHES_AT_ONCE).map((match) =>
        goOn(stage, match, lasts.get(match.number), out).catch((error: unknown) => {
          if (error instanceof PlayFailed) return { match, reason: GAME_FAILED };
          throw error;
        }),
      ),
    );
    const failure = failures.find(Boolean);
    if (failure) return { failure };
  }
  const ofBots = open.filter(isOfBots);
  // Players must not wait for the bots.
  if (harvest.battles.length > begunBefore || ofBots.length === 0) return { isWaiting: ofBots.length === 0 };
  const [failed] = await playBotMatches(stage, ofBots, rules, pace);
  return { failure: failed && { match: failed, reason: GAME_FAILED } };
}

async function goOn(
  stage: Stage,
  match: Match,
  last: LastBattle | undefined,
  out: Uint8Array,
): Promise<Failure | undefined> {
  const { host, tournament, entrantOf, harvest } = stage;
  const rules = matchRulesOf(tournament);
  async function count(battle: Battle): Promise<Battle> {
    const { winner, scores, reason, checksum } = await playOut(host.pool, battle, battle.players, []);
    const moves = movesIn(battle.moves as string);
    countCourse(match, rules, nextBout(match, rules), { winner, scores, reason: reason as Reason, moves });
    return { ...battle, winner, reason, checksum };
  }
  if (last && last.ended > battlesIn(match))
    await host.history.withMoves((await host.history.find(last.id)) as Battle, 'result', count);

  for (let begun = last ? last.bout + 1 : 0; !isOver(match, rules); begun++) {
    const bout = nextBout(match, rules, begun);
    const { battle, entries } = battleOf(stage, match, bout, begun);
    const stayers = ([0, 1] as const).filter((seat) => !out[bout.seats[seat]]);
    if (stayers.length < 2) {
      harvest.battles.push({
        battle: await count({ ...battle, moves: '[]', reason: 'forfeit', winner: stayers[0] ?? null }),
        entries,
      });
      continue;
    }
    const seats = mapPair(bout.seats, entrantOf);
    const serverSeat = stayers.find((seat) => seats[seat].stored.botHash) as Side | undefined;
    const opening = await openingOf(host.pool, battle, battle.players, tournament.clock as Clock);
    harvest.battles.push({
      battle,
      entries,
      opening: { ...opening, serverSeat, botClock: tournament.botClock },
    });
    const voids = begun - battlesIn(match);
    return last?.reason === 'void' && voids % MOST_VOID === 0
      ? { match, reason: `${voids} of its battles were void.` }
      : undefined;
  }
  return undefined;
}
