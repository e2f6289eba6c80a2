import { readFile } from 'node:fs/promises';
import { pino } from 'pino';
import type { Clock, Game, Pair, Side } from '../games/game.js';
import { derive } from '../games/moves/dice.js';
import { mapPair, swapped } from '../games/sides.js';
import { count } from '../games/wording.js';
import { messageOf, UserError } from '../lib/errors.js';
import { printableLine, printableLog } from '../lib/printable.js';
import { languageOfFile, type Source, sourceOf } from '../sandbox/languages.js';
import { INSTRUCTIONS_A_SECOND } from '../sandbox/limits.js';
import { BattlePool } from '../workers/pool.js';
import { fileError } from './file-error.js';
import { type LocalPlayer, type Played, playBattle, type Table } from './play-battle.js';
import { entriesOf } from './play-entries.js';
import { InputEnded, Terminal } from './play-human.js';
import { Tally } from './play-tally.js';
import { ProgressLine } from './progress.js';

interface Options {
  plugins: string[];
  seed: string;
  battles: number | undefined;
  botClock: Clock;
}

/** `mtcg play` for a game with moves. `words` are two seats, and then the entries. */
export async function playWithMoves(game: Game, words: string[], options: Options): Promise<void> {
  const { plugins, seed, battles, botClock } = options;
  const players = await playersOf(game, words, seed);
  const pool = await BattlePool.start(1, plugins, { log: pino({ level: 'silent' }) });
  const table = { pool, rules: pool.games.rulesOf(game.name), botClock, terminal: new Terminal() };
  try {
    for (const { name, source } of players) {
      const fault = source !== null && (await pool.bots.check(0, source, botClock));
      if (fault) throw new UserError(`Cannot load the bot ${name}: ${fault}`);
    }
    if (battles === undefined) report(await playBattle(table, players, seed), players);
    else await playMany(table, players, seed, battles);
    process.stderr.write(`See it again with --seed ${seed}\n`);
  } catch (error) {
    if (!(error instanceof InputEnded)) throw error;
    process.stderr.write(`The input ended before the battle did. Start it again with --seed ${seed}\n`);
  } finally {
    table.terminal.close();
    await pool.close();
  }
}

async function playersOf(
  game: Game,
  [first, second, ...typed]: string[],
  seed: string,
): Promise<Pair<LocalPlayer>> {
  if (first === undefined || second === undefined)
    throw new UserError(
      `${game.name} has moves, so name two seats: each is human, computer or a bot's file.`,
    );
  if ([first, second].includes('computer') && !game.hasComputer)
    throw new UserError(
      `${game.name} has no computer. That takes "moves" or "computerMove", and "computerEntry" if it has entries.`,
    );
  const typedEntries = entriesOf(game, typed, seed);
  const isSecondsEntry = typed.length === 1 && first === 'computer' && second !== 'computer';
  const entries = isSecondsEntry ? swapped(typedEntries) : typedEntries;
  const sources = [await readBot(first), await readBot(second)] as const;
  return mapPair([first, second], (word, seat) => ({
    name: printableLine(first === second ? `${word} ${seat + 1}` : word),
    kind: kindOf(word),
    source: sources[seat],
    entry: entries[seat],
  }));
}

const kindOf = (word: string) => (word === 'human' || word === 'computer' ? word : 'bot');

async function readBot(word: string): Promise<Source | null> {
  if (kindOf(word) !== 'bot') return null;
  const bytes = await readFile(word).catch((error: unknown) => {
    throw new UserError(
      `${fileError('read', word, error).message} A seat is human, computer or a bot's file.`,
    );
  });
  try {
    return sourceOf(languageOfFile(word), bytes, word);
  } catch (error) {
    throw new UserError(`Cannot load the bot ${word}: ${messageOf(error)}`);
  }
}

async function playMany(
  table: Table,
  players: Pair<LocalPlayer>,
  seed: string,
  battles: number,
): Promise<void> {
  const tally = new Tally(players);
  const hasHuman = players.some(({ kind }) => kind === 'human');
  const progress = new ProgressLine('Playing', 'battles');
  try {
    for (let number = 1; number <= battles; number++) {
      const seated = number % 2 === 1 ? players : swapped(players);
      const ownSeed = derive(seed, `battle ${number}`).toString('hex', 0, 16);
      const played = await playBattle(table, seated, ownSeed);
      tally.add(seated, played);
      const { fault } = played;
      if (hasHuman) report(played, seated);
      else if (fault && tally.forfeitsOf(seated[fault.seat]) === 1) {
        progress.erase();
        reportBot(played, seated, fault.seat);
        process.stderr.write(`See battle ${number} with ${seated[0].name} first and --seed ${ownSeed}\n`);
      }
      if (hasHuman) process.stdout.write('\n');
      else progress.show(number, battles);
    }
  } finally {
    progress.erase();
  }
  process.stdout.write(tally.text(`${table.rules.game}: ${count(battles, 'battle')}`));
}

function report(played: Played, players: Pair<LocalPlayer>): void {
  const { log, scores } = played;
  process.stdout.write(printableLog(log));
  if (scores)
    process.stdout.write(
      `Scores: ${players.map(({ name }, seat) => `${name} ${scores[seat]}`).join(', ')}\n`,
    );
  for (const seat of [0, 1] as const) reportBot(played, players, seat);
}

/** Only after the battle, since a bot's output could show its hand to a person who plays it. */
function reportBot({ outputs, instructions, fault }: Played, players: Pair<LocalPlayer>, seat: Side): void {
  const { name } = players[seat];
  if (outputs[seat]) process.stderr.write(`${name} printed:\n${printableLog(outputs[seat].trimEnd())}\n`);
  const used = instructions[seat];
  if (used > 0)
    process.stderr.write(
      `${name} used ${(used / INSTRUCTIONS_A_SECOND).toFixed(3)} s of its clock, in ${used} instructions.\n`,
    );
  if (fault?.seat === seat) process.stderr.write(`${name} forfeits. ${printableLine(fault.reason)}\n`);
}
