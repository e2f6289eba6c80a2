import type { Sql } from '../backends/backend.js';

export interface Friend {
  id: number;
  username: string;
  status: 'friend' | 'sent' | 'received';
  /** When the later invitation was made, as text that keeps every digit. */
  since: string;
}

const friends = (among: string) => `
  select p.id, p.username, max(made_at)::text as since,
    case when count(*) = 2 then 'friend' when bool_and(sent) then 'sent' else 'received' end as status
  from (
    select to_id as id, true as sent, made_at from invitations where from_id = $1
    union all
    select from_id, false, made_at from invitations where to_id = $1
  ) other join players p using (id)
  ${among}
  group by p.id order by p.name_key`;

export function listFriends(sql: Sql, playerId: number): Promise<Friend[]> {
  return sql.query(friends(''), [playerId]);
}

export async function findFriend(sql: Sql, playerId: number, otherId: number): Promise<Friend | undefined> {
  const [friend] = await sql.query<Friend>(friends('where p.id = $2'), [playerId, otherId]);
  return friend;
}

/** False if the invitation was there already. */
export async function invite(sql: Sql, fromId: number, toId: number): Promise<boolean> {
  const rows = await sql.query('insert into invitations values ($1, $2) on conflict do nothing returning 1', [
    fromId,
    toId,
  ]);
  return rows.length > 0;
}

export async function deleteInvitations(sql: Sql, oneId: number, otherId: number): Promise<void> {
  await sql.query('delete from invitations where (from_id, to_id) in (($1, $2), ($2, $1))', [oneId, otherId]);
}
