import type { Battle, BattlePlayer } from '../db/queries/battles.js';
import type { NewBattle, StandingChange } from '../db/queries/results.js';
import type { StandingKey } from '../db/queries/standings.js';
import type { Pair, Side } from '../games/game.js';
import { rateBattle, type Standing } from '../games/ratings.js';
import type { Participant } from './participant.js';
import type { Started } from './start.js';

/** A battle that has been played, or has its `outset` and goes on to run. Neither counts until it is committed. */
export type Result = Started & Pick<Battle, 'winner' | 'checksum' | 'reason'> & Pick<NewBattle, 'outset'>;

export const standingIdOf = ({ player, game }: StandingKey) => `${player} ${game}`;

export function countOfGames({ wins, losses, draws }: Standing): number {
  return wins + losses + draws;
}

/**
 * Rates a battle at `nowMs`, or just after its players' last rated battles if those are no earlier. Their histories are
 * ordered by that moment, so they show each change of Elo in its place however battles overlap.
 */
export function rateInOrder(before: Pair<Standing>, winner: Side | null, nowMs: number) {
  const atMs = Math.max(nowMs, (before[0].playedAtMs ?? 0) + 1, (before[1].playedAtMs ?? 0) + 1);
  return { after: rateBattle(before, winner, atMs), atMs };
}

/** A battle's id, with this time in place of its start. */
export function listingAt(id: string, atMs: number): string {
  const time = atMs.toString(16).padStart(12, '0');
  return `${time.slice(0, 8)}-${time.slice(8)}${id.slice(13)}`;
}

/** Rates results just as if each were committed alone, and leaves one change a player, by `standingIdOf`. */
export function finishInOrder(
  results: readonly Result[],
  storedStanding: (participant: Participant) => Standing,
) {
  const changes = new Map<string, StandingChange>();

  function changeOf(participant: Participant): StandingChange {
    const { player, game, rights } = participant;
    const id = standingIdOf(participant);
    let change = changes.get(id);
    if (!change) {
      const after = storedStanding(participant);
      change = { player, game, gamesBefore: countOfGames(after), withdrawals: rights.withdrawals, after };
      changes.set(id, change);
    }
    if (change.withdrawals !== rights.withdrawals) change.withdrawals = null;
    return change;
  }

  const battles = results.map((result): NewBattle => {
    const { participants, conditions, outset, ...played } = result;
    const [first, second] = participants;
    const [one, other] = [changeOf(first), changeOf(second)];
    const before = [one.after, other.after] as const;
    let listedAs: string | undefined;
    if (played.isRated && !outset) {
      const { after, atMs } = rateInOrder(before, played.winner, played.playedAtMs);
      [one.after, other.after] = after;
      if (atMs > played.playedAtMs) listedAs = listingAt(played.id, atMs);
    }
    const players = [
      playerOf(first, before[0], one.after),
      playerOf(second, before[1], other.after),
    ] as const;
    return {
      // With `players` last, V8 would give each battle a class of its own, and read all its keys slowly.
      battle: { players, ...played },
      outset,
      listedAs,
      entries: [first.entry.stored, second.entry.stored],
      conditions,
    };
  });
  return { battles, changes };
}

export function playerOf(
  { player, name, entry, standing }: Participant,
  before = standing,
  after = before,
): BattlePlayer {
  return { id: player, name, entry: entry.value, eloBefore: before.elo, eloAfter: after.elo };
}
