import type { Sql } from '../db/backends/backend.js';
import { addEvent } from '../db/events.js';
import { BANK, transfer } from '../db/ledger.js';
import { lockPlayers } from '../db/players.js';
import { Refusal } from '../lib/refusal.js';

const STARTING_COINS = 20;

export function giveStartingCoins(sql: Sql, playerId: number): Promise<void> {
  return transfer(sql, { kind: 'signup', payerId: BANK, payeeId: playerId, coins: STARTING_COINS });
}

/** Returns the player's new balance. */
export async function topUp(sql: Sql, playerId: number, coins: number): Promise<number> {
  const before = (await lockPlayers(sql, [playerId])).get(playerId) ?? 0;
  await transfer(sql, { kind: 'topup', payerId: BANK, payeeId: playerId, coins });
  await addEvent(sql, [playerId], { kind: 'coins', amount: coins });
  return before + coins;
}

export function refuseUnaffordable(what: string, price: number, coins = 0): void {
  if (coins < price)
    throw new Refusal('not_enough_coins', `${what} costs ${price} coins, and you have ${coins}.`);
}
