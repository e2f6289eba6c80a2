import type { StoreClock } from '../db/clock.js';
import type { BattlePlayer, BattleStart } from '../db/queries/battles.js';
import type { Conditions } from '../db/queries/rights.js';
import type { Pair } from '../games/game.js';
import type { Rules } from '../games/game-list.js';
import { newSeed } from '../lib/seed.js';
import type { Participant } from './participant.js';

/** A battle as the queue hands it over. It starts only if its conditions hold at the commit. */
export interface Started extends BattleStart {
  participants: Pair<Participant>;
  conditions: Pair<Conditions>;
}

/** The id is chosen before any commit, so that one whose answer is lost can be sent again and count once. */
export function newStart(
  clock: StoreClock,
  { game, rulesVersion, plugins }: Rules,
  isRated: boolean,
): BattleStart {
  const playedAtMs = clock.nowMs();
  return { id: clock.newId(playedAtMs), game, rulesVersion, plugins, playedAtMs, seed: newSeed(), isRated };
}

/** What a battle with moves has in place of a result, until it is settled. */
export const RUNNING = { reason: 'running', winner: null, checksum: 0 } as const;

/** For a battle that leaves the Elo as it is. */
export function unratedPlayer(id: number, name: string, entry: object, elo: number): BattlePlayer {
  return { id, name, entry, eloBefore: elo, eloAfter: elo };
}
