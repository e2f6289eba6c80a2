import type { Sql } from '../../db/backends/backend.js';
import { type Database, EPOCH, theRow } from '../../db/database.js';
import type { CardData } from '../../games/mtcg/card-data.js';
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

export interface Wallet {
  coins: number;
  received: number;
  spent: number;
  onPackages: number;
  onCards: number;
}

export interface LedgerLine<Card = CardData> {
  id: number;
  at: Date;
  kind: Transfer['kind'] | 'signup' | 'purchase';
  coins: number;
  balance: number;
  cardsIn: readonly Card[];
  cardsOut: readonly Card[];
  /** The other player's name, or `null` for the bank. */
  other: string | null;
}

/** The bank's first coins for new players, a whole class in one statement. */
export async function paySignups(sql: Sql, playerIds: readonly number[], coins: number): Promise<void> {
  await sql.query(
    `with payee as (update players set coins = coins + $2::int where id = any($1::int[]) returning id, coins)
     insert into ledger (kind, payee_id, coins, payee_balance, cards_to_payer, cards_to_payee)
     select 'signup', id, $2, coins, '{}', '{}' from payee`,
    [playerIds, coins],
  );
}

/** The only other way that a coin or a card changes hands. Lock both players first. */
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

export async function readWallet(sql: Sql, playerId: number): Promise<Wallet> {
  const rows = await sql.query<Wallet>(
    `select (select coins from players where id = $1) as coins,
       (select coalesce(sum(coins), 0) from ledger where payee_id = $1) as received,
       coalesce(sum(coins), 0) as spent,
       coalesce(sum(coins) filter (where kind = 'package'), 0) as "onPackages",
       coalesce(sum(coins) filter (where kind = 'sale'), 0) as "onCards"
     from ledger where payer_id = $1`,
    [playerId],
  );
  return theRow(rows);
}

/** Newest first, from the player's side of each line. */
export async function readHistory(
  db: Database,
  playerId: number,
  beforeId: number,
  limit: number,
): Promise<LedgerLine[]> {
  const lines = await db.reads.query<LedgerLine<number> & { epoch: string }>(
    `select e.id, e.at, e.kind, e.coins, e.balance, e.cards_in as "cardsIn", e.cards_out as "cardsOut",
       (select username from players where id = e.other_id) as other, ${EPOCH}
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
  const lists = lines.flatMap(({ cardsIn, cardsOut }) => [cardsIn, cardsOut]);
  const cards = await readCards(db.reads, lists, lines[0]?.epoch);
  return lines.map((line, index) => ({
    ...line,
    cardsIn: cards[2 * index] ?? [],
    cardsOut: cards[2 * index + 1] ?? [],
  }));
}
