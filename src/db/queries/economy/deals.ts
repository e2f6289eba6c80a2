import type { CardData, CardType, Element } from '../../../games/mtcg/card-data.js';
import type { Sql } from '../../backends/backend.js';
import { nameKey, unknownPlayer } from '../players.js';
import { CARD_COLUMNS, type CardRow, cardOf } from './cards.js';

/** What a deal asks for, with `null` for what it does not. */
export interface Terms {
  Type: CardType | null;
  MinimumDamage: number | null;
  Element: Element | null;
  Species: string | null;
  Price: number | null;
}

export interface Deal extends Terms {
  Id: string;
  Owner: string;
  CardToTrade: string;
  Card: CardData;
}

export interface DealRow {
  rowId: number;
  ownerId: number;
  cardRowId: number;
  deal: Deal;
}

interface Row extends CardRow, Pick<DealRow, 'rowId' | 'ownerId'> {
  dealId: string;
  owner: string;
  wantedType: CardType | null;
  minimumDamage: number | null;
  wantedElement: Element | null;
  wantedSpecies: string | null;
  price: number | null;
}

const DEALS = `
  select d.id as "rowId", d.public_id as "dealId", d.owner_id as "ownerId", d.price, d.type as "wantedType",
    d.minimum_damage as "minimumDamage", d.element as "wantedElement", d.species as "wantedSpecies",
    (select username from players where id = d.owner_id) as owner, ${CARD_COLUMNS}
  from deals d, lateral (select * from cards where id = d.card_id limit 1) c`;

function dealRowOf(row: Row): DealRow {
  const deal = {
    Id: row.dealId,
    Owner: row.owner,
    CardToTrade: row.cardId,
    Card: cardOf(row),
    Type: row.wantedType,
    MinimumDamage: row.minimumDamage,
    Element: row.wantedElement,
    Species: row.wantedSpecies,
    Price: row.price,
  };
  return { rowId: row.rowId, ownerId: row.ownerId, cardRowId: row.cardRowId, deal };
}

export async function findDeal(sql: Sql, publicId: string): Promise<DealRow | undefined> {
  const [row] = await sql.query<Row>(`${DEALS} where lower(d.public_id) = $1`, [publicId.toLowerCase()]);
  return row && dealRowOf(row);
}

/** Oldest first; everybody's, or those of one username. Throws if there is no such player. */
export async function listDeals(
  sql: Sql,
  afterRowId: number,
  limit: number,
  owner?: string,
): Promise<DealRow[]> {
  if (owner === undefined) {
    const rows = await sql.query<Row>(`${DEALS} where d.id > $1 order by d.id limit $2`, [afterRowId, limit]);
    return rows.map(dealRowOf);
  }
  const rows = await sql.query<Row>(
    `select own.* from players p left join lateral (
       ${DEALS} where d.owner_id = p.id and (d.owner_id, d.id) > (p.id, $1) order by d.id limit $2) own on true
     where p.name_key = $3 order by "rowId"`,
    [afterRowId, limit, nameKey(owner)],
  );
  if (rows.length === 0) throw unknownPlayer(owner);
  return rows.filter(({ rowId }) => rowId !== null).map(dealRowOf);
}

/** False if the id is in use. */
export async function insertDeal(
  sql: Sql,
  { ownerId, cardRowId, deal }: Omit<DealRow, 'rowId'>,
): Promise<boolean> {
  const rows = await sql.query(
    `insert into deals (public_id, owner_id, card_id, type, minimum_damage, element, species, price)
     values ($1, $2, $3, $4, $5, $6, $7, $8)
     on conflict (lower(public_id)) do nothing
     returning id`,
    [deal.Id, ownerId, cardRowId, deal.Type, deal.MinimumDamage, deal.Element, deal.Species, deal.Price],
  );
  return rows.length > 0;
}

/** False if somebody was quicker. */
export async function deleteDeal(sql: Sql, rowId: number): Promise<boolean> {
  return (await sql.query('delete from deals where id = $1 returning id', [rowId])).length > 0;
}
