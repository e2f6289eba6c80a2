import { Command } from 'commander';
import { type Game, notPure } from '../games/game.js';
import { hasMoves } from '../games/moves/types.js';
import { mapPair } from '../games/sides.js';
import { UserError } from '../lib/errors.js';
import { printableLine, printableLog } from '../lib/printable.js';
import { loadPlugins } from '../workers/load-plugins.js';
import { numberFlag, pluginOption, pluginsOf, seedOf, seedOption } from './options.js';
import { asOnServer, entriesOf } from './play-entries.js';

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
    numberFlag('--battles <count>', 'in a game with moves: play so many, with seats in turn, for a tally', {
      min: 1,
      max: MAX_BATTLES,
    }),
  )
  .action(async (name: string, words: string[], { battles }: { battles?: number }, command: Command) => {
    const plugins = pluginsOf(command);
    const { versions } = await loadPlugins(plugins);
    const game = versions.games.current(name);
    const seed = seedOf(command);
    const { warnings = [] } = asOnServer(game, 'checking its example', () => ({
      warnings: game.warnings?.(),
    }));
    for (const warning of warnings) process.stderr.write(`warning: ${printableLine(warning)}\n`);
    // Loaded late, so that the other commands start quickly.
    if (hasMoves(game))
      return (await import('./play-moves.js')).playWithMoves(game, words, { plugins, seed, battles });
    if (battles !== undefined)
      throw new UserError(`--battles is for games with moves, and ${game.name} plays itself.`);
    playItself(game, words, seed);
  });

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
