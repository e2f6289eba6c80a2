import type { Pair, Side } from '../../games/game.js';
import type { Rules } from '../../games/game-list.js';
import type { Ending, SeatedMove } from '../../games/moves/types.js';

/** A battle in which bots are to move. */
export interface BotJob {
  /** Names the battle, so that its bots can be kept from one task to the next. */
  key: string;
  rules: Rules;
  seed: string;
  entries: Pair<object>;
  /** `null` for a seat that somebody else plays. */
  sources: Pair<string | null>;
  /** All that have been made so far. */
  moves: readonly SeatedMove[];
}

/** Why a bot forfeits. It is for its owner's eyes. */
export interface BotFault {
  seat: Side;
  reason: string;
}

export interface BotPlay {
  /** Those that follow the job's. */
  moves: SeatedMove[];
  /** Left out while a seat without a bot is to move. */
  result?: Ending & { checksum: number; scores: Pair<number> | undefined };
  fault?: BotFault;
  /** What each bot has printed in this battle. */
  outputs: Pair<string>;
}

/** What one task comes to. */
export interface BotSlice extends BotPlay {
  /** The seat whose bot goes on in the next task. */
  next?: Side;
  /** The fault is the limit on time. If `starved`, the process did not even get the processor for that long. */
  timeout?: 'overran' | 'starved';
}
