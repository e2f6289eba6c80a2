-- The sweep copies played_at here once time away has made a proven rating provisional. The next battle makes them differ.
alter table standings add column lapsed_after timestamptz;

-- Every proven rating, without the many players who have hardly played, or have stayed away.
-- The "case" hides "listed" from the planner, which without statistics may prefer the index of all who are listed.
create index on standings (game, elo, player_id)
  where case when listed and deviation < 110 then (lapsed_after = played_at) is not true end;
create index on standings (game, rating, player_id)
  where case when listed and deviation < 110 then (lapsed_after = played_at) is not true end;
