// Workbooks are read and written in a process of their own. The libraries work on a whole sheet at once, and a small
// file can make them ask for any amount of memory, which in a thread could end the server.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { buffer } from 'node:stream/consumers';
import { afterAwake, awakeMs } from '../../lib/awake-clock.js';
import { STOP_EARLY_MS } from '../../lib/deadlines.js';
import { Overloaded } from '../../lib/errors.js';
import { packageFile } from '../../lib/package-file.js';
import { Refusal } from '../../lib/refusal.js';
import { HEAP_MIB, MAX_CHARACTERS, MAX_UNPACKED_BYTES } from './limits.js';
import type { Reading, Sheet } from './read.js';

export const XLSX = 'application/vnd.openxmlformats-officedocument.spreadsheetml.sheet';

const TOO_LARGE = {
  'unpacks too far': `The workbook unpacks to more than ${MAX_UNPACKED_BYTES / 2 ** 20} MiB.`,
  'too much text': `The cells of the workbook hold more than ${MAX_CHARACTERS} characters.`,
  'out of memory': 'The workbook has too many cells, counting the empty ones before its farthest cell.',
};

/** The first `maxRows` rows of each sheet that are not empty. */
export async function readWorkbook(file: Buffer, maxRows: number, dueMs: number): Promise<Sheet[]> {
  const output = await run('read', [String(maxRows)], [file], dueMs);
  const reading: Reading | { fault: 'out of memory' } = output
    ? JSON.parse(output.toString())
    : { fault: 'out of memory' };
  if ('sheets' in reading) return reading.sheets;
  if (reading.fault === 'unreadable')
    throw new Refusal(
      'invalid_workbook',
      'The file is damaged, has a password, or is no .xlsx workbook. Save it again as .xlsx or as "CSV UTF-8".',
    );
  throw new Refusal(
    'workbook_too_large',
    `${TOO_LARGE[reading.fault]} Copy the class list alone into a new workbook, or save it as "CSV UTF-8".`,
  );
}

/** Each of the `lines` is a JSON list of rows. Gives nothing if the workbook does not fit in memory. */
export function writeWorkbook(lines: readonly Buffer[], dueMs: number): Promise<Buffer | undefined> {
  return run('write', [], lines, dueMs);
}

/** Gives the process's output, or nothing if it ran out of memory. */
async function run(job: keyof typeof HEAP_MIB, args: string[], input: readonly Buffer[], dueMs: number) {
  const script = packageFile('dist/api/workbook/main.js');
  const child = spawn(process.execPath, [`--max-old-space-size=${HEAP_MIB[job]}`, script, job, ...args]);
  const cancel = afterAwake(dueMs - STOP_EARLY_MS - awakeMs(), () => child.kill('SIGKILL'));
  // A process that ends early breaks the pipe, and its end tells why.
  child.stdin.on('error', () => {});
  for (const part of input) child.stdin.write(part);
  child.stdin.end();
  const [[code], output, complaint] = await Promise.all([
    once(child, 'close'),
    buffer(child.stdout),
    buffer(child.stderr),
  ]).finally(cancel);
  if (code === 0) return output;
  if (child.killed) throw new Overloaded('This workbook takes too long now. Try again, or use CSV.');
  if (complaint.includes('FATAL ERROR') || complaint.includes('Fatal JavaScript')) return undefined;
  throw new Error(`The process for a workbook ended with ${code ?? child.signalCode}: ${complaint}`);
}
