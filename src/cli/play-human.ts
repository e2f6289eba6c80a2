import { createInterface, type Interface } from 'node:readline';
import { pictureText } from '../games/moves/board.js';
import type { Sight } from '../games/moves/types.js';
import { printableLine } from '../lib/printable.js';
import { Refusal } from '../lib/refusal.js';
import type { Turned } from '../workers/tasks.js';
import { parseTyped } from './play-entries.js';

export class InputEnded extends Error {}

type TryMove = (json: string) => Turned | { refusal: string };

/** The terminal, for every seat that a person plays. It leaves the input alone until it is asked for a move. */
export class Terminal {
  #reader: Interface | undefined;
  #lines: AsyncIterator<string> | undefined;

  show(sight: Sight): void {
    process.stdout.write(`${pictureText(sight)}\n`);
  }

  /** Asks until the game takes a move. */
  async move(name: string, number: number, sight: Sight, tryMove: TryMove): Promise<Turned> {
    this.show(sight);
    const legal = sight.moves === 'null' ? '' : `, one of ${printableLine(sight.moves)}`;
    for (;;) {
      const typed = await this.#ask(`Move ${number} for ${name}${legal}: `);
      if (typed === '') continue;
      const read = moveOf(typed, JSON.parse(sight.moves) ?? []);
      const turned = 'refusal' in read ? read : tryMove(JSON.stringify(read.move));
      if (!('refusal' in turned)) return turned;
      process.stdout.write(`${printableLine(turned.refusal)}\n`);
    }
  }

  close(): void {
    this.#reader?.close();
  }

  async #ask(prompt: string): Promise<string> {
    this.#reader ??= createInterface({ input: process.stdin, crlfDelay: Number.POSITIVE_INFINITY });
    this.#lines ??= this.#reader[Symbol.asyncIterator]();
    process.stdout.write(prompt);
    const { done, value } = await this.#lines.next();
    process.stdout.write('\n');
    if (done) throw new InputEnded();
    return value.trim();
  }
}

/** A listed text needs neither its quotes nor its case, even if it looks like a number. */
function moveOf(typed: string, listed: unknown[]): { move: unknown } | { refusal: string } {
  const texts = listed.filter((move) => typeof move === 'string');
  const alike = texts.filter((text) => text.toLowerCase() === typed.toLowerCase());
  const exact = listed.filter((move) => JSON.stringify(move) === typed);
  const [move] = [...exact, ...alike.filter((text) => text === typed || alike.length === 1)];
  if (move !== undefined) return { move };
  try {
    return { move: parseTyped(typed, 'The move') };
  } catch (error) {
    if (error instanceof Refusal) return { refusal: error.message };
    throw error;
  }
}
