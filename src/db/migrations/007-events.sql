-- The id of each player's latest event. Its row lock makes a player's events commit in the order of their ids.
-- Neither table has a foreign key, which would make an event wait for its player's row.
create table inboxes (
  player_id integer primary key,
  last_id bigint not null
);

create table events (
  player_id integer not null,
  id bigint not null,
  at timestamptz not null default clock_timestamp(),
  kind text not null,
  from_id integer,
  details json not null,
  primary key (player_id, id)
);
create index on events (at);
