import { z } from 'zod';
import type { Sql } from '../../db/backends/backend.js';
import { type Database, EPOCH, theRow } from '../../db/database.js';
import type { Pair } from '../../games/game.js';
import { type CardData, cardSchema } from '../../games/mtcg/card-data.js';
import { readCards } from './cards.js';

export const BANK = null;

export interface Transfer {
  kind: 'topup' | 'daily' | 'package' | 'swap' | 'sale';
  payerId: number | typeof BANK;
  payeeId: number | typeof BANK;
  coins: number;
  cardsToPayer?: readonly number[];
  cardsToPayee?: readonly number[];
}

export const walletSchema = z
  .object({
    Coins: z.int(),
    Received: z.int(),
    Spent: z.int(),
    SpentOnPackages: z.int(),
    SpentOnCards: z.int(),
  })
  .meta({ id: 'Wallet' });

export const transactionSchema = z
  .object({
    Id: z.string(),
    At: z.iso.datetime(),
    Kind: z.enum(['signup', 'topup', 'daily', 'package', 'swap', 'sale', 'purchase']),
    Coins: z.int().describe('Negative when you paid.'),
    Balance: z.int(),
    CardsIn: z.array(cardSchema),
    CardsOut: z.array(cardSchema),
    With: z.string().nullable().describe('The other player, or null for the bank.'),
  })
  .meta({ id: 'Transaction' });

export type LedgerLine = z.output<typeof transactionSchema>;

/** The bank's first coins for new players, a whole class in one statement. */
export async function paySignups(sql: Sql, playerIds: readonly number[], coins: number): Promise<void> {
  await sql.query(
    `with payee as (update players set coins = coins + $2::int where id = any($1::int[]) returning id, coins)
     insert into ledger (kind, payee_id, coins, payee_balance, cards_to_payer, cards_to_payee)
     select 'signup', id, $2, coins, '{}', '{}' from payee`,
    [playerIds, coins],
  );
}

/** Apart from `paySignups`, this is the only way that a coin or a card changes hands. Lock both players first. */
export async function transfer(sql: Sql, move: Transfer): Promise<void> {
  const { kind, payerId, payeeId, coins, cardsToPayer = [], cardsToPayee = [] } = move;
  await sql.query(
    `with payer as (
       update players set coins = coins - $4::int where id = $2 returning coins
     ), payee as (
       update players set coins = coins + $4::int where id = $3 returning coins
     ), moved as (
       update cards set package_id = null, owner_id = case when id = any($5::int[]) then $2::int else $3::int end
       where id = any($5::int[] || $6::int[])
     )
     insert into ledger (kind, payer_id, payee_id, coins, payer_balance, payee_balance, cards_to_payer, cards_to_payee)
     values ($1, $2, $3, $4, (select coins from payer), (select coins from payee), $5, $6)`,
    [kind, payerId, payeeId, coins, cardsToPayer, cardsToPayee],
  );
}

export async function readWallet(sql: Sql, playerId: number) {
  const rows = await sql.query<z.output<typeof walletSchema>>(
    `select (select coins from players where id = $1) as "Coins",
       (select coalesce(sum(coins), 0) from ledger where payee_id = $1) as "Received",
       coalesce(sum(coins), 0) as "Spent",
       coalesce(sum(coins) filter (where kind = 'package'), 0) as "SpentOnPackages",
       coalesce(sum(coins) filter (where kind = 'sale'), 0) as "SpentOnCards"
     from ledger where payer_id = $1`,
    [playerId],
  );
  return theRow(rows);
}

type Sums = Omit<LedgerLine, 'At' | 'CardsIn' | 'CardsOut'>;

/** Newest first, from the player's side of each line. */
export async function readHistory(
  db: Database,
  playerId: number,
  beforeId: number,
  limit: number,
): Promise<LedgerLine[]> {
  const rows = await db.reads.query<{ line: Sums; at: Date; cards: Pair<number[]>; epoch: string }>(
    `select e.at, json_build_array(e.cards_in, e.cards_out) as cards, ${EPOCH}, json_build_object(
       'Id', e.id::text, 'Kind', e.kind, 'Coins', e.coins, 'Balance', e.balance,
       'With', (select username from players where id = e.other_id)) as line
     from (
       (select id, at, case kind when 'sale' then 'purchase' else kind end as kind, -coins as coins,
          payer_balance as balance, cards_to_payer as cards_in, cards_to_payee as cards_out, payee_id as other_id
        from ledger where payer_id = $1 and (payer_id, id) < ($1, $2) order by id desc limit $3)
       union all
       (select id, at, kind, coins, payee_balance, cards_to_payee, cards_to_payer, payer_id
        from ledger where payee_id = $1 and (payee_id, id) < ($1, $2) order by id desc limit $3)
       order by id desc limit $3
     ) e
     order by e.id desc`,
    [playerId, beforeId, limit],
  );
  const lists = rows.flatMap(({ cards }) => cards);
  const cards = await readCards(db.reads, lists, rows[0]?.epoch);
  return rows.map(({ line: { Id, With, ...sums }, at }, index) => {
    const [CardsIn = [], CardsOut = []] = cards.slice(2 * index, 2 * index + 2) as CardData[][];
    return { Id, At: at.toISOString(), ...sums, CardsIn, CardsOut, With };
  });
}
