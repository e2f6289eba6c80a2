import type { CardData, CardType, Element } from '../games/mtcg/card-data.js';
import type { Sql } from './backends/backend.js';

/** A `CardRow`, from the table `cards c`. */
export const CARD_COLUMNS = `c.id as "cardRowId", c.public_id as "cardId", c.name, c.damage, c.type, c.element,
  c.species, c.description`;

export interface CardRow {
  /** How battles, deals and the ledger name the card. */
  cardRowId: number;
  cardId: string;
  name: string;
  damage: number;
  type: CardType;
  element: Element;
  species: string;
  description: string;
}

export interface OwnedCard {
  rowId: number;
  card: CardData;
  deckSlot: number;
  dealId: string | null;
}

export interface OwnedCards {
  /** The owner's `cardsVersion` as the cards were read. */
  version: string;
  cards: OwnedCard[];
}

type OwnedRow = CardRow & Pick<OwnedCard, 'deckSlot' | 'dealId'> & { ownerId: number };

const OWNED_COLUMNS = `${CARD_COLUMNS}, c.deck_slot as "deckSlot",
  (select public_id from deals where card_id = c.id) as "dealId"`;

const ownedCards = (filter: string, order: string) => `
  select p.id as "ownerId", p.stamp as version, ${OWNED_COLUMNS}
  from players p left join cards c on c.owner_id = p.id ${filter}
  where p.id = any($1::int[]) order by ${order}`;

const PARTS = { stack: ownedCards('', 'c.id'), deck: ownedCards('and c.deck_slot > 0', 'c.deck_slot') };

export function cardOf({ cardId, name, damage, type, element, species, description }: CardRow): CardData {
  return {
    Id: cardId,
    Name: name,
    Damage: damage,
    Type: type,
    Element: element,
    Species: species,
    Description: description,
  };
}

function ownedOf(row: OwnedRow): OwnedCard {
  return { rowId: row.cardRowId, card: cardOf(row), deckSlot: row.deckSlot, dealId: row.dealId };
}

/** Reads each of the cards once, and returns a function that turns lists of those row ids into cards. */
export async function readCards(sql: Sql, rowIds: readonly number[]) {
  const statement = `select ${CARD_COLUMNS} from cards c where c.id = any($1::int[])`;
  const rows = rowIds.length > 0 ? await sql.query<CardRow>(statement, [[...new Set(rowIds)]]) : [];
  const cards = new Map(rows.map((row) => [row.cardRowId, cardOf(row)]));
  // Only a reset takes cards away, and with them whatever named them.
  return (listed: readonly number[]) => listed.flatMap((rowId) => cards.get(rowId) ?? []);
}

/** The stacks or the decks of some players, in the order asked. */
export async function readOwnedCards(
  sql: Sql,
  part: keyof typeof PARTS,
  ownerIds: readonly number[],
): Promise<OwnedCards[]> {
  const byOwner = new Map<number, OwnedCards>();
  for (const row of await sql.query<OwnedRow & { version: string }>(PARTS[part], [ownerIds])) {
    const owned = byOwner.get(row.ownerId) ?? { version: row.version, cards: [] };
    byOwner.set(row.ownerId, owned);
    if (row.cardId !== null) owned.cards.push(ownedOf(row));
  }
  return ownerIds.map((id) => byOwner.get(id) ?? { version: '', cards: [] });
}

/** Returns nothing for a card that is unknown or somebody else's. */
export async function findOwnedCard(
  sql: Sql,
  ownerId: number,
  publicId: string,
): Promise<OwnedCard | undefined> {
  const [row] = await sql.query<OwnedRow>(
    `select ${OWNED_COLUMNS}, owner_id as "ownerId" from cards c where lower(c.public_id) = $1`,
    [publicId.toLowerCase()],
  );
  return row?.ownerId === ownerId ? ownedOf(row) : undefined;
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
