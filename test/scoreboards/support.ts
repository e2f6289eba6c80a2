import { trimStandingChanges } from '../../src/db/queries/scoreboard.js';

export const KINDS = ['elo', 'rating'].flatMap((by) => [false, true].map((proven) => ({ by, proven })));

/** A whole board, as PostgreSQL ranks it. `sql` is a function that runs one statement. */
export function boardBySql(sql, game, { by, proven }) {
  return sql(
    `select (rank() over (order by ${by} desc))::int as "Rank", username as "Username", coalesce(name, username) as "Name",
       elo as "Elo", rating as "Rating", wins as "Wins", losses as "Losses", player_id as id
     from standings join players on id = player_id
     where game = $1 and listed and (not $2::bool or sqrt(deviation ^ 2 + (volatility * 173.7178) ^ 2
       * greatest(floor(($3::float8 - date_part('epoch', played_at) * 1000) / 86400000), 0)) < 110)
     order by ${by} desc, player_id desc`,
    [game, proven, Date.now()],
  );
}

/** Trims the log of changes without waiting until that is due. */
export async function trimNow(sql) {
  await sql(`update standing_trims set trimmed_at = now() - interval '1 hour'`);
  await trimStandingChanges({ query: sql });
}
