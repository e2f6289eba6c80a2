-- Each version of a plugin that a server has started with, once its stored battles were found to come out the same. It
-- follows from the other tables and the plugin's files, so it is in no backup.
create table plugin_checks (
  name text collate "C" not null,
  version text collate "C" not null,
  -- The store's. A restore or a reset brings other battles, and a new epoch.
  epoch uuid not null,
  -- Of the files that were loaded.
  hash text not null,
  -- Those up to these are left out of later checks: at the first, they differed already or were not reached.
  after_battle uuid,
  after_tournament integer,
  primary key (name, version)
);
