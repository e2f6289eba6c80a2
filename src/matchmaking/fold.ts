import type { Battle } from '../db/battles.js';
import type { NewBattle, StandingChange } from '../db/results.js';
import type { StandingKey } from '../db/standings.js';
import type { Pair } from '../games/game.js';
import { rateBattle, type Standing } from '../games/ratings.js';
import type { Contender } from './ticket.js';

/** A battle that has been played, and does not count until it is committed. */
export interface Result extends Omit<Battle, 'playerIds' | 'players'> {
  contenders: Pair<Contender>;
}

export interface Folded {
  battles: NewBattle[];
  changes: Map<string, StandingChange>;
}

export function keyOf({ player, game }: StandingKey): string {
  return `${player} ${game}`;
}

export function gamesOf({ wins, losses, draws }: Standing): number {
  return wins + losses + draws;
}

/** Rates results in turn, just as if each were committed alone, and leaves one change a player. */
export function fold(results: readonly Result[], storedStanding: (contender: Contender) => Standing): Folded {
  const changes = new Map<string, StandingChange>();

  function changeOf(contender: Contender): StandingChange {
    const key = keyOf(contender);
    let change = changes.get(key);
    if (!change) {
      const stored = storedStanding(contender);
      change = {
        player: contender.player,
        game: contender.game,
        gamesBefore: gamesOf(stored),
        after: stored,
      };
      changes.set(key, change);
    }
    return change;
  }

  const battles = results.map((result): NewBattle => {
    const [first, second] = result.contenders;
    const [one, other] = [changeOf(first), changeOf(second)];
    const before = [one.after, other.after] as const;
    [one.after, other.after] = rateBattle(before, result.winner, result.playedAt.getTime());
    const { id, game, playedAt, seed, rulesVersion, plugins, checksum, winner } = result;
    const playerIds = [first.player, second.player] as const;
    const players = [rated(first, before[0], one.after), rated(second, before[1], other.after)] as const;
    return {
      battle: { id, game, playedAt, seed, rulesVersion, plugins, checksum, winner, playerIds, players },
      deckRowIds: [first.deckRowIds, second.deckRowIds],
    };
  });
  return { battles, changes };
}

function rated({ seat: { Username, Deck, Boost } }: Contender, before: Standing, after: Standing) {
  return { Username, Deck, Boost, EloBefore: before.elo, EloAfter: after.elo };
}
