import { randomInt, randomUUID } from 'node:crypto';
import type { Sql } from '../db/backends/backend.js';
import { lockPlayers } from '../db/queries/players.js';
import type { Catalogue } from '../games/mtcg/bestiary.js';
import type { CardData } from '../games/mtcg/card-data.js';
import { makeCard, type NewCard, randomCardName } from '../games/mtcg/card-name.js';
import { excerpt, Refusal } from '../lib/refusal.js';
import { refuseUnaffordable } from './coins.js';
import { BANK, transfer } from './queries/ledger.js';
import {
  deletePackage,
  findPackage,
  insertPackage,
  lockOldestPackage,
  type Package,
} from './queries/shop.js';

export const PACKAGE_PRICE = 5;
export const PACKAGE_SIZE = 5;
const PACKAGE_ID = /^\d{1,9}$/;
const RESTOCK_DAMAGE = { min: 10, max: 60 };

type GivenCard = Omit<NewCard, 'Id'> & { Id?: string | null };

export async function addPackage(
  sql: Sql,
  given: readonly GivenCard[],
  catalogue: Catalogue,
): Promise<CardData[]> {
  const cards = given.map((card) => makeCard({ ...card, Id: card.Id ?? randomUUID() }, catalogue));
  const stored = (await insertPackage(sql, cards))?.cards ?? [];
  const taken = cards.find(({ Id }) => !stored.some((card) => card.Id === Id));
  if (taken) throw new Refusal('card_exists', `A card with the id ${taken.Id} exists already.`);
  return stored;
}

/** Sells the oldest package. With `restockFrom`, an empty shop makes one of those species. */
export async function buyPackage(sql: Sql, buyerId: number, restockFrom?: Catalogue): Promise<CardData[]> {
  refuseUnaffordable('A package', PACKAGE_PRICE, await lockPlayers(sql, buyerId));
  let bought = await lockOldestPackage(sql);
  if (restockFrom) {
    bought ??= await insertPackage(
      sql,
      Array.from({ length: PACKAGE_SIZE }, () => randomCard(restockFrom)),
    );
  }
  if (!bought) {
    throw new Refusal(
      'shop_empty',
      'No package is for sale. The admin adds them with POST /packages, or starts the server with --restock.',
    );
  }
  await transfer(sql, {
    kind: 'package',
    payerId: buyerId,
    payeeId: BANK,
    coins: PACKAGE_PRICE,
    cardsToPayer: bought.rowIds,
  });
  await deletePackage(sql, bought.id);
  return bought.cards;
}

export async function packageForSale(sql: Sql, id: string, { lock = false } = {}): Promise<Package> {
  const found = PACKAGE_ID.test(id) && (await findPackage(sql, Number(id), lock));
  if (found) return found;
  throw new Refusal(
    'unknown_package',
    `No package for sale has the id ${excerpt(id)}. It may have been bought.`,
  );
}

/** Nothing refers to its cards yet, so they go too, and their ids are free again. */
export async function withdrawPackage(sql: Sql, id: string): Promise<Package> {
  const withdrawn = await packageForSale(sql, id, { lock: true });
  await deletePackage(sql, withdrawn.id);
  return withdrawn;
}

function randomCard(catalogue: Catalogue): CardData {
  const Name = randomCardName(catalogue, randomInt);
  return makeCard(
    { Id: randomUUID(), Name, Damage: randomInt(RESTOCK_DAMAGE.min, RESTOCK_DAMAGE.max + 1) },
    catalogue,
  );
}
