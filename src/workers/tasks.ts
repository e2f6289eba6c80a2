import type { Pair, PluginId, Side } from '../games/game.js';
import type { Catalogue } from '../games/mtcg/bestiary.js';
import type { exactOdds } from '../games/mtcg/odds.js';

export interface BattleJob<Entry = object> {
  game: string;
  rulesVersion: number;
  names: Pair<string>;
  entries: Pair<Entry>;
  seed: string;
  runsPlugins: boolean;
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

/** What a thread found in its plugins. */
export interface Loaded {
  plugins: readonly PluginId[];
  catalogue: Catalogue;
}

export type OddsTask = Parameters<typeof exactOdds>[0];
