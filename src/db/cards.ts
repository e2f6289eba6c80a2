import type { CardData } from '../games/mtcg/card-data.js';
import type { Sql } from './backends/backend.js';

const CARD_FIELDS = `'Id', c.public_id, 'Name', c.name, 'Damage', c.damage, 'Type', c.type,
  'Element', c.element, 'Species', c.species, 'Description', c.description`;

/** A `CardData`, from the table `cards c`. */
export const CARD_JSON = `json_build_object(${CARD_FIELDS})`;

/** The cards that an `integer[]` column names, in its order. */
export const cardsIn = (column: string) => `(
  select coalesce(json_agg((select ${CARD_JSON} from cards c where c.id = listed.id) order by position), '[]')
  from unnest(${column}) with ordinality listed (id, position))`;

/** A card with its row id, which is how battles, deals and the ledger name it. */
export interface OwnedCard {
  rowId: number;
  card: CardData;
  deckSlot: number;
  dealId: string | null;
}

export interface Holdings {
  stamp: string;
  cards: OwnedCard[];
}

const OWNED_CARD = `json_build_object(
  'rowId', c.id, 'card', ${CARD_JSON}, 'deckSlot', c.deck_slot,
  'dealId', (select public_id from deals where card_id = c.id))`;

const holdings = (filter: string, order: string) => `
  select p.stamp, (
    select coalesce(json_agg(${OWNED_CARD} order by ${order}), '[]') from cards c where c.owner_id = p.id ${filter}
  ) as cards
  from unnest($1::int[]) with ordinality asked (id, position)
  left join lateral (select id, stamp from players where id = asked.id limit 1) p on true
  order by position`;

const STACKS = holdings('', 'c.id');
const DECKS = holdings('and c.deck_slot > 0', 'c.deck_slot');

export function readStacks(sql: Sql, playerIds: readonly number[]): Promise<Holdings[]> {
  return sql.query(STACKS, [playerIds]);
}

export function readDecks(sql: Sql, playerIds: readonly number[]): Promise<Holdings[]> {
  return sql.query(DECKS, [playerIds]);
}

/** Returns nothing for a card that is unknown or somebody else's. */
export async function findOwnedCard(
  sql: Sql,
  ownerId: number,
  publicId: string,
): Promise<OwnedCard | undefined> {
  const [row] = await sql.query<{ owned: OwnedCard; ownerId: number }>(
    `select ${OWNED_CARD} as owned, owner_id as "ownerId" from cards c where lower(c.public_id) = $1`,
    [publicId.toLowerCase()],
  );
  return row?.ownerId === ownerId ? row.owned : undefined;
}

export async function replaceDeck(sql: Sql, ownerId: number, rowIds: readonly number[]): Promise<void> {
  await sql.query('update cards set deck_slot = 0 where owner_id = $1 and deck_slot > 0', [ownerId]);
  await sql.query('update cards set deck_slot = array_position($1::int[], id) where id = any($1::int[])', [
    rowIds,
  ]);
}

export async function storedSpecies(sql: Sql): Promise<string[]> {
  const rows = await sql.query<{ species: string }>('select distinct species from cards order by species');
  return rows.map(({ species }) => species);
}
