import type { Battle, BattlePlayer } from '../db/battles.js';
import type { Conditions, NewBattle, StandingChange } from '../db/results.js';
import type { Pair } from '../games/game.js';
import { rateBattle, type Standing } from '../games/ratings.js';
import type { Contender } from './contender.js';
import { StandingMap } from './standing-map.js';

/** A battle that has been played, and does not count until it is committed. */
export interface Result extends Omit<Battle, 'players'> {
  contenders: Pair<Contender>;
  conditions: Pair<Conditions>;
}

export function gamesOf({ wins, losses, draws }: Standing): number {
  return wins + losses + draws;
}

/** Rates results just as if each were committed alone, and leaves one change a player. */
export function rateInTurn(results: readonly Result[], storedStanding: (contender: Contender) => Standing) {
  const changes = new StandingMap<StandingChange>();

  function changeOf(contender: Contender): StandingChange {
    const { player, game, rights } = contender;
    let change = changes.get(contender);
    if (!change) {
      const after = storedStanding(contender);
      change = { player, game, gamesBefore: gamesOf(after), withdrawals: rights.withdrawals, after };
      changes.set(contender, change);
    }
    if (change.withdrawals !== rights.withdrawals) change.withdrawals = null;
    return change;
  }

  const battles = results.map((result): NewBattle => {
    const { id, game, playedAtMs, seed, rulesVersion, plugins, checksum, winner, isRated, conditions } =
      result;
    const [first, second] = result.contenders;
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

function rated({ player, name, entry }: Contender, before: Standing, after: Standing): BattlePlayer {
  return { id: player, name, entry: entry.value, eloBefore: before.elo, eloAfter: after.elo };
}
