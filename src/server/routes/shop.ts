import { z } from 'zod';
import { countPackages } from '../../db/shop.js';
import { refuseRepeatedCard } from '../../economy/cards.js';
import { addPackage, buyPackage, PACKAGE_PRICE, PACKAGE_SIZE } from '../../economy/shop.js';
import { cardSchema } from '../../games/mtcg/card-schema.js';
import { onceForKey } from '../idempotency.js';
import * as field from '../input/fields.js';
import { route } from '../route.js';
import type { Settings } from '../settings.js';

const newCard = z.object({
  Id: field.id.nullish(),
  Name: field.title,
  Damage: field.damage,
  Description: field.prose.nullish(),
});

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
    handle: ({ app, body }) => app.db.transaction((sql) => addPackage(sql, body, app.catalogue)),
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
      const restockFrom = app.settings.restock ? app.catalogue : undefined;
      return onceForKey(call, ['buy a package'], (sql) => buyPackage(sql, caller.id, restockFrom));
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
