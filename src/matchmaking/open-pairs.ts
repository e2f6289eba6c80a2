import type { OpenTicket } from '../db/tickets.js';
import type { Pair } from '../games/game.js';

export interface OpenPairs {
  /** Each pair has its older ticket first. */
  pairs: Pair<OpenTicket>[];
  /** By lane. What is left over in one lane is all one player's. */
  unpaired: Map<string, OpenTicket[]>;
}

/**
 * Pairs the shared tickets first come, first served. Every server works out the same pairs from the
 * same rows, and committing one pair changes none of the others, so they can divide the work unasked.
 */
export function pairOpenTickets(oldestFirst: readonly OpenTicket[]): OpenPairs {
  const pairs: Pair<OpenTicket>[] = [];
  const unpaired = new Map<string, OpenTicket[]>();
  for (const ticket of oldestFirst) {
    const lane = unpaired.get(ticket.lane) ?? [];
    unpaired.set(ticket.lane, lane);
    const older = lane[0]?.player === ticket.player ? undefined : lane.shift();
    if (older) pairs.push([older, ticket]);
    else lane.push(ticket);
  }
  return { pairs, unpaired };
}
