import type { Standing } from '../games/ratings.js';
import type { Sql } from './backend.js';
import { ADMIN_KEY } from './players.js';
import { STANDING_JSON } from './standings.js';

/** The player behind a token, read anew for every request. */
export interface Caller {
  id: number;
  username: string;
  isAdmin: boolean;
  /** Changes whenever the player's cards, deck or deals do. */
  stamp: string;
  /** In the game that the lookup named. */
  standing: Standing | null;
}

export interface CallerLookup {
  /** A name key for a classic token, a token hash for a secure one. */
  key: string;
  game: string | null;
}

const lookUp = (source: string) => `
  select (
    select json_build_object(
      'id', p.id, 'username', p.username, 'isAdmin', p.name_key = '${ADMIN_KEY}', 'stamp', p.stamp,
      'standing', (select ${STANDING_JSON} from standings s where s.player_id = p.id and s.game = asked.game))
    from ${source}
  ) as caller
  from unnest($1::text[], $2::text[]) with ordinality asked (key, game, position)
  order by position`;

const LOOKUPS = {
  // A classic server that is still running stops accepting its tokens once the store is served as secure.
  classic: lookUp('players p where p.name_key = asked.key and not (select secure from store where only_row)'),
  secure: lookUp(
    `players p where p.id = (select player_id from sessions where token_hash = asked.key and expires_at > now())`,
  ),
};

export async function findCallers(
  sql: Sql,
  tokens: keyof typeof LOOKUPS,
  lookups: readonly CallerLookup[],
): Promise<(Caller | null)[]> {
  const rows = await sql.query<{ caller: Caller | null }>(LOOKUPS[tokens], [
    lookups.map(({ key }) => key),
    lookups.map(({ game }) => game),
  ]);
  return rows.map(({ caller }) => caller);
}
