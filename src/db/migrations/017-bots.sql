-- Both are set in a game with moves, and only there.
alter table tournaments
  add column clock json,
  add column bots text check (bots in ('allowed', 'required', 'forbidden'));

-- A deletion erases the source. Its SHA-256 stays, as records name it.
alter table tournament_entries add column bot text, add column bot_hash text;
alter table ladder_entries add column bot text, add column bot_hash text;
