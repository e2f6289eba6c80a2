-- Each of a player's bots is stored once. Entries and battles name it by its player and its hash.
create table bots (
  player_id integer not null references players (id),
  hash text not null,
  language text not null check (language in ('javascript', 'python', 'wasm')),
  source bytea not null,
  primary key (player_id, hash)
);

insert into bots
select player_id, encode(sha256(source), 'hex'), 'javascript', source
from (
  select player_id, bot from tournament_entries
  union all select player_id, bot from ladder_entries
  union all select case server_seat when 0 then first_id else second_id end, bot from running_battles) sent,
  convert_to(bot, 'UTF8') source
where bot is not null
on conflict do nothing;

alter table tournament_entries drop column bot;
alter table ladder_entries drop column bot;

-- These count only where a bot plays.
alter table running_battles
  drop column bot,
  add column bot_clock json;
alter table tournaments
  add column bot_clock json not null default '{"seconds": 5, "increment": 0.1}',
  add column languages text[] not null default '{javascript,python,wasm}';
