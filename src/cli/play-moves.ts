import { defaultOpening } from '../battles/moves/default-opening.js';
import type { Clock, Game, Pair } from '../games/game.js';
import type { MoveGame } from '../games/moves/types.js';
import { mapPair, swapped } from '../games/sides.js';
import { UserError } from '../lib/errors.js';
import { printableLine } from '../lib/printable.js';
import type { Source } from '../sandbox/languages.js';
import type { LoadedPlugins } from '../workers/load-plugins.js';
import type { TurnJob } from '../workers/tasks.js';
import { localBotPool, readBotFile } from './local-bots.js';
import { guardedTurn, hasHuman, type LocalPlayer, playBattle } from './play-battle.js';
import { entriesOf } from './play-entries.js';
import { InputEnded, Terminal } from './play-human.js';
import { report } from './play-report.js';

export interface PlayOptions {
  seed: string;
  botClock: Clock;
  /** This and the following are for a series of battles. */
  battles?: number;
  opening?: number;
  json?: boolean;
  out?: string;
}

/** `mtcg play` for a game with moves. `words` are two seats, and then the entries. */
export async function playWithMoves(
  game: MoveGame,
  { versions, sources }: LoadedPlugins,
  words: string[],
  options: PlayOptions,
): Promise<void> {
  const { seed, battles, botClock } = options;
  const players = await playersOf(game, words, seed);
  if (options.opening && !game.listsMoves)
    throw new UserError(`--opening must be 0, since ${game.name} lists no moves to draw from.`);
  if (hasHuman(players) && (options.opening || options.json))
    throw new UserError('--opening and --json are for bots and the computer, and one seat is human.');
  const { games } = versions;
  const bots = localBotPool(sources);
  const table = { bots, game, rules: games.rulesOf(game.name), botClock, terminal: new Terminal() };
  const turn = async (job: TurnJob) => guardedTurn(game, job);
  try {
    for (const { name, source } of players) {
      const fault = source !== null && (await bots.check(0, source, botClock));
      if (fault) throw new UserError(`Cannot load the bot ${name}: ${fault}`);
    }
    if (battles === undefined)
      report(await playBattle(table, players, { seed }, { wantsLog: true }), players);
    else {
      const opening =
        options.opening ?? (hasHuman(players) ? 0 : await defaultOpening({ games, turn }, game.name));
      const { playSeries } = await import('./play-series.js');
      await playSeries(table, players, { ...options, battles, opening });
    }
    process.stderr.write(`See it again with --seed ${seed}\n`);
  } catch (error) {
    if (!(error instanceof InputEnded)) throw error;
    process.stderr.write(`The input ended before the battle did. Start it again with --seed ${seed}\n`);
  } finally {
    table.terminal.close();
    await bots.close();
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
  return kindOf(word) === 'bot' ? readBotFile(word, " A seat is human, computer or a bot's file.") : null;
}
