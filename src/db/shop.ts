import type { CardData } from '../games/mtcg/card-data.js';
import type { Sql } from './backends/backend.js';
import { CARD_JSON } from './cards.js';
import { theRow } from './database.js';

export interface Package {
  id: number;
  rowIds: number[];
  cards: CardData[];
}

/** A card whose id exists already is left out of the result; the caller then rolls back. */
export async function insertPackage(sql: Sql, cards: readonly CardData[]): Promise<Package> {
  // Row ids are drawn in the package's order, but the rows go in by card id, so that two packages
  // with the same ids wait for each other instead of deadlocking.
  const rows = await sql.query<Package>(
    `with package as (
       insert into packages default values returning id
     ), numbered as materialized (
       select nextval('cards_id_seq') as id, given.*
       from json_to_recordset($1::text::json) given
         ("Id" text, "Name" text, "Damage" float8, "Type" text, "Element" text, "Species" text, "Description" text)
     ), c as (
       insert into cards (id, public_id, name, damage, type, element, species, description, package_id)
       select numbered.*, package.id from numbered, package order by lower("Id")
       on conflict do nothing
       returning *
     )
     select (select id from package), coalesce(array_agg(c.id order by c.id), '{}') as "rowIds",
       coalesce(json_agg(${CARD_JSON} order by c.id), '[]') as cards
     from c`,
    [JSON.stringify(cards)],
  );
  return theRow(rows);
}

/** Passes over packages that other buyers hold, so that buyers never queue behind each other. */
export async function lockOldestPackage(sql: Sql): Promise<Package | undefined> {
  const [found] = await sql.query<Package>(
    `select package.id, contents.*
     from (select id from packages order by id limit 1 for update skip locked) package,
     lateral (
       select array_agg(c.id order by c.id) as "rowIds", json_agg(${CARD_JSON} order by c.id) as cards
       from cards c where c.package_id = package.id
     ) contents`,
  );
  return found;
}

export async function deletePackage(sql: Sql, id: number): Promise<void> {
  await sql.query('delete from packages where id = $1', [id]);
}

export async function countPackages(sql: Sql): Promise<number> {
  return theRow(await sql.query<{ count: number }>('select count(*) from packages')).count;
}
