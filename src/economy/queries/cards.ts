import { LRUCache } from 'lru-cache';
import type { Sql } from '../../db/backends/backend.js';
import type { CardData } from '../../games/mtcg/card-data.js';

/** A `CardData`, from the table `cards c`. */
export const CARD = `json_build_object('Id', c.public_id, 'Name', c.name, 'Damage', c.damage, 'Type', c.type,
  'Element', c.element, 'Species', c.species, 'Description', c.description)`;

export interface CardRow {
  /** How battles, deals and the ledger name the card. */
  rowId: number;
  card: CardData;
}

export interface OwnedCard extends CardRow {
  deckSlot: number;
  dealId: string | null;
}

interface OwnedCards {
  /** The owner's `cardsVersion` as the cards were read. */
  version: string;
  cards: OwnedCard[];
}

type OwnedRow = OwnedCard & { ownerId: number };

const OWNED_COLUMNS = `c.id as "rowId", ${CARD} as card, c.deck_slot as "deckSlot",
  (select public_id from deals where card_id = c.id) as "dealId"`;

/** A stack of up to this many cards is read in one statement, and a larger one in slices. */
export const SMALL_STACK = 100;
const STACK_SLICE = 250;

const CARDS_BY_ROW_ID = `select c.id as "rowId", ${CARD} as card from cards c where c.id = any($1::int[])`;

const ownedCards = (filter: string, order: string) => `
  select p.id as "ownerId", p.cards_version as version, ${OWNED_COLUMNS}
  from players p left join lateral (select * from cards where owner_id = p.id ${filter}) c on true
  where p.id = any($1::int[]) order by ${order}`;

const PARTS = {
  stack: ownedCards(`limit ${SMALL_STACK + 1}`, 'c.id'),
  deck: ownedCards('and deck_slot > 0', 'c.deck_slot'),
};

/** Where a player's cards are at one moment. The rest of a card never changes, so it can be read later. */
interface StackOutline {
  version: string;
  rowIds: number[];
  deckSlots: Record<number, number>;
  dealIds: Record<number, string>;
}

const MAX_KNOWN_CHARACTERS = 8_000_000;
const CHARACTERS_OF_OVERHEAD = 300;

/** The lists that have been read. A card never changes, but a restore gives its row id to another, in a new epoch. */
const known = new LRUCache<string, readonly CardData[]>({
  maxSize: MAX_KNOWN_CHARACTERS,
  sizeCalculation: (cards) =>
    cards.reduce(
      (sum, { Description }) => sum + Description.length + CHARACTERS_OF_OVERHEAD,
      CHARACTERS_OF_OVERHEAD,
    ),
});

/** Turns lists of row ids into lists of cards, in the order asked. With the store's `epoch`, it reads none twice. */
export async function readCards(
  sql: Sql,
  lists: readonly (readonly number[])[],
  epoch: string | undefined,
): Promise<(readonly CardData[])[]> {
  const found = lists.map((rowIds) => known.get(`${epoch} ${rowIds}`));
  const missing = new Set(lists.filter((_, index) => !found[index]).flat());
  const rows = missing.size > 0 ? await sql.query<CardRow>(CARDS_BY_ROW_ID, [[...missing]]) : [];
  const cards = new Map(rows.map(({ rowId, card }) => [rowId, card]));
  return lists.map((rowIds, index) => {
    // Only a reset takes sold cards away, and with them whatever named them.
    const list = found[index] ?? rowIds.flatMap((rowId) => cards.get(rowId) ?? []);
    if (epoch && !found[index]) known.set(`${epoch} ${rowIds}`, list);
    return list;
  });
}

/** The stacks or the decks of some players, in the order asked. A stack over `SMALL_STACK` is incomplete. */
export async function readOwnedCards(
  sql: Sql,
  part: keyof typeof PARTS,
  ownerIds: readonly number[],
): Promise<OwnedCards[]> {
  const byOwner = new Map<number, OwnedCards>();
  for (const row of await sql.query<OwnedRow & { version: string }>(PARTS[part], [ownerIds])) {
    const owned = byOwner.get(row.ownerId) ?? { version: row.version, cards: [] };
    byOwner.set(row.ownerId, owned);
    if (row.rowId !== null) owned.cards.push(row);
  }
  return ownerIds.map((id) => byOwner.get(id) ?? { version: '', cards: [] });
}

/** A stack of any size as it was at one moment, in statements that hold up nobody. Returns its version. */
export async function readStackInSlices(
  sql: Sql,
  ownerId: number,
  takeSlice: (cards: OwnedCard[]) => void,
): Promise<string> {
  const [outline] = await sql.query<StackOutline>(
    `select cards_version as version,
       to_json(array(select id from cards where owner_id = $1 order by id)) as "rowIds",
       (select coalesce(json_object_agg(id, deck_slot), '{}') from cards where owner_id = $1 and deck_slot > 0) as "deckSlots",
       (select coalesce(json_object_agg(card_id, public_id), '{}') from deals where owner_id = $1) as "dealIds"
     from players where id = $1`,
    [ownerId],
  );
  if (!outline) return '';
  const { version, rowIds, deckSlots, dealIds } = outline;
  for (let start = 0; start < rowIds.length; start += STACK_SLICE) {
    const rows = await sql.query<CardRow>(`${CARDS_BY_ROW_ID} order by c.id`, [
      rowIds.slice(start, start + STACK_SLICE),
    ]);
    takeSlice(
      rows.map((row) => ({
        ...row,
        deckSlot: deckSlots[row.rowId] ?? 0,
        dealId: dealIds[row.rowId] ?? null,
      })),
    );
  }
  return version;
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
  return row?.ownerId === ownerId ? row : undefined;
}

export async function replaceDeck(sql: Sql, ownerId: number, rowIds: readonly number[]): Promise<void> {
  await sql.query('update cards set deck_slot = 0 where owner_id = $1 and deck_slot > 0', [ownerId]);
  await sql.query('update cards set deck_slot = array_position($1::int[], id) where id = any($1::int[])', [
    rowIds,
  ]);
}

/** The species of these cards, or of all cards. */
export async function storedSpecies(sql: Sql, rowIds?: readonly number[]): Promise<string[]> {
  const rows = await sql.query<{ species: string }>(
    `select distinct species from cards ${rowIds ? 'where id = any($1::int[])' : ''} order by species`,
    rowIds && [rowIds],
  );
  return rows.map(({ species }) => species);
}
