import type { Pair, Seat } from '../games/game.js';
import type { Standing } from '../games/ratings.js';
import type { Sql } from './backends/backend.js';
import type { Battle } from './battles.js';
import { theRow } from './database.js';
import type { StandingKey } from './standings.js';

const ALL_CURRENT = 'not exists (select from change where not current)';

export interface NewBattle {
  battle: Battle;
  deckRowIds: Pair<readonly number[]>;
}

export interface StandingChange extends StandingKey {
  /** How many battles the stored standing must have, or it is not the one that `after` was made from. */
  gamesBefore: number;
  after: Standing;
}

/**
 * Stores battles and the standings that follow from them, all in one statement. Returns false, and
 * changes nothing, if any standing is not as expected. That also makes it safe to send twice.
 */
export async function storeBattles(
  sql: Sql,
  battles: readonly NewBattle[],
  changes: readonly StandingChange[],
): Promise<boolean> {
  const rows = await sql.query<{ current: boolean }>(
    `with change as materialized (
       select *, games_before is not distinct from (
         select wins + losses + draws from standings s
         where s.player_id = c.player_id and s.game = c.game for no key update) as current
       from json_to_recordset($2::text::json) c (
         player_id int, game text, games_before int, elo int, wins int, losses int, draws int,
         rating float8, deviation float8, volatility float8, played_ms float8)
     ), rated as (
       update standings s set elo = c.elo, wins = c.wins, losses = c.losses, draws = c.draws, rating = c.rating,
         deviation = c.deviation, volatility = c.volatility, played_at = to_timestamp(c.played_ms / 1000), listed = true
       from change c
       where ${ALL_CURRENT} and s.player_id = c.player_id and s.game = c.game
     ), stored as (
       insert into battles select * from json_populate_recordset(null::battles, $1::text::json) where ${ALL_CURRENT}
     )
     select ${ALL_CURRENT} as current`,
    [JSON.stringify(battles.map(battleRow)), JSON.stringify(changes.toSorted(inLockOrder).map(changeRow))],
  );
  return theRow(rows).current;
}

export function boostIndex({ Deck, Boost }: Seat): number | null {
  return Boost === null ? null : Deck.findIndex((card) => card.Id === Boost);
}

function battleRow({ battle, deckRowIds }: NewBattle) {
  const [first, second] = battle.players;
  return {
    id: battle.id,
    played_at: battle.playedAt,
    game: battle.game,
    seed: battle.seed,
    rules_version: battle.rulesVersion,
    plugins: battle.plugins.length > 0 ? battle.plugins : null,
    checksum: battle.checksum,
    winner: battle.winner,
    first_id: battle.playerIds[0],
    first_deck: deckRowIds[0],
    first_boost: boostIndex(first),
    first_elo_before: first.EloBefore,
    first_elo_after: first.EloAfter,
    second_id: battle.playerIds[1],
    second_deck: deckRowIds[1],
    second_boost: boostIndex(second),
    second_elo_before: second.EloBefore,
    second_elo_after: second.EloAfter,
  };
}

function inLockOrder(one: StandingKey, other: StandingKey): number {
  return one.player - other.player || (one.game < other.game ? -1 : 1);
}

function changeRow({ player, game, gamesBefore, after }: StandingChange) {
  const { elo, wins, losses, draws, rating, deviation, volatility, playedAtMs } = after;
  return {
    player_id: player,
    game,
    games_before: gamesBefore,
    played_ms: playedAtMs,
    elo,
    wins,
    losses,
    draws,
    rating,
    deviation,
    volatility,
  };
}
