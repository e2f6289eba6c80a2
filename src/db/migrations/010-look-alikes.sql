-- The same for usernames that look alike. SQL cannot work it out, so it is null until a registration needs it.
alter table players add column look text collate "C";
create index on players (look) where look is not null;
create index on players (id) where look is null;
