import type { Standing } from '../games/ratings.js';
import type { Sql } from './backends/backend.js';
import { ADMIN_KEY } from './players.js';
import { STANDING_COLUMNS, standingOf } from './standings.js';

/** The player behind a token, read anew for every request. */
export interface Caller {
  id: number;
  username: string;
  isAdmin: boolean;
  /** The reason, if the player is banned. */
  ban: string | null;
  /** Changes whenever the player's cards, deck or deals do. */
  cardsVersion: string;
  /** Of a secure token. */
  tokenHash: string | undefined;
  /** Only for a route that asks for it, and a player who has a standing in that game. */
  inGame: InGame | undefined;
}

/** What a battle request needs to know of its player in one game. */
export interface InGame {
  game: string;
  standing: Standing;
  withdrawals: number;
}

type Row = Pick<Caller, 'id' | 'username' | 'ban' | 'cardsVersion'> &
  Standing & { key: string; nameKey: string; withdrawals: number | null };

const lookups = (key: string, source: string, filter: string) => {
  const columns = `${key} as key, p.id, p.username, p.ban, p.name_key as "nameKey", p.stamp as "cardsVersion"`;
  const where = `where ${key} = any($1::text[]) and ${filter}`;
  return {
    alone: `select ${columns} from ${source} ${where}`,
    withStanding: `select ${columns}, ${STANDING_COLUMNS}, s.withdrawals from ${source}
      left join lateral (select * from standings where player_id = p.id and game = $2 limit 1) s on true ${where}`,
  };
};

const LOOKUPS = {
  // A classic server that is still running stops accepting its tokens once the store is served as secure.
  classic: lookups('p.name_key', 'players p', 'not (select secure from store where only_row)'),
  secure: lookups(
    'token_hash',
    'sessions cross join lateral (select * from players where id = player_id limit 1) p',
    'expires_at > now()',
  ),
};

/** A key is a name key for a classic token, and a token hash for a secure one. */
export async function findCallers(
  sql: Sql,
  tokens: keyof typeof LOOKUPS,
  keys: readonly string[],
  game: string | null,
): Promise<(Caller | undefined)[]> {
  const { alone, withStanding } = LOOKUPS[tokens];
  const rows = await (game === null
    ? sql.query<Row>(alone, [keys])
    : sql.query<Row>(withStanding, [keys, game]));
  const byKey = new Map<string, Caller>();
  for (const row of rows) {
    const { key, id, username, ban, nameKey, cardsVersion } = row;
    byKey.set(key, {
      id,
      username,
      isAdmin: nameKey === ADMIN_KEY,
      ban,
      cardsVersion,
      tokenHash: tokens === 'secure' ? key : undefined,
      inGame:
        game === null || row.withdrawals === null
          ? undefined
          : { game, standing: standingOf(row), withdrawals: row.withdrawals },
    });
  }
  return keys.map((key) => byKey.get(key));
}
