create table games (
  name text collate "C" primary key
);

-- One row for each player and game, apart from the coins, so that battles and purchases never wait for each other.
create table standings (
  player_id integer not null references players,
  game text collate "C" not null,
  elo integer not null default 100,
  wins integer not null default 0,
  losses integer not null default 0,
  draws integer not null default 0,
  rating double precision not null default 1500,
  deviation double precision not null default 350,
  volatility double precision not null default 0.06,
  played_at timestamptz,
  -- False for an admin who has not played.
  listed boolean not null default true,
  primary key (player_id, game)
);
create index on standings (game, elo, player_id) where listed;
create index on standings (game, rating, player_id) where listed;

-- What it takes to play a battle again. The players need no foreign key: the statement that
-- inserts a battle holds the lock on both their standings.
create table battles (
  id uuid primary key,
  played_at timestamptz not null,
  first_id integer not null,
  second_id integer not null,
  first_elo_before integer not null,
  first_elo_after integer not null,
  second_elo_before integer not null,
  second_elo_after integer not null,
  checksum integer not null,
  rules_version smallint not null,
  -- 0 is the first seat, 1 the second, null a draw.
  winner smallint,
  -- An index into the deck.
  first_boost smallint,
  second_boost smallint,
  game text collate "C" not null,
  seed text not null,
  first_deck integer[] not null,
  second_deck integer[] not null,
  plugins json,
  check (first_id <> second_id)
);
-- Ids are UUIDv7, so these are in order of time.
create index on battles (first_id, id);
create index on battles (second_id, id);
