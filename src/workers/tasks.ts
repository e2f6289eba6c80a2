import type { Pair, PluginId, Seat, Side } from '../games/game.js';
import type { OddsCard } from '../games/mtcg/odds.js';
import type { PackedSeat } from './packed-seat.js';

export interface BattleJob<AnySeat = Seat> {
  game: string;
  seats: Pair<AnySeat>;
  seed: string;
  wantsLog: boolean;
  wantsRounds: boolean;
}

export interface PlayedBattle {
  winner: Side | null;
  checksum: number;
  plugins: readonly PluginId[];
  /** Empty unless the job wants it. */
  log: string;
  /** As JSON text, which crosses threads far faster than objects do. Empty unless the job wants it. */
  rounds: string;
  threadId: number;
}

/** An error loses its class between threads, and must not fail the rest of its batch. */
export interface Failure {
  error: string;
}

export interface BattlesTask {
  jobs: BattleJob<PackedSeat>[];
  runsPlugins: boolean;
}

export type OddsTask = Pair<readonly OddsCard[]>;
