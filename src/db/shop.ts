import type { CardData } from '../games/mtcg/card-data.js';
import type { Sql } from './backends/backend.js';
import { CARD_COLUMNS, type CardRow, cardOf } from './cards.js';
import { theRow } from './database.js';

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
  const given = cards.map(({ Id, Name, Damage, Type, Element, Species, Description }) => ({
    public_id: Id,
    name: Name,
    damage: Damage,
    type: Type,
    element: Element,
    species: Species,
    description: Description,
  }));
  const rows = await sql.query<PackagedRow>(
    `with package as (
       insert into packages default values returning id
     ), numbered as materialized (
       select nextval('cards_id_seq') as id, public_id, name, damage, type, element, species, description
       from json_populate_recordset(null::cards, $1::text::json)
     ), c as (
       insert into cards (id, public_id, name, damage, type, element, species, description, package_id)
       select numbered.*, package.id from numbered, package order by lower(public_id)
       on conflict do nothing
       returning *
     )
     select c.package_id as id, ${CARD_COLUMNS} from c order by c.id`,
    [JSON.stringify(given)],
  );
  return packageOf(rows);
}

/** Passes over packages that other buyers hold, so that buyers never queue behind each other. */
export async function lockOldestPackage(sql: Sql): Promise<Package | undefined> {
  const rows = await sql.query<PackagedRow>(
    `select c.package_id as id, ${CARD_COLUMNS} from cards c
     where c.package_id = (select id from packages order by id limit 1 for update skip locked) order by c.id`,
  );
  return packageOf(rows);
}

function packageOf(rows: readonly PackagedRow[]): Package | undefined {
  return rows[0] && { id: rows[0].id, rowIds: rows.map((row) => row.cardRowId), cards: rows.map(cardOf) };
}

export async function deletePackage(sql: Sql, id: number): Promise<void> {
  await sql.query('delete from packages where id = $1', [id]);
}

export async function countPackages(sql: Sql): Promise<number> {
  return theRow(await sql.query<{ count: number }>('select count(*) from packages')).count;
}
