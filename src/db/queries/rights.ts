import type { Sql } from '../backends/backend.js';
import type { StandingKey } from './standings.js';

/** What a battle request rests on. Once one of these is lost, it never comes back. */
export interface Rights {
  /** The standing's count of withdrawals when the request came. */
  withdrawals: number;
  /** Of a secure token. A classic one cannot be revoked. */
  tokenHash?: string | undefined;
  friendId?: number | undefined;
  friendsSince?: string | undefined;
  /** The `Idempotency-Key`, which must be unused. The commit stores it with its fingerprint. */
  key?: string | undefined;
  fingerprint?: string | undefined;
}

export type LostRight =
  'player_gone' | 'banned' | 'token_revoked' | 'key_used' | 'friendship_ended' | 'player_withdrew';

export type RightsHolder = StandingKey & { rights: Rights };

export function rightsRow({ player, game, rights }: RightsHolder) {
  return { player, game, ...rights };
}

/** The columns of a `rightsRow`. */
export const RIGHTS_COLUMNS = `player int, game text, withdrawals int, "tokenHash" text, "friendId" int,
  "friendsSince" timestamptz, key text, fingerprint text`;

/**
 * For each right that is kept outside the standing: a branch of a `case` on the row `r`. None uses `exists`, for which
 * the planner may choose to hash a whole table.
 */
export const WHEN_REVOKED = {
  tokenHash: `
    when r."tokenHash" is not null and (select expires_at > now() from sessions where token_hash = r."tokenHash") is not true
      then 'token_revoked'`,
  key: `
    when r.key is not null and (select true from idempotency_keys where player_id = r.player and key = r.key)
      then 'key_used'`,
  friendId: `
    when r."friendId" is not null and 2 > (
      select count(*) from invitations
      where (from_id, to_id) in ((r.player, r."friendId"), (r."friendId", r.player)) and made_at <= r."friendsSince")
      then 'friendship_ended'`,
};

export type Revocable = keyof typeof WHEN_REVOKED;
export const REVOCABLE = Object.keys(WHEN_REVOKED) as Revocable[];

/** All such branches, given the standing `s`. A ban and a deletion raise its count of withdrawals too. */
export const WHEN_LOST = `
  when r.withdrawals <> s.withdrawals and (select ban is not null from players where id = r.player)
    then (select case when deleted then 'token_revoked' else 'banned' end from players where id = r.player)
  ${Object.values(WHEN_REVOKED).join('')}
  when r.withdrawals <> s.withdrawals then 'player_withdrew'`;

/** In the order asked. */
export async function findLostRights(
  sql: Sql,
  holders: readonly RightsHolder[],
): Promise<(LostRight | null)[]> {
  // One player's many requests mostly rest on the same.
  const texts = holders.map((holder) => JSON.stringify(rightsRow(holder)));
  const distinct = [...new Set(texts)];
  const rows = await sql.query<{ lost: LostRight | null }>(
    `select case when s.withdrawals is null then 'player_gone' ${WHEN_LOST} end as lost
     from rows from (json_to_recordset($1::text::json) as (${RIGHTS_COLUMNS})) with ordinality r
     left join standings s on s.player_id = r.player and s.game = r.game
     order by ordinality`,
    [`[${distinct.join()}]`],
  );
  const lostByText = new Map(distinct.map((text, index) => [text, rows[index]?.lost]));
  return texts.map((text) => lostByText.get(text) ?? null);
}

/** From its commit on, no request that the player made before it gets a battle. */
export async function countWithdrawal(sql: Sql, playerId: number, game: string | undefined): Promise<void> {
  await sql.query(
    'update standings set withdrawals = withdrawals + 1 where player_id = $1 and game = coalesce($2, game)',
    [playerId, game ?? null],
  );
}
