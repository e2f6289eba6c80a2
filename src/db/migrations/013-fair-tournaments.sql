alter table tournaments
  -- From version 2 of the formats a line has twelve numbers, and one of them is a sum of scores.
  alter lines type bigint[],
  add column rank_by text not null default 'points',
  -- How often the row, and how often its table, has changed.
  add column revision integer not null default 0,
  add column table_revision integer not null default 0,
  -- The seeds of failed_match. Until the match numbered careful_until, both are written before a match is played.
  add column failed_seeds smallint[],
  add column careful_until integer not null default 0,
  -- Until then a server is at work on the row.
  add column held_until timestamptz;

alter table tournament_entries
  add column out text check (out in ('withdrew', 'removed')),
  -- How many rounds had been paired by then.
  add column out_after_round integer;
create index on tournament_entries (tournament_id) where out is not null;

-- Each is null if all its items would be 0.
alter table tournament_rounds
  -- 1 if the first player forfeits, 2 if the second does, 3 if both do.
  add column forfeits smallint[],
  -- How many battles gave scores, and their sums in millionths.
  add column scored smallint[],
  add column first_scores bigint[],
  add column second_scores bigint[];

-- The matches of a round that takes more than one step.
create table tournament_matches (
  tournament_id integer not null references tournaments,
  number integer not null,
  first smallint not null,
  second smallint not null,
  first_wins smallint not null,
  second_wins smallint not null,
  draws smallint not null,
  forfeit smallint not null,
  scored smallint not null,
  first_score bigint not null,
  second_score bigint not null,
  primary key (tournament_id, number)
);
