import type { Command } from 'commander';
import { UserError } from '../lib/errors.js';
import { storeCommand, withStore } from './storage.js';

export const resetCommand = storeCommand('reset')
  .description('delete every player, card, battle and tournament')
  .option('--yes', 'confirm it')
  .action(async ({ yes }: { yes?: true }, command: Command) => {
    if (!yes)
      throw new UserError(
        'This deletes every player, card, battle and tournament. Add --yes if you mean it.',
      );
    const { emptyStore } = await import('../db/admin/store.js');
    await withStore(command, { mustExist: true }, async (db) => {
      await db.maintenance('write', emptyStore);
      console.log(`Emptied the store in ${db.backend.place}.`);
    });
  });
