import { Command } from 'commander';
import { type Game, notPure, type Pair } from '../games/game.js';
import { whyUnstorable } from '../games/plugins/entry.js';
import { seededRoll } from '../games/random.js';
import { mapPair } from '../games/sides.js';
import { UserError } from '../lib/errors.js';
import { parseInput } from '../lib/json.js';
import { printableLine, printableLog } from '../lib/printable.js';
import { guarded } from '../workers/guards.js';
import { loadPlugins } from '../workers/load-plugins.js';
import { pluginOption, pluginsOf, seedOf, seedOption } from './options.js';

const NAMES = ['red', 'blue'] as const;

export const playCommand = new Command('play')
  .description('play one battle offline, under the same checks as on a server')
  .argument('<game>', "a built-in game or a plugin's")
  .argument(
    '[entries...]',
    'two, as JSON or bare words; for the card game, decks as for odds. With one, the computer brings the other',
  )
  .addOption(pluginOption())
  .addOption(seedOption())
  .action(async (name: string, [first, second, ...more]: string[], _options: unknown, command: Command) => {
    if (more.length > 0)
      throw new UserError('play takes a game and two entries. In a shell, put JSON in single quotes.');
    const { versions } = await loadPlugins(pluginsOf(command));
    const game = versions.games.current(name);
    const seed = seedOf(command);
    const { warnings = [] } = asOnServer(game, 'checking its example', () => ({
      warnings: game.warnings?.(),
    }));
    for (const warning of warnings) process.stderr.write(`warning: ${printableLine(warning)}\n`);
    const seats = mapPair(entriesOf(game, [first, second], seed), (entry, side) => ({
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
  });

function entriesOf(game: Game, [first, second]: Pair<string | undefined>, seed: string): Pair<object> {
  if (game.entrySchema === undefined && !game.parseEntry) {
    if (first !== undefined) throw new UserError(`${game.name} takes no entries.`);
    return [{ Entry: null }, { Entry: null }];
  }
  if (first === undefined || (second === undefined && !game.hasComputer))
    throw new UserError(`${game.name} takes two entries, one for each player.`);
  const own = readEntry(game, first, 'first');
  if (second !== undefined) return [own, readEntry(game, second, 'second')];
  const choose = () => ({ entry: game.computerEntry(own, seededRoll(seed)) });
  return [own, (game.plugin ? asOnServer(game, `with --seed ${seed}`, choose) : choose()).entry];
}

function readEntry(game: Game, text: string, which: string): object {
  if (game.parseEntry) return game.parseEntry(text, which);
  const entry = { Entry: parseEntry(text, which) };
  const unstorable = whyUnstorable(entry.Entry);
  const { refusal } = unstorable
    ? { refusal: `Entry ${unstorable}.` }
    : asOnServer(game, `checking the ${which} entry`, () => ({ refusal: game.refusalOf?.(entry) }));
  if (refusal) throw new UserError(`The ${which} entry is refused: ${refusal}`);
  return entry;
}

function parseEntry(text: string, which: string): unknown {
  const isBareWord = !/^\s*(["[{]|-?\d[\d.e+-]*\s*$|(true|false|null)\s*$)/i.test(text);
  return isBareWord ? text : parseInput(text, `The ${which} entry`);
}

function asOnServer<Result extends object>({ name }: Game, when: string, work: () => Result): Result {
  const result = guarded(work);
  if ('error' in result) throw new UserError(`${name} failed ${when}: ${result.error}`);
  return result;
}
