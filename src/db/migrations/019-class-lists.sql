alter table players
  -- Only the admin sees or changes it.
  add column real_name text,
  -- Null unless the account is on a class list. Otherwise pairs of a header and a cell, in the order of keeping.
  add column kept_columns json,
  -- Earlier releases noted no logins, so their accounts must count as used.
  add column never_logged_in boolean not null default false;

-- This index found the players without a look_alike_key, and every player has one from now on.
drop index players_id_idx;
