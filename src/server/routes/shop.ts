import { randomInt, randomUUID } from 'node:crypto';
import { z } from 'zod';
import { BANK, transfer } from '../../db/ledger.js';
import { lockPlayers } from '../../db/players.js';
import { countPackages, deletePackage, insertPackage, lockOldestPackage } from '../../db/shop.js';
import { PACKAGE_PRICE, PACKAGE_SIZE } from '../../games/economy.js';
import type { Catalogue, SpeciesInfo } from '../../games/mtcg/bestiary.js';
import { type CardData, ELEMENTS, type Element } from '../../games/mtcg/card-data.js';
import { makeCard } from '../../games/mtcg/card-name.js';
import { cardSchema } from '../../games/record.js';
import { Refusal } from '../../lib/refusal.js';
import { onceForKey } from '../idempotency.js';
import * as field from '../input/fields.js';
import { route } from '../route.js';
import type { Settings } from '../settings.js';
import { refuseRepeatedCard, refuseUnaffordable } from './lookups.js';

const RESTOCK_DAMAGE = { min: 10, max: 60 };

const newCard = z.object({
  Id: field.id.nullish(),
  Name: field.cardName,
  Damage: field.damage,
  Description: field.prose.nullish(),
});

function randomCard(catalogue: Catalogue): CardData {
  const element = ELEMENTS[randomInt(ELEMENTS.length)] as Element;
  const { Species } = catalogue[randomInt(catalogue.length)] as SpeciesInfo;
  const words = [element === 'normal' ? 'regular' : element, Species];
  const Name = words.map((word) => word.charAt(0).toUpperCase() + word.slice(1)).join('');
  return makeCard(
    { Id: randomUUID(), Name, Damage: randomInt(RESTOCK_DAMAGE.min, RESTOCK_DAMAGE.max + 1) },
    catalogue,
  );
}

export const shopRoutes = ({ openPackages }: Settings) => [
  route({
    method: 'POST',
    path: '/packages',
    name: 'addPackage',
    summary: 'Put a package in the shop',
    access: openPackages ? 'open' : 'admin',
    body: field.listOf(newCard, PACKAGE_SIZE, 'cards', 'wrong_package_size'),
    status: 201,
    answer: z.array(cardSchema),
    errors: ['wrong_package_size', 'repeated_card', 'card_exists'],
    lookAt: 'GET /shop',
    check: ({ body }) => refuseRepeatedCard(body.flatMap(({ Id }) => Id ?? [])),
    handle({ app, body }) {
      const cards = body.map(({ Id, Name, Damage, Description }) =>
        makeCard(
          { Id: Id ?? randomUUID(), Name, Damage, Description: Description ?? undefined },
          app.catalogue,
        ),
      );
      return app.db.transaction(async (sql) => {
        const stored = (await insertPackage(sql, cards)).cards;
        const taken = cards.find(({ Id }) => !stored.some((card) => card.Id === Id));
        if (taken) throw new Refusal('card_exists', `A card with the id ${taken.Id} exists already.`);
        return stored;
      });
    },
  }),
  route({
    method: 'POST',
    path: '/transactions/packages',
    name: 'buyPackage',
    summary: "Buy the shop's oldest package",
    access: 'player',
    idempotent: true,
    status: 201,
    answer: z.array(cardSchema),
    errors: ['not_enough_coins', 'shop_empty'],
    lookAt: 'GET /transactions',
    handle(call) {
      const { app, caller } = call;
      return onceForKey(call, ['buy a package'], async (sql) => {
        const coins = await lockPlayers(sql, [caller.id]);
        refuseUnaffordable('A package', PACKAGE_PRICE, coins.get(caller.id));
        const restock = () =>
          insertPackage(
            sql,
            Array.from({ length: PACKAGE_SIZE }, () => randomCard(app.catalogue)),
          );
        const bought = (await lockOldestPackage(sql)) ?? (app.settings.restock && (await restock()));
        if (!bought) {
          throw new Refusal(
            'shop_empty',
            'No package is for sale. The admin adds them with POST /packages, or starts the server with --restock.',
          );
        }
        await transfer(sql, {
          kind: 'package',
          payerId: caller.id,
          payeeId: BANK,
          coins: PACKAGE_PRICE,
          cardsToPayer: bought.rowIds,
        });
        await deletePackage(sql, bought.id);
        return bought.cards;
      });
    },
  }),
  route({
    method: 'GET',
    path: '/shop',
    name: 'getShop',
    summary: 'The price of a package, and how many are for sale',
    access: 'player',
    answer: z.object({ Price: z.int(), Packages: z.int() }),
    handle: async ({ app }) => ({ Price: PACKAGE_PRICE, Packages: await countPackages(app.db) }),
  }),
];
