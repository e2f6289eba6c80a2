import { z } from 'zod';
import type { Sql } from '../../db/backends/backend.js';
import { nameKey, unknownPlayer } from '../../db/queries/players.js';
import { CARD_TYPES, cardSchema, ELEMENTS } from '../../games/mtcg/card-data.js';
import { CARD } from './cards.js';

export const dealSchema = z
  .object({
    Id: z.string(),
    Owner: z.string(),
    CardToTrade: z.string(),
    Card: cardSchema,
    Type: z.enum(CARD_TYPES).nullable(),
    MinimumDamage: z.number().nullable(),
    Element: z.enum(ELEMENTS).nullable(),
    Species: z.string().nullable(),
    Price: z.int().nullable(),
  })
  .meta({ id: 'Deal' });

export type Deal = z.output<typeof dealSchema>;
/** What a deal asks for, with `null` for what it does not. */
export type Terms = Omit<Deal, 'Id' | 'Owner' | 'CardToTrade' | 'Card'>;

export interface DealRow {
  rowId: number;
  ownerId: number;
  cardRowId: number;
  deal: Deal;
}

const DEALS = `
  select d.id as "rowId", d.owner_id as "ownerId", c.id as "cardRowId", json_build_object(
    'Id', d.public_id, 'Owner', (select username from players where id = d.owner_id), 'CardToTrade', c.public_id, 'Card', ${CARD},
    'Type', d.type, 'MinimumDamage', d.minimum_damage, 'Element', d.element, 'Species', d.species, 'Price', d.price) as deal
  from deals d, lateral (select * from cards where id = d.card_id limit 1) c`;

export async function findDeal(sql: Sql, publicId: string): Promise<DealRow | undefined> {
  const [row] = await sql.query<DealRow>(`${DEALS} where lower(d.public_id) = $1`, [publicId.toLowerCase()]);
  return row;
}

/** Oldest first; everybody's, or those of one username. Throws if there is no such player. */
export async function listDeals(
  sql: Sql,
  afterRowId: number,
  limit: number,
  owner?: string,
): Promise<DealRow[]> {
  if (owner === undefined)
    return sql.query(`${DEALS} where d.id > $1 order by d.id limit $2`, [afterRowId, limit]);
  const rows = await sql.query<DealRow>(
    `select own.* from players p left join lateral (
       ${DEALS} where d.owner_id = p.id and (d.owner_id, d.id) > (p.id, $1) order by d.id limit $2) own on true
     where p.name_key = $3 order by "rowId"`,
    [afterRowId, limit, nameKey(owner)],
  );
  if (rows.length === 0) throw unknownPlayer(owner);
  return rows.filter(({ rowId }) => rowId !== null);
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
