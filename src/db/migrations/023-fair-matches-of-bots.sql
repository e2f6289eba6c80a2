alter table tournaments
  -- How many moves are made for two bots. In a game with moves, null says that its default is not worked out yet.
  add column opening smallint,
  -- Seven numbers for each of its lines, if those have win rates.
  add column estimates bigint[],
  -- What stood on its ladder when the rounds began. The matches stay in ladder_entries.
  add column ladder_lines bigint[],
  add column ladder_estimates bigint[],
  add column ladder_plugins json,
  -- The best of its source, in order, and a sentence on a tie for the last of those places.
  add column qualified integer[],
  add column tie_break text,
  -- How long timed_battles have kept their threads.
  add column timed_used_ms double precision not null default 0;

alter table tournament_entries
  -- The tournament's revision when the entry last changed. On a ladder, its dice follow from this too.
  add column sent integer,
  -- A bot that is pending has its place in the table if this equals queued.
  add column placed_for integer;

-- These five count the pairs of battles between two bots.
alter table tournament_matches
  add column samples smallint,
  add column lead_squares double precision,
  add column first_squares double precision,
  add column second_squares double precision,
  add column repeated bigint;
alter table tournament_rounds
  add column samples smallint[],
  add column lead_squares double precision[],
  add column first_squares double precision[],
  add column second_squares double precision[],
  add column repeated bigint[];
alter table ladder_entries
  add column samples smallint[],
  add column lead_squares double precision[],
  add column score_squares double precision[],
  add column rivals_score_squares double precision[],
  add column repeated bigint[];

-- Once its final has begun, the matches of a ladder's battles have a minus sign.
alter table battles
  -- Only for a battle between two bots: how many later pairs its own was counted for.
  add column repeats smallint,
  -- When it left its ladder's table, with one of its entries. It then has no match.
  add column retired_at timestamptz;
create index on battles (retired_at) where retired_at is not null;
