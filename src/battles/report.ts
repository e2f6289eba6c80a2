import type { Battle } from '../db/queries/battles.js';
import type { Pair, Side } from '../games/game.js';
import { closingLines } from '../games/record.js';
import { mapPair } from '../games/sides.js';

/** The log as text, or the record as JSON. */
export type Format = 'plain' | 'json';

/** A committed battle as its players get it. Only the formats that were asked for are filled in. */
export interface Report {
  battle: Battle;
  log: string;
  /** As JSON text. */
  rounds: string;
  scores?: Pair<number> | undefined;
  /** Why the rounds cannot be made again. */
  unavailable?: string;
  /** The seats whose entries its reader may not see yet. */
  hiddenSeats?: readonly Side[];
}

export function winnerOf({ winner, players }: Battle): string | null {
  return winner === null ? null : players[winner].name;
}

/** The log is finished here, because the Elo changes are known only after the commit. */
export function reportOf(
  battle: Battle,
  { log, rounds, scores }: Pick<Report, 'log' | 'rounds' | 'scores'>,
): Report {
  const Players = mapPair(battle.players, ({ name, eloBefore, eloAfter }) => ({
    Username: name,
    EloBefore: eloBefore,
    EloAfter: eloAfter,
  }));
  return {
    battle,
    log: log + closingLines({ Id: battle.id, Players, Rated: battle.isRated, Reason: battle.reason }),
    rounds,
    scores,
  };
}

/** For a battle with moves, whose players get its present turn instead. */
export function startOnly(battle: Battle): Report {
  return { battle, log: '', rounds: '' };
}

export function resultOnly(battle: Battle, unavailable: string): Report {
  const [first, second] = battle.players;
  const winner = winnerOf(battle);
  const result =
    winner === null ? `It was ${battle.reason === 'void' ? 'void' : 'a draw'}.` : `${winner} won.`;
  const log = `${first.name} against ${second.name}\nThe rounds cannot be shown. ${unavailable}\n${result}\n`;
  return { ...reportOf(battle, { log, rounds: 'null' }), unavailable };
}
