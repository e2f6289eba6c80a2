import { connected } from '../support/connection.js';
import { RELEASING_CONNECTIONS } from './scenarios.js';

export interface Needs {
  players: number;
  /** One player's open requests. */
  parked: number;
  adminToken: string | undefined;
}

/** Throws, with the remedy, if one of the server's limits would stop the test half way. */
export function checkLimits(url: string, { players, parked, adminToken }: Needs): Promise<void> {
  return connected(url, async (connection) => {
    const { Limits: limits } = await connection.json({ path: '/' });
    if (!limits)
      throw new Error('This server is too old to delete the players afterwards. Upgrade it first.');
    if (players > (limits.Registrations ?? players)) {
      const asAdmin = adminToken && (await connection.send({ path: '/users?limit=1', token: adminToken }));
      if (asAdmin?.status !== 200) {
        throw new Error(
          `This server lets you register ${limits.Registrations} players an hour, not ${players}. Give a valid --admin-token, which has no such limit.`,
        );
      }
    }
    if (parked > limits.Waiting)
      throw new Error(
        `This server lets a player wait ${limits.Waiting} times at once. Lower --parked, or raise its --max-waiting.`,
      );
    const connections = parked + Math.max(players, parked && RELEASING_CONNECTIONS);
    if (connections > limits.Connections)
      throw new Error(
        `This test needs ${connections} connections, and the server's --max-connections is ${limits.Connections}.`,
      );
  });
}
