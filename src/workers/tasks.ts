import type { GameInfo, Pair, PluginId, Side } from '../games/game.js';
import type { Rules } from '../games/game-list.js';
import type { Course, Ending, Position, Reached, Reason, Sight } from '../games/moves/types.js';

/** Has a thread give `task` to the export `name` of the module at `url`, or else of `thread.ts`. */
export interface Errand {
  url: string | undefined;
  name: string;
  task: unknown;
}

export interface Batch<Job> {
  jobs: Job[];
  runsPlugins: boolean;
}

export interface BattleJob<Entry = object> extends Rules {
  names: Pair<string>;
  entries: Pair<Entry>;
  seed: string;
  runsPlugins: boolean;
  wantsLog: boolean;
  wantsRounds: boolean;
  /** In a game with moves, each of which is JSON text. */
  course?: Course<string> | undefined;
}

/** Stored moves, of which a thread plays as many as fit in a slice of time. */
export interface ReplayJob {
  rules: Rules;
  seed: string;
  from: Reached | Pair<object>;
  /** Each as JSON text. */
  moves: readonly string[];
}

/** A look at a position, or at where a move leads from it. */
export interface TurnJob {
  rules: Rules;
  seed: string;
  /** A position, or the entries for the first. */
  from: Position | Pair<object>;
  /** A new move as JSON text, or `null` for the computer's. */
  move?: string | null;
  /** The seats whose sights are wanted; `null` is a spectator. */
  viewers: readonly (Side | null)[];
}

export interface Turned {
  position: Position;
  /** The new move, as the game spells it. */
  move: string | undefined;
  ending: Ending | null;
  /** In the order of `viewers`. */
  sights: Sight[];
}

/** An entry that a player has sent, for its game to judge. */
export interface CheckJob {
  rules: Rules;
  /** As JSON text. */
  entry: string;
}

export interface ComputerTask extends Rules {
  rival: object;
  seed: string;
  runsPlugins: boolean;
}

export interface PlayedBattle {
  winner: Side | null;
  scores: Pair<number> | undefined;
  /** In a game with moves. */
  reason: Reason | undefined;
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

/** Where a plugin came from, so that a later thread can tell whether it is still the same. */
export interface PluginSource {
  id: PluginId;
  file: string;
  /** The SHA-256 of that file and of those that it imports, by their paths. */
  hashes: Record<string, string>;
}

export interface ThreadData {
  specifiers: readonly string[];
  /** What the server's first threads loaded. Later threads load the same, and leave out what has changed. */
  sources?: readonly PluginSource[];
}

/** What a thread found in its plugins. */
export interface Loaded {
  games: readonly GameInfo[];
  /** The versions that play new battles. */
  plugins: readonly PluginId[];
  sources: readonly PluginSource[];
  /** By name, why each plugin that the thread should have is missing. */
  missing: Record<string, string>;
}

/** The answer to a task. */
export interface Done<Result> {
  result: Result;
  /** The thread holds so much more than it did at first that it should retire. */
  hasGrown: boolean;
  /** One of its plugins has relied on the default locale. */
  usesLocale?: boolean;
}
