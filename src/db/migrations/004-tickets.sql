-- The servers that share this database. One lease covers all of a server's tickets.
create table servers (
  id uuid primary key,
  lease_until timestamptz not null
);

-- Battle requests that found nobody on their own server.
create table tickets (
  id uuid primary key,
  server_id uuid not null references servers on delete cascade,
  lane text collate "C" not null,
  game text collate "C" not null,
  player_id integer not null,
  opponent_id integer,
  deck integer[] not null,
  boost smallint,
  closed boolean not null default false,
  battle_id uuid check (closed or battle_id is null)
);
create index on tickets (server_id);
create index on tickets (id) where not closed;
