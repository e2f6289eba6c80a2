-- How often the player has withdrawn all their requests in this game. A request holds under one count only.
alter table standings add column withdrawals integer not null default 0;

-- Tells a friendship from a later one of the same two players.
alter table invitations add column made_at timestamptz not null default now();

-- The commit of battles writes keys too, and must not wait for a player's row.
alter table idempotency_keys drop constraint idempotency_keys_player_id_fkey;

-- Null, which servers of release 1.0.0 write, means true.
alter table battles add column rated boolean;
