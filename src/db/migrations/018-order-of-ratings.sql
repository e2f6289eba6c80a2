-- A history is ordered by id, which is by the battles' starts. A rated battle that changed its players' Elo after one
-- that started later has a second UUIDv7 here, of that moment, and is listed by it.
alter table battles add column listed_as uuid;

drop index battles_first_id_id_idx, battles_second_id_id_idx;
create index on battles (first_id, coalesce(listed_as, id))
  where tournament_id is null and practice_seat is null and reason is distinct from 'running';
create index on battles (second_id, coalesce(listed_as, id))
  where tournament_id is null and practice_seat is null and reason is distinct from 'running';
