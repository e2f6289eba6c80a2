import { z } from 'zod';
import { BANK, readHistory, readWallet, transfer } from '../../db/ledger.js';
import { lockPlayers, nameKey } from '../../db/players.js';
import { cardSchema } from '../../games/record.js';
import { onceForKey } from '../idempotency.js';
import * as field from '../input/fields.js';
import { page, pageParameters, ROW_ID_CURSOR } from '../paging.js';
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

export const coinRoutes = [
  route({
    method: 'GET',
    path: '/wallet',
    name: 'getWallet',
    summary: 'Your coins, and what you have received and spent',
    access: 'player',
    answer: wallet,
    handle: ({ app, caller }) => readWallet(app.db, caller.id),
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
        const before = (await lockPlayers(sql, [id])).get(id) ?? 0;
        await transfer(sql, { kind: 'topup', payerId: BANK, payeeId: id, coins: Amount });
        return { Username: username, Amount, Balance: before + Amount };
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
      const entries = await readHistory(app.db, caller.id, before, query.limit + 1);
      return page(
        call,
        entries,
        ({ Id }) => Id,
        (entry) => entry,
      );
    },
  }),
];
