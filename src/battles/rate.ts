import type { Battle, BattlePlayer } from '../db/queries/battles.js';
import type { Conditions, NewBattle, StandingChange } from '../db/queries/results.js';
import type { Pair } from '../games/game.js';
import { rateBattle, type Standing } from '../games/ratings.js';
import type { Participant } from './participant.js';
import { StandingMap } from './standing-map.js';

/** A battle that has been played, and does not count until it is committed. */
export interface Result extends Omit<Battle, 'players'> {
  participants: Pair<Participant>;
  conditions: Pair<Conditions>;
}

export function gamesOf({ wins, losses, draws }: Standing): number {
  return wins + losses + draws;
}

/** Rates results just as if each were committed alone, and leaves one change a player. */
export function rateInTurn(
  results: readonly Result[],
  storedStanding: (participant: Participant) => Standing,
) {
  const changes = new StandingMap<StandingChange>();

  function changeOf(participant: Participant): StandingChange {
    const { player, game, rights } = participant;
    let change = changes.get(participant);
    if (!change) {
      const after = storedStanding(participant);
      change = { player, game, gamesBefore: gamesOf(after), withdrawals: rights.withdrawals, after };
      changes.set(participant, change);
    }
    if (change.withdrawals !== rights.withdrawals) change.withdrawals = null;
    return change;
  }

  const battles = results.map((result): NewBattle => {
    const { id, game, playedAtMs, seed, rulesVersion, plugins, checksum, winner, isRated, conditions } =
      result;
    const [first, second] = result.participants;
    const [one, other] = [changeOf(first), changeOf(second)];
    const before = [one.after, other.after] as const;
    if (isRated) [one.after, other.after] = rateBattle(before, winner, playedAtMs);
    const players = [rated(first, before[0], one.after), rated(second, before[1], other.after)] as const;
    return {
      battle: { id, game, playedAtMs, seed, rulesVersion, plugins, checksum, winner, isRated, players },
      entries: [first.entry.stored, second.entry.stored],
      conditions,
    };
  });
  return { battles, changes };
}

function rated({ player, name, entry }: Participant, before: Standing, after: Standing): BattlePlayer {
  return { id: player, name, entry: entry.value, eloBefore: before.elo, eloAfter: after.elo };
}
