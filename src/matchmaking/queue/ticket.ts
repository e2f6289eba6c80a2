import type { Participant } from '../../battles/participant.js';
import type { Format, Report } from '../../battles/report.js';
import type { LostRight } from '../../db/queries/rights.js';
import type { Queued, Spot } from './lane.js';
import type { Link } from './linked-list.js';

export interface BattleRequest {
  readonly participant: Participant;
  /** The friend who is challenged, if any. */
  readonly opponent: number | null;
  /** Left out if another server answers it. */
  readonly format: Format | undefined;
  readonly waitMs: number;
  /** On the awake clock: whatever happens, the request is answered by then. */
  readonly dueMs: number;
}

/** `own_requests_only` is `no_opponent` for a player who had only their own requests for company. */
export type Unmatched =
  | 'no_opponent'
  | 'own_requests_only'
  | 'withdrawn'
  | 'shutting_down'
  | 'store_replaced'
  | Exclude<LostRight, 'player_gone'>;

export type TicketEnd = Report | Unmatched | Error;

/**
 * Each state, and the states that may follow it. A lone server goes from `waiting` to `playing` to `ended`.
 * The others are for several servers, and `docs/cluster.md` has their diagram.
 */
export const TRANSITIONS = {
  new: ['waiting', 'ended'],
  /** In the queue. */
  waiting: ['playing', 'reserved', 'leaving', 'fetching', 'ended'],
  /** Out of the queue for a moment, until its row is written or another server has played its pair. */
  reserved: ['waiting', 'leaving', 'fetching', 'ended'],
  /** This server is playing and committing its battle. */
  playing: ['waiting', 'reserved', 'leaving', 'fetching', 'ended'],
  /** Its row is being closed. Only that can tell whether a battle came first. */
  leaving: ['fetching', 'ended'],
  /** Another server committed its battle, which is being played again for the log. */
  fetching: ['ended'],
  ended: [],
} as const;

export type State = keyof typeof TRANSITIONS;

/** A request for a battle, as the matchmaker holds it. */
export class Ticket implements Queued {
  readonly lane: string;
  readonly player: number;
  readonly rating: number;
  spot: Spot<this> | undefined;
  #state: State = 'new';
  timer: NodeJS.Timeout | undefined;
  /** Why it must stop waiting. It ends so, unless a battle comes first. */
  reason: Unmatched | Error | undefined;
  /** Its wait is over, and it stays only for a rival who is there already. */
  isOverdue = false;
  hadOwnCompany = false;
  /** Its place among the matchmaker's tickets, until it ends. */
  link: Link<Ticket> | undefined;

  // These four are for several servers.
  /** Its place among the local tickets that have not been shared. */
  unsharedLink: Link<Ticket> | undefined;
  /** Its row in `tickets`, once it is shared. Of two ids, the greater was shared later. */
  id: string | undefined;
  /** While it is reserved: the tickets that go back to the queue together. */
  reservation: readonly Ticket[] | undefined;
  /** It was reserved for a battle that never came. */
  wasLetDown = false;

  /** @param answer Cleared once called. Tables that held the ticket outlive it, and would keep the answer's log alive. */
  constructor(
    readonly request: BattleRequest,
    readonly joinedAtMs: number,
    public answer?: ((ending: TicketEnd) => void) | undefined,
  ) {
    const { participant, opponent } = request;
    this.lane = laneOf(participant, opponent);
    this.player = participant.player;
    this.rating = participant.standing.rating;
  }

  /** Whether its client is this server's. Otherwise it is a copy of another server's ticket, and ends without an answer. */
  get isLocal(): boolean {
    return this.request.format !== undefined;
  }

  get state(): State {
    return this.#state;
  }

  /** Whether it may still be paired. */
  get isIdle(): boolean {
    return this.#state === 'waiting' || this.#state === 'reserved';
  }

  /** Whether a client is waiting here, and no battle is under way for it. */
  get isParked(): boolean {
    return (this.isIdle || this.#state === 'leaving') && this.isLocal;
  }

  moveTo(state: State): void {
    const allowed: readonly State[] = TRANSITIONS[this.#state];
    if (!allowed.includes(state)) throw new Error(`A ticket cannot go from ${this.#state} to ${state}.`);
    this.#state = state;
  }
}

export type Wanted = Pick<Participant, 'game' | 'version'>;
export type Asker = Wanted & Pick<Participant, 'player' | 'isFriendly' | 'poolName'>;

/** The lane of those who will meet anyone in a rated battle. */
export function openLaneOf({ game, version }: Wanted): string {
  return version ? `${game} ${version}` : game;
}

/**
 * Tickets meet only within a lane. Each version of a game has a rated and a friendly one for those who will meet anyone,
 * and two more for each pool and each pair of friends.
 */
export function laneOf(asker: Asker, opponent: number | null): string {
  const { player, isFriendly, poolName } = asker;
  // No pool's name has a plus sign or a colon, and no game's name has a colon.
  const circle = opponent === null ? poolName : `${Math.min(player, opponent)}+${Math.max(player, opponent)}`;
  if (!circle && !isFriendly) return openLaneOf(asker);
  // Unlike a template, `join` gives one flat string, which takes less memory.
  return [circle, isFriendly ? 'friendly' : 'rated', openLaneOf(asker)].join(':');
}
