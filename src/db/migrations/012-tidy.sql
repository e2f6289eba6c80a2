-- Only servers of release 1.0.0 read these. A ticket's row lasts no longer than its server.
delete from tickets;
alter table tickets drop column lane, drop column deck, drop column boost;

alter table players rename column look to look_alike_key;
alter table players rename column stamp to cards_version;

alter function renew_stamps rename to renew_cards_versions;
alter trigger renew_stamps on cards rename to renew_cards_versions;
alter trigger renew_stamps on deals rename to renew_cards_versions;
create or replace function renew_cards_versions() returns trigger language plpgsql as $$
begin
  update mtcg.players set cards_version = gen_random_uuid() where id in (old.owner_id, new.owner_id);
  return null;
end
$$;

-- How often a server has taken the row up since it last made progress.
alter table tournaments add column tries integer not null default 0;
