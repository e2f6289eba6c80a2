-- Servers rank players in memory. Without these indexes, and with room on each page, a battle updates a standing in place.
drop index standings_game_elo_player_id_idx, standings_game_rating_player_id_idx;
alter table standings drop column lapsed_after, set (fillfactor = 70);

-- Whose standings each statement has changed in the last few seconds.
create table standing_changes (
  transaction_id xid8 not null default pg_current_xact_id(),
  -- One trim sets this, and the next deletes the row.
  is_old boolean not null default false,
  game text collate "C" not null,
  players integer[] not null
);
create index on standing_changes (transaction_id);

-- One row: how often that log has been trimmed.
create table standing_trims (
  only_row boolean primary key default true check (only_row),
  count bigint not null default 0,
  trimmed_at timestamptz not null default now()
);
insert into standing_trims default values;

create function log_standing_changes() returns trigger language plpgsql as $$
begin
  insert into mtcg.standing_changes (game, players) select game, array_agg(player_id) from changed group by game;
  return null;
end $$;

create trigger log_inserts after insert on standings referencing new table as changed
  for each statement execute function log_standing_changes();
create trigger log_updates after update on standings referencing new table as changed
  for each statement execute function log_standing_changes();
create trigger log_deletes after delete on standings referencing old table as changed
  for each statement execute function log_standing_changes();
