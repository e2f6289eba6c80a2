import type { Sql } from '../../db/backends/backend.js';
import { theRow } from '../../db/database.js';
import type { CardData } from '../../games/mtcg/card-data.js';
import { CARD, type CardRow } from './cards.js';

export interface Package {
  id: number;
  rowIds: number[];
  cards: CardData[];
}

type PackagedRow = CardRow & { id: number };

/** A card whose id exists already is left out of the result; the caller then rolls back. */
export async function insertPackage(sql: Sql, cards: readonly CardData[]): Promise<Package | undefined> {
  // Row ids are drawn in the package's order, but the rows go in by card id, so that two packages
  // with the same ids wait for each other instead of deadlocking.
  const rows = await sql.query<PackagedRow>(
    `with package as (
       insert into packages default values returning id
     ), numbered as materialized (
       select nextval('cards_id_seq') as id, * from json_to_recordset($1::text::json)
         given ("Id" text, "Name" text, "Damage" float8, "Type" text, "Element" text, "Species" text, "Description" text)
     ), c as (
       insert into cards (id, public_id, name, damage, type, element, species, description, package_id)
       select numbered.*, package.id from numbered, package order by lower("Id")
       on conflict do nothing
       returning *
     )
     select c.package_id as id, c.id as "rowId", ${CARD} as card from c order by c.id`,
    [JSON.stringify(cards)],
  );
  return packageOf(rows);
}

const cardsIn = (packages: string) => `
  select c.package_id as id, c.id as "rowId", ${CARD} as card from cards c
  where c.package_id = any(array(select id from packages ${packages})) order by c.package_id, c.id`;

/** Passes over packages that other buyers hold, so that buyers never queue behind each other. */
export async function lockOldestPackage(sql: Sql): Promise<Package | undefined> {
  return packageOf(await sql.query(cardsIn('order by id limit 1 for update skip locked')));
}

export async function findPackage(sql: Sql, id: number, lock: boolean): Promise<Package | undefined> {
  return packageOf(await sql.query(cardsIn(`where id = $1 ${lock ? 'for update' : ''}`), [id]));
}

/** Oldest first. */
export async function listPackages(sql: Sql, afterId: number, limit: number): Promise<Package[]> {
  const rows = await sql.query<PackagedRow>(cardsIn('where id > $1::bigint order by id limit $2'), [
    afterId,
    limit,
  ]);
  const ids = new Set(rows.map(({ id }) => id));
  return [...ids].flatMap((id) => packageOf(rows.filter((row) => row.id === id)) ?? []);
}

function packageOf(rows: readonly PackagedRow[]): Package | undefined {
  return (
    rows[0] && { id: rows[0].id, rowIds: rows.map(({ rowId }) => rowId), cards: rows.map(({ card }) => card) }
  );
}

/** Also deletes any cards that are still in the package. */
export async function deletePackage(sql: Sql, id: number): Promise<void> {
  await sql.query(
    'with unsold as (delete from cards where package_id = $1) delete from packages where id = $1',
    [id],
  );
}

export async function countPackages(sql: Sql): Promise<number> {
  return theRow(await sql.query<{ count: number }>('select count(*) from packages')).count;
}
