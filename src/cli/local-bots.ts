// What `mtcg play` and `mtcg replay` need to run bots without a server.
import { readFile } from 'node:fs/promises';
import { availableParallelism } from 'node:os';
import { pino } from 'pino';
import { messageOf, UserError } from '../lib/errors.js';
import { languageOfFile, type Source, sourceOf } from '../sandbox/languages.js';
import { MIB } from '../sandbox/limits.js';
import { BotPool } from '../workers/bots/pool.js';
import type { PluginSource } from '../workers/tasks.js';
import { fileError } from './file-error.js';

/** A bot's author sees all that it prints, short of what would fill the memory. */
export const LOCAL_OUTPUT_BYTES = 16 * MIB;

/** Its threads start only when a bot needs them. */
export function localBotPool(sources: readonly PluginSource[]): BotPool {
  return new BotPool(availableParallelism(), sources, pino({ level: 'silent' }), { isOffline: true });
}

/** @param advice Is added to the reason why the file cannot be read. */
export async function readBotFile(file: string, advice = ''): Promise<Source> {
  const bytes = await readFile(file).catch((error: unknown) => {
    throw new UserError(fileError('read', file, error).message + advice);
  });
  try {
    return sourceOf(languageOfFile(file), bytes, file);
  } catch (error) {
    throw new UserError(`Cannot load the bot ${file}: ${messageOf(error)}`);
  }
}
