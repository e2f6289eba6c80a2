import { keyIdOf } from '../db/idempotency.js';
import type { Rights } from '../db/queries/rights.js';
import type { GameInfo } from '../games/game.js';
import type { Standing } from '../games/ratings.js';
import type { Entry } from './entries.js';

/** One side of a battle, as it was when its request arrived. Plain data, so that it can cross servers. */
export interface Participant {
  readonly player: number;
  readonly name: string;
  readonly game: string;
  /** The version of a plugin's game. An entry that one version has accepted may mean nothing to another. */
  readonly version: string | undefined;
  readonly entry: Entry;
  readonly standing: Standing;
  readonly rights: Rights;
  /** Asks for a battle that is not rated. */
  readonly isFriendly: boolean;
  /** In lower case. It meets only those who name the same pool. */
  readonly poolName?: string | undefined;
}

export function versionOf({ plugin }: GameInfo): string | undefined {
  return plugin && `${plugin.Name} ${plugin.Version}`;
}

export function keyIdsOf(participants: readonly Participant[]): string[] {
  const ids: string[] = [];
  for (const { player, rights } of participants) if (rights.key) ids.push(keyIdOf(player, rights.key));
  return ids;
}
