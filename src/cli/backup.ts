import { createWriteStream, existsSync, rmSync } from 'node:fs';
import { rename, writeFile } from 'node:fs/promises';
import { constants } from 'node:os';
import { dirname } from 'node:path';
import { pipeline } from 'node:stream/promises';
import type { Command } from 'commander';
import { UserError } from '../lib/errors.js';
import { syncPath } from '../lib/sync-to-disk.js';
import { cannotWrite } from './file-error.js';
import { withProgress } from './progress.js';
import { storeCommand, withStore } from './storage.js';

const WRITE_BYTES = 256 * 1024;

export const backupCommand = storeCommand('backup')
  .description('write the whole store to one file')
  .argument('<file>', 'where to write; it must not exist yet')
  .action(async (file: string, _options, command: Command) => {
    if (existsSync(file))
      throw new UserError(`${file} exists already. Choose another name, or remove it first.`);
    const { readStore } = await import('../db/admin/backup.js');
    const { encodeBackup, totalRows } = await import('../db/admin/backup-file.js');
    const draft = await startDraft(file);
    const { rows, place } = await withStore(command, { mustExist: true }, (db) =>
      db.maintenance('read', async (sql) => {
        const backup = await readStore(sql);
        const total = totalRows(backup.manifest);
        await pipeline(
          encodeBackup(withProgress('Backing up', backup, total)),
          createWriteStream(draft, { highWaterMark: WRITE_BYTES, flush: true }),
        );
        return { rows: total, place: db.backend.place };
      }),
    );
    await rename(draft, file);
    syncPath(dirname(file));
    console.log(`Wrote ${rows} rows from ${place} to ${file}.`);
  });

/** The real name appears only once the file is whole and on the disk. The draft is removed if the process ends first. */
async function startDraft(file: string): Promise<string> {
  const draft = `${file}.${process.pid}.part`;
  process.on('exit', () => existsSync(draft) && rmSync(draft));
  for (const signal of ['SIGINT', 'SIGTERM'] as const) {
    process.on(signal, () => process.exit(128 + constants.signals[signal]));
  }
  await writeFile(draft, '', { mode: 0o600, flag: 'wx' }).catch(cannotWrite(file));
  return draft;
}
