import type { Battle } from '../db/battles.js';
import { closingLines } from '../games/record.js';
import type { PlayedBattle } from '../workers/tasks.js';

/** A committed battle as its players get it. Only the formats that were asked for are filled in. */
export interface Report {
  battle: Battle;
  log: string;
  /** As JSON text. */
  rounds: string;
  /** Why the rounds cannot be made again. */
  unavailable?: string;
}

export function winnerOf({ winner, players }: Battle): string | null {
  return winner === null ? null : players[winner].Username;
}

/** The log is finished here, because the Elo changes are known only after the commit. */
export function reportOf(battle: Battle, { log, rounds }: Pick<PlayedBattle, 'log' | 'rounds'>): Report {
  return { battle, log: log + closingLines({ Id: battle.id, Players: battle.players }), rounds };
}

export function resultOnly(battle: Battle, unavailable: string): Report {
  const [first, second] = battle.players;
  const winner = winnerOf(battle);
  const result = winner === null ? 'It was a draw.' : `${winner} won.`;
  const log = `${first.Username} against ${second.Username}\nThe rounds cannot be shown. ${unavailable}\n${result}\n`;
  return { ...reportOf(battle, { log, rounds: 'null' }), unavailable };
}
