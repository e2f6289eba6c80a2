-- A battle with moves gets its row at its start, and its result at its end.
alter table battles
  -- Null in a game that plays itself. Otherwise 'running', and then how it ended.
  add column reason text,
  -- From the end on: a JSON list of [seat, move], and the milliseconds that each seat had left.
  add column moves text,
  add column clocks double precision[],
  -- The SHA-256 of the source of the bot that played the seat.
  add column first_bot text,
  add column second_bot text,
  -- In practice, the seat that the server plays. Its player is 0 for the computer, or else the owner of a ladder's entry.
  add column practice_seat smallint,
  -- A match's battles count from 0, and the void ones count too.
  add column tournament_id integer,
  add column match integer,
  add column bout smallint,
  drop constraint battles_check,
  add constraint battles_check check (first_id <> second_id or practice_seat is not null) not valid;

-- A player's history is their finished battles from the queue.
drop index battles_first_id_id_idx, battles_second_id_id_idx;
create index on battles (first_id, id) where tournament_id is null and practice_seat is null and reason is distinct from 'running';
create index on battles (second_id, id) where tournament_id is null and practice_seat is null and reason is distinct from 'running';
create index on battles (played_at) where practice_seat is not null;
create unique index on battles (tournament_id, match, bout) where tournament_id is not null;

-- What changes while a battle runs. The rest repeats its row in battles, for the indexes and for work that is due.
create table running_battles (
  id uuid primary key,
  game text collate "C" not null,
  plugins json,
  first_id integer not null,
  second_id integer not null,
  -- The seat that the server plays: with this source, or else as the computer.
  server_seat smallint,
  bot text,
  -- That of the next move. A move counts only if this, and the state's checksum, are as it found them.
  number integer not null,
  state text not null,
  checksum integer not null,
  to_move smallint,
  -- Each seat's milliseconds at turn_at, which is on the game clock.
  clocks double precision[] not null,
  increment double precision not null,
  turn_at double precision not null,
  -- Set once, by whatever ends the battle first. Its result then moves to battles.
  reason text,
  winner smallint,
  due_at timestamptz not null,
  held_until timestamptz,
  tries integer not null default 0
) with (fillfactor = 70);
create index on running_battles (first_id);
create index on running_battles (second_id);
create index on running_battles (due_at);

-- The moves of the running battles.
create table moves (
  battle_id uuid not null,
  number integer not null,
  seat smallint not null,
  move text not null,
  primary key (battle_id, number)
);

-- One row: milliseconds that pass only while some server is there to take a move.
create table game_clock (
  only_row boolean primary key default true check (only_row),
  ms double precision not null default 0,
  beat_at timestamptz not null default now()
);
insert into game_clock default values;
