import { Command } from 'commander';
import { DEFAULT_DATA_DIR } from '../api/settings.js';
import { withRemedy } from '../db/backends/mistakes.js';
import type { Database } from '../db/database.js';
import type { Storage } from '../db/open.js';
import { OutcomeUnknown, UserError } from '../lib/errors.js';
import { flag } from './options.js';

/** A command that opens the store. */
export function storeCommand(name: string): Command {
  return new Command(name)
    .addOption(flag('--data-dir <folder>', `keep the data in this folder (default: ${DEFAULT_DATA_DIR})`))
    .addOption(flag('--ephemeral', 'keep the data in memory only'))
    .addOption(
      flag('--database-url <url>', 'keep the data on this PostgreSQL server (default: DATABASE_URL)'),
    );
}

/** A flag beats the `MTCG_` variables, and those beat `DATABASE_URL`. */
export function storageOf(command: Command): Storage {
  for (const source of ['cli', 'env']) {
    const given = (['dataDir', 'ephemeral', 'databaseUrl'] as const).filter(
      (name) => command.getOptionValueSource(name) === source && command.getOptionValue(name) !== false,
    );
    if (given.length > 1) {
      const options = command.options.filter((option) =>
        given.some((name) => name === option.attributeName()),
      );
      const names = options.map((option) => (source === 'cli' ? option.long : option.envVar));
      throw new UserError(`${names.join(' and ')} each name a store. Give only one.`);
    }
    const [name] = given;
    if (name === 'ephemeral') return { ephemeral: true };
    if (name === undefined) continue;
    const value: string = command.getOptionValue(name);
    if (value === '') throw new UserError('The name of the store is empty.');
    return name === 'dataDir' ? { dataDir: value } : { databaseUrl: value };
  }
  return process.env.DATABASE_URL ? { databaseUrl: process.env.DATABASE_URL } : { dataDir: DEFAULT_DATA_DIR };
}

/** The store is not migrated. A command that changes it does that in the same transaction. */
export async function withStore<T>(
  command: Command,
  { mustExist }: { mustExist: boolean },
  work: (db: Database) => Promise<T>,
): Promise<T> {
  const { openAsItIs } = await import('../db/open.js');
  const db = await openAsItIs(storageOf(command), { mustExist });
  try {
    return await work(db);
  } catch (error) {
    if (!(error instanceof OutcomeUnknown)) throw withRemedy(error);
    throw new UserError(
      `The database did not confirm the commit (${error.message}). The change is either whole or absent.`,
    );
  } finally {
    await db.backend.close();
  }
}
