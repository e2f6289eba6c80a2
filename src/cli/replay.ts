import { readFile } from 'node:fs/promises';
import { Command } from 'commander';
import type { Library } from '../games/library.js';
import { type Replay, replay } from '../games/replay.js';
import { messageOf, UserError } from '../lib/errors.js';
import { printableLine, printableLog } from '../lib/printable.js';
import { parseJson, parseLeniently } from '../server/input/json.js';
import { loadPlugins } from '../workers/load-plugins.js';
import { pluginOption, pluginsOf } from './options.js';

export const replayCommand = new Command('replay')
  .description("play a battle's record again, offline, and fail if the outcome differs")
  .argument('<file>', 'a JSON record, as GET /battles/{id}?format=json gives it')
  .addOption(pluginOption())
  .action(async (file: string, _options: unknown, command: Command) => {
    const { library } = await loadPlugins(pluginsOf(command));
    const { log, mismatch, hasRounds } = await replayFile(file, library);
    process.stdout.write(printableLog(log));
    if (mismatch) throw new UserError(printableLine(`${file} does not match its replay: ${mismatch}.`));
    // The verdict stays out of the standard output, which is then the very log that the players got.
    process.stderr.write(
      hasRounds
        ? 'Verified: the rounds and the winner follow from the seed and the entries.\n'
        : 'The winner follows from the seed and the entries. The record has no rounds to check.\n',
    );
  });

async function replayFile(file: string, library: Library): Promise<Replay> {
  try {
    return replay(readJson(await readFile(file)), library);
  } catch (error) {
    throw new UserError(printableLine(`Cannot replay ${file}: ${messageOf(error)}`));
  }
}

function readJson(bytes: Buffer): unknown {
  if (bytes.length === 0) throw new Error('The file is empty.');
  try {
    // A game's rounds may nest deeper than a request may. The strict reader only words the fault.
    return parseLeniently(bytes) ?? parseJson(bytes);
  } catch (error) {
    const fault = messageOf(error).replace('The body', 'The file');
    throw new Error(`${fault} Save a record with: curl -o FILE ".../battles/ID?format=json"`);
  }
}
