import { z } from 'zod';
import { onceForKey } from '../../api/idempotency.js';
import { echo, refuseFalseEchoes } from '../../api/input/echo.js';
import * as field from '../../api/input/fields.js';
import { page, pageParameters, ROW_ID_CURSOR, readInSlices } from '../../api/paging.js';
import { logChange, route } from '../../api/route.js';
import type { Settings } from '../../api/settings.js';
import { cardSchema } from '../../games/mtcg/card-data.js';
import { refuseRepeatedCard } from '../cards.js';
import { countPackages, listPackages, type Package } from '../queries/shop.js';
import {
  addPackage,
  buyPackage,
  PACKAGE_PRICE,
  PACKAGE_SIZE,
  packageForSale,
  withdrawPackage,
} from '../shop.js';
import { damage } from './cards.js';

const newCard = z.object({
  Id: field.id.nullish(),
  Name: field.title,
  Damage: damage,
  Description: field.prose.nullish(),
  Type: echo,
  Element: echo,
  Species: echo,
  Weakness: damage.nullish().describe("The course's script of 2020 sends it. No rule uses it."),
});

const unsold = z.object({ Id: z.string(), Cards: z.array(cardSchema) }).meta({ id: 'Package' });

const unsoldOf = ({ id, cards }: Package) => ({ Id: String(id), Cards: cards });

export const shopRoutes = ({ openPackages }: Settings) => [
  route({
    method: 'POST',
    path: '/packages',
    name: 'addPackage',
    summary: 'Put a package in the shop',
    access: openPackages ? 'open' : 'admin',
    body: field.listOf(newCard, PACKAGE_SIZE, 'cards', 'wrong_package_size'),
    examples: {
      'With ids of your choice': [
        { Id: 'goblin-1', Name: 'WaterGoblin', Damage: 10 },
        { Id: 'dragon-1', Name: 'Dragon', Damage: 50 },
        { Id: 'wave-1', Name: 'WaterSpell', Damage: 20 },
        { Id: 'ork-1', Name: 'Ork', Damage: 45 },
        { Id: 'flame-1', Name: 'FireSpell', Damage: 25 },
      ],
      'With ids from the server': [
        { Name: 'IceTroll', Damage: 30, Description: 'Lives under a frozen bridge.' },
        { Name: 'Knight', Damage: 35 },
        { Name: 'FireElf', Damage: 28 },
        { Name: 'WindTrap', Damage: 15 },
        { Name: 'Kraken', Damage: 40 },
      ],
    },
    status: 201,
    answer: z.array(cardSchema),
    errors: ['wrong_package_size', 'repeated_card', 'card_exists'],
    lookAt: 'GET /shop',
    check: ({ body }) => refuseRepeatedCard(body.flatMap(({ Id }) => Id ?? [])),
    handle: ({ app, body }) =>
      app.db.transaction(async (sql) => {
        const cards = await addPackage(sql, body, app.cards.catalogue);
        for (const [index, card] of cards.entries())
          refuseFalseEchoes(newCard, body[index] ?? {}, card, `[${index}].`);
        return cards;
      }),
  }),
  route({
    method: 'GET',
    path: '/packages',
    name: 'getPackages',
    summary: 'The packages for sale, oldest first',
    access: 'admin',
    query: z.object(pageParameters(ROW_ID_CURSOR)),
    answer: z.array(unsold),
    async handle(call) {
      const { app, query } = call;
      const packages = await readInSlices<Package>(query.limit, (after, count) =>
        listPackages(app.db, after?.id ?? Number(query.cursor ?? 0), count),
      );
      return page(call, packages, ({ id }) => id, unsoldOf);
    },
  }),
  route({
    method: 'DELETE',
    path: '/packages/{id}',
    name: 'withdrawPackage',
    summary: 'Take an unsold package out of the shop',
    access: 'admin',
    answer: unsold,
    lookAt: 'GET /packages',
    check: ({ app, param }) => packageForSale(app.db, param),
    async handle(call) {
      const withdrawn = await call.app.db.transaction((sql) => withdrawPackage(sql, call.param));
      logChange(call, 'package withdrawn', {
        package: withdrawn.id,
        cards: withdrawn.cards.map(({ Id }) => Id),
      });
      return unsoldOf(withdrawn);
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
      const restockFrom = app.settings.restock ? app.cards.catalogue : undefined;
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
