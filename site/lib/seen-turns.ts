// A Turn does not tell the last move, which may be a secret. So the site compares the boards that it has been shown.
import type { Turn } from './types.js';

const KEPT_TURNS = 100;
const seen = new Map<string, Turn>();

export function noteTurn(turn: Turn): void {
  seen.set(`${turn.Battle} ${turn.Seat} ${turn.Number}`, turn);
  for (const old of [...seen.keys()].slice(0, -KEPT_TURNS)) seen.delete(old);
}

/** The Turn before this one, if this tab has seen it. */
export function turnBefore({ Battle, Seat, Number: number }: Turn): Turn | undefined {
  return seen.get(`${Battle} ${Seat} ${number - 1}`);
}
