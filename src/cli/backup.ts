import { createWriteStream, existsSync } from 'node:fs';
import { rename, rm } from 'node:fs/promises';
import { pipeline } from 'node:stream/promises';
import type { Command } from 'commander';
import { readStore } from '../db/backup.js';
import { encodeBackup, totalRows } from '../db/backup-file.js';
import { UserError } from '../user-error.js';
import { withProgress } from './progress.js';
import { storeCommand, withStore } from './storage.js';

export const backupCommand = storeCommand('backup')
  .description('write the whole store to one file')
  .argument('<file>', 'where to write; it must not exist yet')
  .action(async (file: string, _options, command: Command) => {
    if (existsSync(file))
      throw new UserError(`${file} exists already. Choose another name, or remove it first.`);
    // The name appears only once the file is whole and on the disk.
    const draft = `${file}.${process.pid}.part`;
    try {
      const rows = await withStore(command, { mustExist: true }, (db) =>
        db.maintenance('read', async (sql) => {
          const backup = withProgress('Backing up', await readStore(sql));
          await pipeline(encodeBackup(backup), createWriteStream(draft, { mode: 0o600, flush: true }));
          return totalRows(backup.manifest);
        }),
      );
      await rename(draft, file);
      console.log(`Wrote ${rows} rows to ${file}.`);
    } finally {
      await rm(draft, { force: true });
    }
  });
