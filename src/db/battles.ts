import type { Pair, PluginId, Side } from '../games/game.js';
import type { Rules } from '../games/registry.js';
import { mapPair } from '../games/sides.js';
import type { Sql } from './backends/backend.js';
import { ENTRY_COLUMNS, type EntryColumns, readEntries, storedEntriesIn } from './entries.js';

export interface BattlePlayer {
  id: number;
  name: string;
  entry: object;
  eloBefore: number;
  eloAfter: number;
}

/** A committed battle: all that its record holds, except the rounds. */
export interface Battle extends Rules {
  id: string;
  playedAtMs: number;
  seed: string;
  checksum: number;
  winner: Side | null;
  isRated: boolean;
  players: Pair<BattlePlayer>;
}

type SeatName = 'first' | 'second';

type Row = Pick<Battle, 'id' | 'game' | 'seed' | 'checksum' | 'winner'> &
  EntryColumns &
  Record<`${SeatName}_${'id' | 'elo_before' | 'elo_after'}` | 'rules_version', number> &
  Record<`${SeatName}_name`, string> & { played_at: Date; plugins: PluginId[] | null; rated: boolean | null };

export const BATTLE_COLUMNS = `id, played_at, game, seed, rules_version, plugins, checksum, winner, rated,
  ${ENTRY_COLUMNS},
  first_id, first_elo_before, first_elo_after, second_id, second_elo_before, second_elo_after`;

const SELECT_BATTLES = `select ${BATTLE_COLUMNS},
  (select username from players where id = first_id) as first_name,
  (select username from players where id = second_id) as second_name`;

export const AFTER_EVERY_BATTLE = 'ffffffff-ffff-ffff-ffff-ffffffffffff';

async function readBattles(sql: Sql, from: string, values: readonly unknown[]): Promise<Battle[]> {
  const rows = await sql.query<Row>(`${SELECT_BATTLES} from ${from}`, values);
  const entryOf = await readEntries(sql, rows.flatMap(storedEntriesIn));
  return rows.map((row) => {
    const { id, game, seed, checksum, winner } = row;
    const players = mapPair(storedEntriesIn(row), (stored, side) => {
      const seat = side === 0 ? 'first' : 'second';
      const [eloBefore, eloAfter] = [row[`${seat}_elo_before`], row[`${seat}_elo_after`]];
      return {
        id: row[`${seat}_id`],
        name: row[`${seat}_name`],
        entry: entryOf(stored),
        eloBefore,
        eloAfter,
      };
    });
    const [playedAtMs, rulesVersion, plugins] = [
      row.played_at.getTime(),
      row.rules_version,
      row.plugins ?? [],
    ];
    return {
      id,
      game,
      playedAtMs,
      seed,
      rulesVersion,
      plugins,
      checksum,
      winner,
      isRated: row.rated ?? true,
      players,
    };
  });
}

/** In the order asked, with nothing in the place of an unknown id. */
export async function findBattles(sql: Sql, ids: readonly string[]): Promise<(Battle | undefined)[]> {
  const found = await readBattles(sql, 'battles where id = any($1::uuid[])', [ids]);
  const byId = new Map(found.map((battle) => [battle.id, battle]));
  return ids.map((id) => byId.get(id));
}

export interface BattleFilter {
  playerId: number;
  game: string | undefined;
  opponentId: number | undefined;
}

/** Newest first. */
export function listBattles(
  sql: Sql,
  { playerId, game, opponentId }: BattleFilter,
  beforeId: string,
  limit: number,
): Promise<Battle[]> {
  const filter = game === undefined && opponentId === undefined ? [] : [game ?? null, opponentId ?? null];
  const onSeat = (own: SeatName, other: SeatName) => `(
    select * from battles where ${own}_id = $1 and (${own}_id, id) < ($1, $2)
      ${filter.length > 0 ? `and (game = $4) is not false and (${other}_id = $5) is not false` : ''}
    order by id desc limit $3)`;
  const both = `${onSeat('first', 'second')} union all ${onSeat('second', 'first')} order by id desc limit $3`;
  return readBattles(sql, `(${both}) page order by id desc`, [playerId, beforeId, limit, ...filter]);
}
