import { readFileSync } from 'node:fs';
import { packageFile } from '../../../src/lib/package-file.js';

export const recordFile = (name: string) => packageFile(`test/games/records/${name}.json`);

/** A record that an earlier build wrote. Every later build must replay it. */
export const savedRecord = (name: string) => JSON.parse(readFileSync(recordFile(name), 'utf8'));
