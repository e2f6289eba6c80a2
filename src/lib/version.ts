import { readFileSync } from 'node:fs';
import { packageFile } from './package-file.js';

export const VERSION: string = JSON.parse(readFileSync(packageFile('package.json'), 'utf8')).version;
