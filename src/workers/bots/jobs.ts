import type { Clock, Pair, Side } from '../../games/game.js';
import type { Rules } from '../../games/game-list.js';
import type { OpeningDraw } from '../../games/moves/opening.js';
import type { Ending, Position } from '../../games/moves/types.js';
import type { RestingBot } from '../../sandbox/bot.js';
import type { Source } from '../../sandbox/languages.js';

/** A battle in which bots are to move. */
export interface BotJob {
  rules: Rules;
  seed: string;
  entries: Pair<object>;
  /** `null` for a seat that somebody else plays. */
  sources: Pair<Source | null>;
  /** The seat that the game's computer plays, if any. */
  computerSeat?: Side | undefined;
  botClock: Clock;
  /** The moves so far, as JSON texts. If the battle was resting, they start where it rested. */
  moves: readonly string[];
  /** The first moves are drawn, and the bots are not asked for them. */
  opening?: OpeningDraw | undefined;
  /** Whether another battle has had this seed. The bots then get other dice of their own. */
  isReturn?: boolean | undefined;
  /** Takes the place of the usual limit on what a bot prints. */
  maxOutputBytes?: number | undefined;
}

/** Why a bot forfeits. It is for its owner's eyes. */
export interface BotFault {
  seat: Side;
  reason: string;
}

export interface BotPlay {
  /** The moves that follow the job's, as JSON texts. */
  moves: [Side, string][];
  /** How many of them were drawn. */
  opening: number;
  /** Left out while a person is to move. */
  result?: Ending & { checksum: number; scores: Pair<number> | undefined };
  fault?: BotFault;
  /** After how many pairs its opening comes again. It is left out if the game or a bot drew any chance. */
  period?: number | undefined;
  /** What each bot has printed in this battle. */
  outputs: Pair<string>;
  /** How many instructions each bot has run in this battle. */
  instructions: Pair<number>;
}

/** A battle whose bot waits for its rival's move. Without this, a thread runs the bot through all the moves again. */
export interface RestingBattle {
  position: Position;
  bots: Pair<RestingBot | undefined>;
}

export interface PlayTask extends BotJob {
  resting?: RestingBattle | undefined;
  /** A fault that the pool has found, which ends the battle without another move. */
  verdict?: BotFault | undefined;
}

export type PlayResult = BotPlay & { resting?: RestingBattle };

/** A battle that has ended, through which one bot is run again. */
export interface FollowJob extends Omit<BotJob, 'sources' | 'opening' | 'computerSeat'> {
  seat: Side;
  source: Source;
  /** How many of the moves were drawn. */
  opening: number;
  /** A bot that has forfeited is also asked for the move that it never made. */
  hasForfeited: boolean;
}

/** What a bot does when the move of this number is its own. */
export interface MoveNote {
  number: number;
  /** What it prints. */
  text: string;
  seconds: number;
  /** As JSON text. It is left out with a fault. */
  move?: string;
  fault?: string;
}

export interface LoadTask {
  source: Source;
  botClock: Clock;
}

/** The memory that is handed from thread to thread, rather than copied. */
export function buffersOf(resting: RestingBattle | undefined): ArrayBuffer[] {
  return resting?.bots.flatMap((bot) => bot?.changes?.contents.buffer ?? []) ?? [];
}
