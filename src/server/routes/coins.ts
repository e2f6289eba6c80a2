import { z } from 'zod';
import { type LedgerLine, readHistory, readWallet } from '../../db/ledger.js';
import { nameKey } from '../../db/players.js';
import { topUp } from '../../economy/coins.js';
import { cardSchema } from '../../games/mtcg/card-schema.js';
import { onceForKey } from '../idempotency.js';
import * as field from '../input/fields.js';
import { page, pageParameters, ROW_ID_CURSOR, readInSlices } from '../paging.js';
import { route } from '../route.js';
import { playerNamed } from './lookups.js';

const wallet = z
  .object({
    Coins: z.int(),
    Received: z.int(),
    Spent: z.int(),
    SpentOnPackages: z.int(),
    SpentOnCards: z.int(),
  })
  .meta({ id: 'Wallet' });

const transaction = z
  .object({
    Id: z.string(),
    At: z.iso.datetime(),
    Kind: z.enum(['signup', 'topup', 'package', 'swap', 'sale', 'purchase']),
    Coins: z.int().describe('Negative when you paid.'),
    Balance: z.int(),
    CardsIn: z.array(cardSchema),
    CardsOut: z.array(cardSchema),
    With: z.string().nullable().describe('The other player, or null for the bank.'),
  })
  .meta({ id: 'Transaction' });

function transactionOf({ id, at, kind, coins, balance, cardsIn, cardsOut, other }: LedgerLine) {
  return {
    Id: String(id),
    At: at,
    Kind: kind,
    Coins: coins,
    Balance: balance,
    CardsIn: cardsIn,
    CardsOut: cardsOut,
    With: other,
  };
}

export const coinRoutes = [
  route({
    method: 'GET',
    path: '/wallet',
    name: 'getWallet',
    summary: 'Your coins, and what you have received and spent',
    access: 'player',
    answer: wallet,
    async handle({ app, caller }) {
      const { coins, received, spent, onPackages, onCards } = await readWallet(app.db, caller.id);
      return {
        Coins: coins,
        Received: received,
        Spent: spent,
        SpentOnPackages: onPackages,
        SpentOnCards: onCards,
      };
    },
  }),
  route({
    method: 'POST',
    path: '/transactions/coins',
    name: 'addCoins',
    summary: 'Give a player coins',
    access: 'admin',
    body: z.object({ Username: field.anyUsername, Amount: field.coins }),
    idempotent: true,
    status: 201,
    answer: z.object({ Username: z.string(), Amount: z.int(), Balance: z.int() }),
    errors: ['unknown_player'],
    lookAt: "the player's GET /transactions",
    check: ({ app, caller, body }) => caller.isAdmin || playerNamed(app.db, body.Username),
    handle: (call) =>
      onceForKey(call, ['add coins', nameKey(call.body.Username), call.body.Amount], async (sql) => {
        const { Username, Amount } = call.body;
        const { id, username } = await playerNamed(sql, Username);
        return { Username: username, Amount, Balance: await topUp(sql, id, Amount) };
      }),
  }),
  route({
    method: 'GET',
    path: '/transactions',
    name: 'getTransactions',
    summary: 'Every coin and card that came or went, newest first',
    access: 'player',
    query: z.object(pageParameters(ROW_ID_CURSOR)),
    answer: z.array(transaction),
    async handle(call) {
      const { app, caller, query } = call;
      const before = Number(query.cursor ?? Number.MAX_SAFE_INTEGER);
      const lines = await readInSlices<LedgerLine>(query.limit, (after, count) =>
        readHistory(app.db, caller.id, after?.id ?? before, count),
      );
      return page(call, lines, ({ id }) => id, transactionOf);
    },
  }),
];
