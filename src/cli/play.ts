import { Command, InvalidArgumentError } from 'commander';
import { type Clock, type Game, notPure } from '../games/game.js';
import { MAX_OPENING } from '../games/moves/opening.js';
import { hasMoves } from '../games/moves/types.js';
import { mapPair } from '../games/sides.js';
import { UserError } from '../lib/errors.js';
import { printableLine, printableLog } from '../lib/printable.js';
import { BOT_CLOCK_LIMITS, DEFAULT_BOT_CLOCK } from '../sandbox/limits.js';
import { loadPlugins } from '../workers/load-plugins.js';
import { flag, numberFlag, pluginOption, pluginsOf, seedOf, seedOption } from './options.js';
import { asOnServer, entriesOf } from './play-entries.js';
import type { PlayOptions } from './play-moves.js';

const NAMES = ['red', 'blue'] as const;
const MAX_BATTLES = 100_000;

export const playCommand = new Command('play')
  .description('play offline, under the same checks as on a server')
  .argument('<game>', "a built-in game or a plugin's")
  .argument(
    '[seats-and-entries...]',
    "in a game with moves, two seats: human, computer or a bot's file. Then two entries, if the game takes them: JSON or bare words, or decks as for odds. With one, the computer brings the other",
  )
  .addOption(pluginOption())
  .addOption(seedOption())
  .addOption(
    numberFlag(
      '--battles <count>',
      'in a game with moves: play so many, in pairs with the seats swapped, to see who is stronger',
      {
        min: 1,
        max: MAX_BATTLES,
      },
    ),
  )
  .addOption(
    numberFlag(
      '--opening <count>',
      "with --battles: random moves that begin each pair (default: the game's)",
      { max: MAX_OPENING },
    ),
  )
  .addOption(flag('--json', 'with --battles: print the result as JSON'))
  .addOption(flag('--out <folder>', "with --battles: save each battle's record there"))
  .addOption(
    flag('--bot-clock <seconds+increment>', "each bot's time, and what it gains before each of its moves")
      .argParser(botClockOf)
      .default(DEFAULT_BOT_CLOCK, `${DEFAULT_BOT_CLOCK.seconds}+${DEFAULT_BOT_CLOCK.increment}`),
  )
  .action(async (name: string, words: string[], _options: unknown, command: Command) => {
    const options = { ...command.opts<PlayOptions>(), seed: seedOf(command) };
    const { battles } = options;
    const idle = (['opening', 'json', 'out'] as const).find((key) => options[key]);
    if (idle && battles === undefined) throw new UserError(`--${idle} goes with --battles.`);
    const plugins = await loadPlugins(pluginsOf(command));
    const game = plugins.versions.games.current(name);
    const { warnings = [] } = asOnServer(game, 'checking its example', () => ({
      warnings: game.warnings?.(),
    }));
    for (const warning of warnings) process.stderr.write(`warning: ${printableLine(warning)}\n`);
    if (hasMoves(game)) return (await import('./play-moves.js')).playWithMoves(game, plugins, words, options);
    if (battles !== undefined)
      throw new UserError(`--battles is for games with moves, and ${game.name} plays itself.`);
    playItself(game, words, options.seed);
  });

function botClockOf(text: string): Clock {
  const [, seconds, increment = 0] =
    /^(\d*\.?\d+)(?:\+(\d*\.?\d+))?$/.exec(text)?.map((part) => Number(part ?? 0)) ?? [];
  const { leastSeconds, mostSeconds, mostIncrement } = BOT_CLOCK_LIMITS;
  if (seconds && seconds >= leastSeconds && seconds <= mostSeconds && increment <= mostIncrement)
    return { seconds, increment };
  throw new InvalidArgumentError(
    `Write it as in 5+0.1, with ${leastSeconds} to ${mostSeconds} seconds and an increment of up to ${mostIncrement}.`,
  );
}

function playItself(game: Game, entries: string[], seed: string): void {
  const seats = mapPair(entriesOf(game, entries, seed), (entry, side) => ({
    Username: NAMES[side],
    ...entry,
  }));
  const { log } = asOnServer(game, `with --seed ${seed}`, () => {
    const outcome = game.play(seats, seed);
    const log = outcome.log();
    if (outcome.log() !== log) throw notPure('log');
    return { log };
  });
  process.stdout.write(printableLog(log));
  process.stderr.write(
    `${game.plugin ? 'Played twice with the same result. ' : ''}See it again with --seed ${seed}\n`,
  );
}
