import { outsetOf } from '../../battles/moves/outset.js';
import { playOut } from '../../battles/play.js';
import { newStart, RUNNING, unratedPlayer } from '../../battles/start.js';
import type { Battle } from '../../db/queries/battles.js';
import type { Clock, Side } from '../../games/game.js';
import { movesIn } from '../../games/moves/stored.js';
import type { Reason } from '../../games/moves/types.js';
import { mapPair } from '../../games/sides.js';
import { PlayFailed } from '../../lib/errors.js';
import { gameRulesOf } from '../host.js';
import { type LastBattle, readLastBattles } from '../queries/battles.js';
import { battlesIn, countCourse, isOver, type Match, nextSetup } from '../rules/match.js';
import { type Field, GAME_FAILED, type Step, type TournamentFailure } from './step.js';

/** After so many void battles in a match, and each time again, the tournament fails rather than go round in circles. */
const MOST_VOID = 3;
const MATCHES_AT_ONCE = 64;

/**
 * A match with a live player has one battle running at a time, which the referee sees to. This only counts the one that has
 * ended, and begins the next. It also forfeits the battles of a player who is out.
 */
export async function playLiveMatches(
  step: Step,
  field: Field,
  matches: readonly Match[],
): Promise<TournamentFailure | undefined> {
  if (matches.length === 0) return undefined;
  const lasts = await readLastBattles(step.host.db, step.tournament.rowId, matches);
  const due = matches.filter(({ number }) => lasts.get(number)?.reason !== 'running');
  for (let first = 0; first < due.length && (first === 0 || !step.isTimeUp); first += MATCHES_AT_ONCE) {
    await step.isSuspect(due[first] as Match);
    const failures = await Promise.all(
      due.slice(first, first + MATCHES_AT_ONCE).map((match) =>
        goOn(step, field, match, lasts.get(match.number)).catch((error: unknown) => {
          if (error instanceof PlayFailed) return { match, reason: GAME_FAILED };
          throw error;
        }),
      ),
    );
    const failure = failures.find(Boolean);
    if (failure) return failure;
  }
  return undefined;
}

async function goOn(
  step: Step,
  { rules, contestantOf, isOut }: Field,
  match: Match,
  last: LastBattle | undefined,
): Promise<TournamentFailure | undefined> {
  const { host, tournament } = step;
  async function count(battle: Battle): Promise<Battle> {
    const { winner, scores, reason, checksum } = await playOut(host.pool, battle, battle.players, []);
    const moves = movesIn(battle.moves as string);
    countCourse(match, rules, nextSetup(match, rules), { winner, scores, reason: reason as Reason, moves });
    return { ...battle, winner, reason, checksum };
  }
  if (last && last.ended > battlesIn(match))
    await host.history.withMoves((await host.history.find(last.id)) as Battle, 'result', count);

  for (let ordinal = last ? last.ordinal + 1 : 0; !isOver(match, rules); ordinal++) {
    const setup = nextSetup(match, rules, ordinal);
    const seats = mapPair(setup.seats, contestantOf);
    const entries = mapPair(seats, ({ stored }) => stored);
    const battle: Battle = {
      ...newStart(host.db.clock, gameRulesOf(tournament), false),
      seed: setup.seed,
      ...RUNNING,
      players: mapPair(seats, ({ player, name, text, elo }) =>
        unratedPlayer(player, name, JSON.parse(text), elo),
      ),
      place: { tournament: tournament.rowId, match: match.number, ordinal },
    };
    const stayers = ([0, 1] as const).filter((seat) => !isOut(setup.seats[seat]));
    if (stayers.length < 2) {
      step.begun.push({
        battle: await count({ ...battle, moves: '[]', reason: 'forfeit', winner: stayers[0] ?? null }),
        entries,
      });
      continue;
    }
    const serverSeat = stayers.find((seat) => entries[seat].botHash) as Side | undefined;
    const outset = await outsetOf(host.pool, battle, battle.players, tournament.clock as Clock);
    const botClock = serverSeat === undefined ? undefined : tournament.botClock;
    step.begun.push({ battle, entries, outset: { ...outset, serverSeat, botClock } });
    const voids = ordinal - battlesIn(match);
    return last?.reason === 'void' && voids % MOST_VOID === 0
      ? { match, reason: `${voids} of its battles were void.` }
      : undefined;
  }
  return undefined;
}
