import { attachment } from '../../api/attachment.js';
import { tournamentOf } from '../../api/lookups.js';
import { Reply, route } from '../../api/route.js';
import type { Sql } from '../../db/backends/backend.js';
import { findBot } from '../../db/queries/bots.js';
import { Refusal } from '../../lib/refusal.js';
import { type CountingBot, readCountingBots } from '../queries/submissions.js';

const ZIP = 'application/zip';
/** A plain zip file ends at 4 GiB. */
const MAX_BYTES = 4_000_000_000;

export const sourcesRoute = route({
  method: 'GET',
  path: '/tournaments/{id}/sources',
  name: 'getSources',
  summary: 'A zip with a folder for each player, which holds the bot that counts',
  access: 'admin',
  cost: () => 'large',
  answersIn: [ZIP],
  errors: ['list_too_long'],
  check: tournamentOf,
  async handle(call) {
    const { db } = call.app;
    const { rowId, id } = await tournamentOf(call);
    const bots = await readCountingBots(db, rowId);
    if (bots.reduce((sum, { size }) => sum + size, 0) > MAX_BYTES)
      throw new Refusal(
        'list_too_long',
        'These sources pass 4 GB. Fetch each from the submissions of its player.',
      );
    return new Reply(
      ZIP,
      { [Symbol.asyncIterator]: () => zipPieces(db, bots) },
      attachment(`${id}-sources.zip`),
    );
  },
});

/** One source is in memory at a time. None is compressed, since that would hold up the main thread. */
async function* zipPieces(sql: Sql, bots: readonly CountingBot[]): AsyncGenerator<Buffer> {
  const { Zip, ZipPassThrough } = await import('fflate');
  const written: Uint8Array[] = [];
  const zip = new Zip((error, bytes) => {
    if (error) throw error;
    written.push(bytes);
  });
  for (const { player, username, file, botHash, sentAt } of bots) {
    const source = await findBot(sql, player, botHash);
    // Its player has just been deleted.
    if (!source) continue;
    const entry = new ZipPassThrough(`${pathPartOf(username)}/${pathPartOf(file)}`);
    if (sentAt) entry.mtime = sentAt;
    zip.add(entry);
    entry.push(source.bytes, true);
    yield Buffer.concat(written.splice(0));
  }
  zip.end();
  yield Buffer.concat(written);
}

/** What a file system could take for more than a name: a separator or any other sign, a dot at an end, or a device of Windows. */
const UNSAFE = /[^\p{L}\p{M}\p{N}_.-]|^\.|\.$|^(?=(con|prn|aux|nul|com\p{N}|lpt\p{N})(\.|$))./giu;

/** Different names stay different, as each unsafe character is spelt out like in an address. */
function pathPartOf(name: string): string {
  return name.replace(UNSAFE, (character) => Buffer.from(character).toString('hex').replace(/../g, '%$&'));
}
