import { createHash } from 'node:crypto';
import { z } from 'zod';
import { UserError } from '../../lib/errors.js';
import { SCHEMA_VERSION } from '../migrate.js';
import { DATA_TABLES } from './store.js';

const FORMAT = 'mtcg-backup';
const FORMAT_VERSION = 1;

const versionSchema = z.object({ format: z.literal(FORMAT), version: z.int(), schema: z.int() });

const manifestSchema = z.object({
  schema: z.int(),
  secure: z.boolean(),
  games: z.array(z.string()),
  tables: z.array(
    z.object({ name: z.enum([...DATA_TABLES, 'sessions']), columns: z.array(z.string()), rows: z.int() }),
  ),
});

/** The first line of a backup. The rows follow, table by table, one JSON object a line. */
export type Manifest = z.output<typeof manifestSchema>;

export interface Backup {
  manifest: Manifest;
  rows: AsyncIterable<string>;
}

/** The file's lines. The last holds the SHA-256 of all before it, which is how a cut-off file is known. */
export async function* encodeBackup({ manifest, rows }: Backup): AsyncGenerator<string> {
  const hash = createHash('sha256');
  const hashed = (line: string) => {
    hash.update(`${line}\n`);
    return `${line}\n`;
  };
  const about = { format: FORMAT, version: FORMAT_VERSION, createdAt: new Date() };
  yield hashed(JSON.stringify({ ...about, ...manifest }));
  for await (const row of rows) yield hashed(row);
  yield `${trailer(hash.digest('hex'))}\n`;
}

/** Its rows throw before they end if the file is not whole, so use them in a transaction. */
export async function decodeBackup(lines: AsyncIterator<string>): Promise<Backup> {
  const first: string = (await lines.next()).value ?? '';
  const manifest = readManifest(first);

  async function* rows(): AsyncGenerator<string> {
    const hash = createHash('sha256').update(`${first}\n`);
    const total = totalRows(manifest);
    for (let read = 0; read < total; read++) {
      const { done, value } = await lines.next();
      if (done)
        throw new UserError(`The backup is cut off after ${read} of ${total} rows. Nothing was changed.`);
      hash.update(`${value}\n`);
      yield value;
    }
    if ((await lines.next()).value !== trailer(hash.digest('hex'))) {
      throw new UserError(
        'The backup is cut off or damaged: its checksum does not match. Nothing was changed.',
      );
    }
  }
  return { manifest, rows: rows() };
}

export function totalRows({ tables }: Manifest): number {
  return tables.reduce((sum, { rows }) => sum + rows, 0);
}

function trailer(sha256: string): string {
  return JSON.stringify({ sha256 });
}

function readManifest(line: string): Manifest {
  const unreadable = new UserError(
    'This is not an mtcg backup, or its first line is damaged. Nothing was changed.',
  );
  let json: unknown;
  try {
    json = JSON.parse(line);
  } catch {
    throw unreadable;
  }
  const versions = versionSchema.safeParse(json).data;
  if (versions && (versions.version > FORMAT_VERSION || versions.schema > SCHEMA_VERSION)) {
    throw new UserError('This backup was written by a newer mtcg. Upgrade mtcg to restore it.');
  }
  const manifest = versions && manifestSchema.safeParse(json).data;
  if (!manifest) throw unreadable;
  return manifest;
}
