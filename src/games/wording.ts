import type { Pair } from './game.js';

/** `count(1, 'card')` is `1 card`, and `count(2, 'card')` is `2 cards`. */
export function count(amount: number, noun: string): string {
  return `${amount} ${noun}${amount === 1 ? '' : 's'}`;
}

/** The frame of a round's line in every game's log: `  7. what happened (5:3)`. */
export function roundLine(number: number, story: string, score: Pair<number>): string {
  const indent = number < 10 ? '  ' : number < 100 ? ' ' : '';
  return `${indent}${number}. ${story} (${score[0]}:${score[1]})\n`;
}
