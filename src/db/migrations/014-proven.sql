-- The sweep copies played_at here once time away has made a proven rating provisional. The next battle makes them differ.
alter table standings add column lapsed_after timestamptz;

-- Every proven rating, without the many players who have hardly played, or have stayed away.
create index on standings (game, elo, player_id)
  where listed and deviation < 110 and (lapsed_after = played_at) is not true;
create index on standings (game, rating, player_id)
  where listed and deviation < 110 and (lapsed_after = played_at) is not true;
