alter table tournaments
  -- Until its final begins, a ladder has no rules_version. It plays by ladder_version and plugins, and its lines have
  -- players' ids in place of seeds.
  add column ladder boolean not null default false,
  add column ladder_version smallint,
  -- How many of its entries are queued.
  add column pending integer not null default 0,
  -- The public id of the tournament whose entries it takes, how many of the best, and whether that is still to come.
  add column source text collate "C",
  add column top integer,
  add column awaits_source boolean not null default false;
create index on tournaments (source) where awaits_source;

alter table tournament_entries
  -- While it waits for its turn on a ladder: the tournament's revision when it joined the line.
  add column queued integer,
  -- How often a server has stopped or hung in that turn.
  add column lost_tries smallint not null default 0,
  -- Its place among the top of the source.
  add column place smallint,
  -- The last few, each as JSON.
  add column faults text[];
create index on tournament_entries (tournament_id, queued, id) where queued is not null;

-- The entries that stand in a ladder's table, each with the matches of its turn. Of two entries, the one with the later
-- turn holds their match. So a turn writes one row, and leaving deletes one.
create table ladder_entries (
  tournament_id integer not null references tournaments,
  -- From 0. A newcomer takes the lowest that is free.
  slot smallint not null,
  player_id integer not null references players,
  -- The tournament's revision when it was stored.
  turn integer not null,
  played_at timestamptz not null default now(),
  deck integer[] not null,
  boost smallint,
  entry text,
  digest text not null,
  -- The rest have an item for each slot. Here it is the half points earned, x if the game failed, or - for no match.
  outcomes text not null,
  -- Battles. An array is null if all its items would be 0.
  wins smallint[],
  losses smallint[],
  draws smallint[],
  scored smallint[],
  scores bigint[],
  rivals_scores bigint[],
  primary key (tournament_id, slot),
  unique (player_id, tournament_id),
  foreign key (player_id, tournament_id) references tournament_entries (player_id, tournament_id)
);
-- Every turn reads all of these.
alter table ladder_entries alter outcomes set storage plain;
