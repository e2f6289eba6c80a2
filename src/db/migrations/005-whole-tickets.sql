-- Every table that this and the next migrations alter. Running servers take them in any order, so this may lose a
-- deadlock and start over, which it could not do while it held one of them from an earlier step.
do $$ begin
  loop
    begin
      lock table players, invitations, idempotency_keys, ledger, servers, tickets, standings, battles; exit;
    exception when deadlock_detected then null;
    end;
  end loop;
end $$;

-- All that another server needs to pair and play an open ticket. Servers of release 1.0.0 leave it
-- null, and use "lane", "deck" and "boost" instead. Neither kind pairs the other's tickets.
alter table tickets add column request json, alter column deck set default '{}';
create index on tickets (opponent_id) where opponent_id is not null;

-- Raised after a write whose answer was lost, so that the write does nothing if it arrives late.
alter table servers add column fence integer not null default 0;
