import type { Sql } from '../db/backends/backend.js';
import { addEvent } from '../db/queries/events.js';
import { lockAccount, lockPlayers, noteDailyClaim } from '../db/queries/players.js';
import { Refusal } from '../lib/refusal.js';
import { BANK, paySignups, transfer } from './queries/ledger.js';

const STARTING_COINS = 20;

export function giveStartingCoins(sql: Sql, playerIds: readonly number[]): Promise<void> {
  return paySignups(sql, playerIds, STARTING_COINS);
}

/** A negative amount takes coins back. */
export async function topUp(sql: Sql, username: string, amount: number) {
  const player = await lockAccount(sql, username);
  const balance = player.coins + amount;
  if (balance < 0)
    throw new Refusal('not_enough_coins', `${player.username} has only ${player.coins} coins to take back.`);
  const [payerId, payeeId] = amount < 0 ? [player.id, BANK] : [BANK, player.id];
  await transfer(sql, { kind: 'topup', payerId, payeeId, coins: Math.abs(amount) });
  await addEvent(sql, [player.id], { kind: 'coins', amount });
  return { Username: player.username, Amount: amount, Balance: balance };
}

export async function claimDailyCoins(sql: Sql, playerId: number, coins: number) {
  if (coins === 0) throw new Refusal('no_daily_coins', 'This server was started without --daily-coins.');
  const before = await lockPlayers(sql, playerId);
  if (!(await noteDailyClaim(sql, playerId)))
    throw new Refusal('already_claimed', "You have had today's coins. The next day begins at midnight UTC.");
  await transfer(sql, { kind: 'daily', payerId: BANK, payeeId: playerId, coins });
  return { Amount: coins, Balance: before + coins };
}

export function refuseUnaffordable(what: string, price: number, coins: number): void {
  if (coins < price)
    throw new Refusal('not_enough_coins', `${what} costs ${price} coins, and you have ${coins}.`);
}
