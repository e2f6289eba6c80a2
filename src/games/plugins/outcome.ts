import { printableLog } from '../../lib/printable.js';
import { checksumOfText } from '../checksum.js';
import type { Outcome, Pair, PluginId } from '../game.js';
import { notAsync } from '../moves/checked.js';
import { hasOnlyFiniteNumbers } from './entry.js';
import type { PluginGame, PluginResult } from './types.js';

/** For the rounds as JSON, and for the log. */
const MAX_CHARACTERS = 256 * 1024;

/** A whole tournament's scores must add up in 64 bits, as millionths. */
export const MAX_SCORE = 1_000_000;

type Told = Parameters<NonNullable<PluginGame['log']>>[0];

/** Throws if the result has the wrong shape or size. */
export function outcomeOf(
  game: PluginGame,
  plugin: PluginId,
  names: Pair<string>,
  entries: Pair<unknown>,
  result: PluginResult,
): Outcome {
  const fault = faultOf(notAsync(result, `play() of ${game.name}`));
  if (fault) throw new Error(`play() of ${game.name} must ${fault}`);
  const { winner } = result;
  const json = bounded(JSON.stringify(result.rounds), `the rounds of ${game.name}`);
  if (json.includes('null') && !hasOnlyFiniteNumbers(result.rounds))
    throw new Error(`the rounds of ${game.name} have NaN or Infinity, which JSON cannot hold`);
  const rounds = (): object[] => JSON.parse(json);
  return {
    winner,
    scores:
      result.scores === undefined ? undefined : checkedScores(result.scores, `the scores of ${game.name}`),
    get checksum() {
      return checksumOfText(json);
    },
    plugins: [plugin],
    rounds,
    log() {
      const told = { names, entries, rounds: result.rounds, winner };
      const text = game.log ? game.log(told) : defaultLog(game, { ...told, rounds: rounds() });
      if (typeof text !== 'string') throw new Error(`log() of ${game.name} must return a string`);
      // It may quote an entry, and goes to terminals.
      const lines = game.log ? bounded(text, `the log of ${game.name}`) : text;
      return `${printableLog(lines.replaceAll('\r\n', '\n').trimEnd())}\n`;
    },
  };
}

export function checkedScores(scores: unknown, what: string): Pair<number> {
  const [first, second, ...more] = Array.isArray(scores) ? scores : [];
  const fits = (score: unknown) => typeof score === 'number' && Math.abs(score) <= MAX_SCORE;
  if (fits(first) && fits(second) && more.length === 0) return [first + 0, second + 0];
  throw new Error(`${what} must be two numbers from -${MAX_SCORE} to ${MAX_SCORE}`);
}

function faultOf(result: PluginResult): string | undefined {
  if (typeof result !== 'object' || result === null) return 'return { winner, rounds }';
  const { winner, rounds } = result;
  if (winner !== 0 && winner !== 1 && winner !== null) return 'return a winner of 0, 1 or null';
  const isList = Array.isArray(rounds) && !('toJSON' in rounds) && rounds.findIndex(isNoRound) < 0;
  return isList ? undefined : 'return its rounds as a list of plain objects';
}

function isNoRound(round: unknown): boolean {
  return Object.prototype.toString.call(round) !== '[object Object]' || 'toJSON' in (round as object);
}

function bounded(text: string, what: string): string {
  if (text.length <= MAX_CHARACTERS) return text;
  throw new Error(`${what} may have ${MAX_CHARACTERS} characters, not ${text.length}`);
}

function defaultLog({ name, entry }: PluginGame, { names, entries, rounds, winner }: Told): string {
  const brought = entry ? names.map((player, side) => `${player}: ${JSON.stringify(entries[side])}\n`) : [];
  const told = rounds.map((round, index) => {
    const facts = Object.entries(round).map(
      ([key, value]) => `${JSON.stringify(key).slice(1, -1)}: ${JSON.stringify(value)}`,
    );
    return `${String(index + 1).padStart(3)}. ${facts.join(', ')}\n`;
  });
  const result = winner === null ? 'Draw.' : `${names[winner]} wins.`;
  return [`${name}: ${names[0]} vs ${names[1]}\n${brought.join('')}`, told.join(''), result]
    .filter(Boolean)
    .join('\n');
}
