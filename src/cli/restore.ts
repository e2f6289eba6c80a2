import { createReadStream } from 'node:fs';
import { pipeline } from 'node:stream';
import type { Command } from 'commander';
import split from 'split2';
import { fileError } from './file-error.js';
import { withProgress } from './progress.js';
import { storageOf, storeCommand, withStore } from './storage.js';

/** The longest row is a battle with 8 MB of moves, which escaping can double. */
const MAX_LINE_LENGTH = 20_000_000;

/** Not `node:readline`, which reads ahead without bound, and in some versions also splits at U+2028. */
async function* linesOf(file: string): AsyncGenerator<string> {
  // The library searches a line from its start again with each piece, so the pieces are large.
  const bytes = createReadStream(file, { highWaterMark: 2 ** 20 });
  try {
    yield* pipeline(bytes, split({ maxLength: MAX_LINE_LENGTH }), () => {});
  } catch (error) {
    throw fileError(
      'read',
      file,
      error instanceof Object && 'errno' in error ? error : 'it is not an mtcg backup',
    );
  }
}

export const restoreCommand = storeCommand('restore')
  .description('fill an empty store from a backup, all or nothing')
  .argument('<file>', 'a file written by mtcg backup')
  .action(async (file: string, _options, command: Command) => {
    const { fillStore } = await import('../db/admin/backup.js');
    const { decodeBackup, totalRows } = await import('../db/admin/backup-file.js');
    // A first pass names a damaged file as such, before any store is opened or made.
    const checked = await decodeBackup(linesOf(file));
    const total = totalRows(checked.manifest);
    for await (const _row of withProgress('Checking', checked, total).rows);
    await withStore(command, { mustExist: false }, async (db) => {
      const backup = withProgress('Restoring', await decodeBackup(linesOf(file)), total);
      await db.maintenance('write', (sql) => fillStore(sql, backup));
      console.log(
        'ephemeral' in storageOf(command)
          ? `Restored ${total} rows in memory, so the backup is sound. Nothing was kept.`
          : `Restored ${total} rows to ${db.backend.place}.`,
      );
    });
  });
