import { z } from 'zod';
import { onceForKey } from '../../api/idempotency.js';
import * as field from '../../api/input/fields.js';
import { accountNamed, playerNamed } from '../../api/lookups.js';
import { asItIs, page, pageParameters, ROW_ID_CURSOR, readInSlices } from '../../api/paging.js';
import { logChange, route } from '../../api/route.js';
import { nameKey } from '../../db/queries/players.js';
import { claimDailyCoins, topUp } from '../coins.js';
import {
  type LedgerLine,
  readHistory,
  readWallet,
  transactionSchema,
  walletSchema,
} from '../queries/ledger.js';

export const coinRoutes = [
  route({
    method: 'GET',
    path: '/wallet',
    name: 'getWallet',
    summary: 'Your coins, and what you have received and spent',
    access: 'player',
    answer: walletSchema,
    handle: ({ app, caller }) => readWallet(app.db, caller.id),
  }),
  route({
    method: 'POST',
    path: '/transactions/coins',
    name: 'addCoins',
    summary: 'Give a player coins, or take them back with a negative amount',
    access: 'admin',
    body: z.object({ Username: field.anyUsername, Amount: field.coinsEitherWay }),
    examples: {
      'Give coins': { Username: 'red', Amount: 10 },
      'Take coins back': { Username: 'red', Amount: -5 },
    },
    idempotent: true,
    status: 201,
    answer: z.object({ Username: z.string(), Amount: z.int(), Balance: z.int() }),
    errors: ['unknown_player', 'not_enough_coins'],
    lookAt: "the player's GET /transactions",
    check: ({ app, caller, body }) => caller.isAdmin || playerNamed(app.db, body.Username),
    async handle(call) {
      const { Username, Amount } = call.body;
      let made: unknown;
      const answer = await onceForKey(call, ['add coins', nameKey(Username), Amount], async (sql) => {
        const toppedUp = await topUp(sql, Username, Amount);
        made = toppedUp;
        return toppedUp;
      });
      if (answer === made) logChange(call, 'coins', { player: answer.Username, amount: Amount });
      return answer;
    },
  }),
  route({
    method: 'POST',
    path: '/transactions/daily',
    name: 'claimDailyCoins',
    summary: "Claim today's coins",
    access: 'player',
    idempotent: true,
    status: 201,
    answer: z.object({ Amount: z.int(), Balance: z.int() }),
    errors: ['already_claimed', 'no_daily_coins'],
    lookAt: 'GET /transactions',
    handle: (call) =>
      onceForKey(call, ['claim daily coins'], (sql) =>
        claimDailyCoins(sql, call.caller.id, call.app.settings.dailyCoins),
      ),
  }),
  route({
    method: 'GET',
    path: '/transactions',
    name: 'getTransactions',
    summary: 'Every coin and card that came or went, newest first',
    access: 'player',
    query: z.object({ player: field.anotherPlayer, ...pageParameters(ROW_ID_CURSOR) }),
    answer: z.array(transactionSchema),
    errors: ['unknown_player', 'not_your_account'],
    async handle(call) {
      const { app, query } = call;
      const player = await accountNamed(call, query.player);
      const before = query.cursor ?? Number.MAX_SAFE_INTEGER;
      const lines = await readInSlices<LedgerLine>(query.limit, (after, count) =>
        readHistory(app.db, player.id, Number(after?.Id ?? before), count),
      );
      return page(call, lines, ({ Id }) => Id, asItIs);
    },
  }),
];
