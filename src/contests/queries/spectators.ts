// What a spectator needs to find a battle, and to get from it to the rest of its match.
import type { Sql } from '../../db/backends/backend.js';
import type { Reason } from '../../games/moves/types.js';

export interface LiveBattle {
  Battle: string;
  Game: string;
  Players: [string, string];
  Number: number;
  Tournament: string | null;
}

/** From the newest, and without practice. */
export function listLiveBattles(sql: Sql, onlyOfTournaments: boolean, limit: number): Promise<LiveBattle[]> {
  return sql.query(
    `select r.id as "Battle", r.game as "Game", r.number as "Number",
       (select public_id from tournaments where id = b.tournament_id) as "Tournament",
       json_build_array(
         (select username from players where id = r.first_id),
         (select username from players where id = r.second_id)) as "Players"
     from running_battles r join battles b using (id)
     where r.reason is null and b.practice_seat is null and (b.tournament_id is not null or not $1)
     order by r.id desc limit $2`,
    [onlyOfTournaments, limit],
  );
}

export interface MatchOfBattle {
  Tournament: string;
  Stage: 'ladder' | 'rounds';
  Number: number;
  Battles: { Id: string; Winner: string | null; Reason: Reason | null }[];
}

/** A ladder's battles get negative match numbers when its final begins. A battle against a reference is in no listed match. */
export async function findMatchOfBattle(sql: Sql, battle: string): Promise<MatchOfBattle | undefined> {
  const [found] = await sql.query<MatchOfBattle>(
    `select t.public_id as "Tournament", abs(own.match) as "Number",
       case when own.match < 0 then 'ladder' else t.stage end as "Stage",
       (select json_agg(json_build_object('Id', b.id, 'Winner', p.username, 'Reason', nullif(b.reason, 'running')) order by b.bout)
        from battles b left join players p on p.id = (case b.winner when 0 then b.first_id when 1 then b.second_id end)
        where b.tournament_id = own.tournament_id and b.match = own.match) as "Battles"
     from battles own join tournaments t on t.id = own.tournament_id
     where own.id = $1 and own.match is not null and own.practice_seat is null`,
    [battle],
  );
  return found;
}
