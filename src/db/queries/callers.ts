import type { Standing } from '../../games/ratings.js';
import type { Sql } from '../backends/backend.js';
import { ADMIN_KEY } from './players.js';
import { STANDING_COLUMNS, standingOf } from './standings.js';

/** The player behind a token. */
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
  /** The display name, which is read only with a standing. */
  name: string | null | undefined;
}

/** What a battle request needs to know of its player in one game. */
export interface InGame {
  game: string;
  standing: Standing;
  withdrawals: number;
}

/** A key is a name key for a classic token, and a token hash for a secure one. */
export interface CallerWanted {
  key: string;
  /** The game whose standing is read too. */
  game: string | null;
}

type Row = Pick<Caller, 'id' | 'username' | 'name' | 'ban' | 'cardsVersion'> &
  Standing & { position: number; isAdmin: boolean; withdrawals?: number | null };

const lookups = (player: string) => {
  const columns = `position::int, p.id, p.username, p.ban, p.name_key = '${ADMIN_KEY}' as "isAdmin", p.cards_version as "cardsVersion"`;
  return {
    alone: `select ${columns} from unnest($1::text[]) with ordinality wanted (key, position), lateral (${player} limit 1) p`,
    withStanding: `select ${columns}, p.name, ${STANDING_COLUMNS}, s.withdrawals
      from unnest($1::text[], $2::text[]) with ordinality wanted (key, game, position) cross join lateral (${player} limit 1) p
      left join lateral (
        select * from standings where wanted.game is not null and player_id = p.id and game = wanted.game limit 1) s on true`,
  };
};

// A classic server that is still running stops accepting its tokens once the store is served as secure.
const classicHolder = (key: string) =>
  `from players where name_key = ${key} and not (select secure from store where only_row)`;

/** For each kind of token, as SQL: the id of the player behind a key. */
export const HOLDER_OF = {
  classic: (key: string) => `(select id ${classicHolder(key)})`,
  secure: (key: string) =>
    `(select player_id from sessions where token_hash = ${key} and expires_at > now())`,
};

const LOOKUPS = {
  classic: lookups(`select * ${classicHolder('key')}`),
  secure: lookups(`select * from players where id = ${HOLDER_OF.secure('key')}`),
};

/** In the order asked. */
export async function findCallers(
  sql: Sql,
  tokens: keyof typeof LOOKUPS,
  wanted: readonly CallerWanted[],
): Promise<(Caller | undefined)[]> {
  const { alone, withStanding } = LOOKUPS[tokens];
  const [keys, games] = [wanted.map(({ key }) => key), wanted.map(({ game }) => game)];
  const rows = await (games.some(Boolean)
    ? sql.query<Row>(withStanding, [keys, games])
    : sql.query<Row>(alone, [keys]));
  const callers = wanted.map((): Caller | undefined => undefined);
  for (const row of rows) {
    const { position, id, username, name, isAdmin, ban, cardsVersion, withdrawals = null } = row;
    const { key, game } = wanted[position - 1] as CallerWanted;
    callers[position - 1] = {
      id,
      username,
      isAdmin,
      ban,
      cardsVersion,
      tokenHash: tokens === 'secure' ? key : undefined,
      inGame:
        game === null || withdrawals === null ? undefined : { game, standing: standingOf(row), withdrawals },
      name,
    };
  }
  return callers;
}
