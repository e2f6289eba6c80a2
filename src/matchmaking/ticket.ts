import type { Seat } from '../games/game.js';
import type { Standing } from '../games/ratings.js';
import type { Entry } from './queue.js';
import type { Report } from './report.js';

export type Format = 'plain' | 'json';

/** One side of a battle, as it was when its request arrived. */
export interface Contender {
  readonly player: number;
  readonly game: string;
  readonly seat: Seat;
  readonly deckRowIds: readonly number[];
  readonly standing: Standing;
}

export interface BattleRequest extends Contender {
  /** The friend who is challenged, if any. */
  readonly opponent: number | null;
  readonly format: Format;
  readonly waitMs: number;
  /** On the awake clock: whatever happens, the request is answered by then. */
  readonly dueMs: number;
}

/** `own_requests_only` is `no_opponent` for a player who had only their own requests for company. */
export type Unmatched =
  'no_opponent' | 'own_requests_only' | 'withdrawn' | 'shutting_down' | 'store_replaced';

export type Ending = Report | Unmatched | Error;

/** A parked request. It holds no connection, thread or poll, and it ends exactly once. */
export interface Ticket extends Entry {
  readonly request: BattleRequest;
  /** Cleared once called. Tables that held the ticket outlive it, and would keep the answer's log alive. */
  answer: ((ending: Ending) => void) | undefined;
  timer: NodeJS.Timeout | undefined;
  hadOwnCompany: boolean;
}

/** Tickets meet only within a lane: one for each game, and one for each game and pair of friends. */
export function laneOf({ game, player, opponent }: BattleRequest): string {
  return opponent === null ? game : `${game}:${Math.min(player, opponent)}:${Math.max(player, opponent)}`;
}
