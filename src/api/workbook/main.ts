// The process that `run.ts` starts for one workbook. Its input and its result go through the standard streams.
import { buffer } from 'node:stream/consumers';

const [job, maxRows] = process.argv.slice(2);
const input = await buffer(process.stdin);
process.stdout.write(
  job === 'write'
    ? await (await import('./write.js')).write(input)
    : JSON.stringify(await (await import('./read.js')).read(input, Number(maxRows))),
);
