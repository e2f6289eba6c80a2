alter table players
  -- Null while the player may take part. Otherwise the admin's reason, which may be empty.
  add column ban text,
  -- The row stays, since battles, cards and the ledger refer to it. It also has a ban.
  add column deleted boolean not null default false,
  -- The UTC day of the last daily coins.
  add column claimed_on date;

-- The rows that are there passed the narrower check.
alter table ledger drop constraint ledger_kind_check, add constraint ledger_kind_check
  check (kind in ('signup', 'topup', 'daily', 'package', 'swap', 'sale')) not valid;
