import type { Battle } from '../../db/queries/battles.js';
import type { Pair, Side } from '../../games/game.js';
import type { Ending, Position, Sight } from '../../games/moves/types.js';
import { mapPair } from '../../games/sides.js';

/** A battle with moves, as it stood at a moment. All of it is committed. */
export interface Situation {
  battle: Battle;
  position: Position;
  ending: Ending | null;
  /** The milliseconds that were left at `atMs`, a time of `performance.now()`. A battle of two bots has no clocks. */
  clocks: Pair<number> | null;
  atMs: number;
  serverSeat: Side | null;
  /** The sights of this position that have been made so far: by seat, and then the spectator's. */
  sights: (Sight | undefined)[];
}

export const SPECTATOR = 2;

/** What polls listen to. */
export const battleTopic = (id: string) => `battle ${id}`;
export const turnsTopic = (player: number) => `turns ${player}`;

export const toMoveIn = ({ position, ending }: Situation) => (ending ? null : position.toMove);

export function isServersTurn(situation: Situation): boolean {
  return situation.serverSeat !== null && toMoveIn(situation) === situation.serverSeat;
}

/** The seat that this player plays in person. */
export function seatOf(
  { battle, serverSeat }: Pick<Situation, 'battle' | 'serverSeat'>,
  player: number | undefined,
): Side | null {
  return ([0, 1] as const).find((seat) => seat !== serverSeat && battle.players[seat].id === player) ?? null;
}

export function clocksNow(situation: Situation): Pair<number> | null {
  const { clocks, atMs } = situation;
  const running = isServersTurn(situation) ? null : toMoveIn(situation);
  return (
    clocks &&
    mapPair(clocks, (ms, seat) => Math.max(0, seat === running ? ms - (performance.now() - atMs) : ms))
  );
}
