import { createInterface } from 'node:readline';
import { Command } from 'commander';
import { seededRoll } from '../games/random.js';
import type { Card, Suit } from '../games/war/card.js';
import { tellGame } from '../games/war/log.js';
import { deal, runGame } from '../games/war/main.js';
import { flag, seedOf, seedOption } from './options.js';

const PLAYERS = ['North', 'South'] as const;
const SYMBOLS: Record<Suit, string> = { clubs: '♣', diamonds: '♦', hearts: '♥', spades: '♠' };
const ERASE_LINE_ABOVE = '\x1b[A\x1b[2K';

export const warCommand = new Command('war')
  .description('play WAR in the terminal, with no server')
  .addOption(seedOption())
  .addOption(flag('--step', 'wait for Enter before each round'))
  .action(async ({ step }: { step?: boolean }, command: Command) => {
    const seed = seedOf(command);
    const { opening, rounds, result } = tellGame(runGame(deal(seededRoll(seed))), PLAYERS, face);
    process.stdout.write(opening);
    if (step) await stepThrough(rounds);
    else process.stdout.write(rounds.join(''));
    process.stdout.write(`${result}See it again with: mtcg war --seed ${seed}\n`);
  });

function face(card: Card): string {
  const rank = card.rank > 10 ? card.rankName().charAt(0) : card.rankName();
  const text = `${rank.padStart(2)}${SYMBOLS[card.suit]}`;
  if (!(process.stdout.isTTY && process.stdout.hasColors())) return text;
  const isRed = card.suit === 'hearts' || card.suit === 'diamonds';
  return `\x1b[${isRed ? '1;31' : '1'}m${text}\x1b[0m`;
}

/** Shows a round for each line of input, and all the rest once the input ends. */
async function stepThrough(rounds: readonly string[]): Promise<void> {
  const isEchoed = process.stdin.isTTY && process.stdout.isTTY;
  const input = createInterface({ input: process.stdin, terminal: false });
  const presses = input[Symbol.asyncIterator]();
  process.stdout.write('Enter plays a round, Ctrl+D plays to the end, Ctrl+C quits.\n');
  for (const round of rounds) {
    const { done } = await presses.next();
    process.stdout.write(isEchoed && !done ? ERASE_LINE_ABOVE + round : round);
  }
  input.close();
}
