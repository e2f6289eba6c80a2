import type { Pair, PluginId, Seat, Side } from '../games/game.js';
import type { Sql } from './backends/backend.js';
import { cardsIn } from './cards.js';

export interface BattlePlayer extends Seat {
  EloBefore: number;
  EloAfter: number;
}

/** A committed battle: all that its record holds, except the rounds. */
export interface Battle {
  id: string;
  game: string;
  playedAt: Date;
  seed: string;
  rulesVersion: number;
  plugins: readonly PluginId[];
  checksum: number;
  winner: Side | null;
  playerIds: Pair<number>;
  players: Pair<BattlePlayer>;
}

const player = (seat: 'first' | 'second') => `json_build_object(
  'Username', (select username from players where id = b.${seat}_id),
  'Deck', ${cardsIn(`b.${seat}_deck`)},
  'Boost', (select public_id from cards where id = b.${seat}_deck[b.${seat}_boost + 1]),
  'EloBefore', b.${seat}_elo_before, 'EloAfter', b.${seat}_elo_after)`;

const BATTLE = `
  b.id, b.game, b.played_at as "playedAt", b.seed, b.rules_version as "rulesVersion",
  coalesce(b.plugins, '[]') as plugins, b.checksum, b.winner, array[b.first_id, b.second_id] as "playerIds",
  json_build_array(${player('first')}, ${player('second')}) as players`;

export const AFTER_EVERY_BATTLE = 'ffffffff-ffff-ffff-ffff-ffffffffffff';

/** In the order asked, with nothing in the place of an unknown id. */
export async function findBattles(sql: Sql, ids: readonly string[]): Promise<(Battle | undefined)[]> {
  const found = await sql.query<Battle>(`select ${BATTLE} from battles b where b.id = any($1::uuid[])`, [
    ids,
  ]);
  const byId = new Map(found.map((battle) => [battle.id, battle]));
  return ids.map((id) => byId.get(id));
}

/** Newest first. */
export function listBattles(sql: Sql, playerId: number, beforeId: string, limit: number): Promise<Battle[]> {
  return sql.query(
    `select ${BATTLE} from (
       (select * from battles where first_id = $1 and (first_id, id) < ($1, $2) order by id desc limit $3)
       union all
       (select * from battles where second_id = $1 and (second_id, id) < ($1, $2) order by id desc limit $3)
       order by id desc limit $3
     ) b
     order by b.id desc`,
    [playerId, beforeId, limit],
  );
}
