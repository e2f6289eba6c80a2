import type { Turn } from '../support/race.js';
import type { Answer } from './journal.js';

/** All that the players of one battle were told. */
export interface Sheet {
  sights: (Pick<Turn, 'Seat' | 'Number' | 'View' | 'Result'> & Pick<Answer, 'sentAtMs' | 'endedAtMs'>)[];
  /** The moves that got a 200, by `moveLine`. */
  moves: Set<string>;
  resignedSeats: Set<number>;
}

export const moveLine = (number: number, seat: number, move: unknown) =>
  `move ${number} (${JSON.stringify(move)}, by seat ${seat})`;

/** Remembers what was answered in battles with moves. It throws on an answer that no player should ever get. */
export class Scorebook {
  readonly #sheets = new Map<string, Sheet>();

  sheetOf(id: string): Sheet {
    const sheet = this.#sheets.get(id) ?? { sights: [], moves: new Set(), resignedSeats: new Set() };
    this.#sheets.set(id, sheet);
    return sheet;
  }

  see({ told, text = '', sentAtMs, endedAtMs }: Answer): Turn {
    if (told !== 'done') throw new Error(`a Turn was refused: ${text}`);
    const turn: Turn = JSON.parse(text);
    const { Seat, View, Result } = turn;
    this.sheetOf(turn.Battle).sights.push({ Seat, Number: turn.Number, View, Result, sentAtMs, endedAtMs });
    return turn;
  }

  /** `answer` is the last to a move that was repeated until its fate was known. */
  noteMove(turn: Turn, move: unknown, answer: Answer): void {
    if (isDone(answer, ['stale_move', 'battle_over']))
      this.sheetOf(turn.Battle).moves.add(moveLine(turn.Number, turn.Seat, move));
  }

  noteResignation(turn: Turn, answer: Answer): Answer {
    if (isDone(answer, ['battle_over'])) this.sheetOf(turn.Battle).resignedSeats.add(turn.Seat);
    return answer;
  }
}

function isDone({ told, text = '' }: Answer, fairRefusals: string[]): boolean {
  if (told !== 'done' && !fairRefusals.includes(JSON.parse(text).code))
    throw new Error(`a sound request was refused: ${text}`);
  return told === 'done';
}
