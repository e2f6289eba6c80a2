import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { readSheet } from 'read-excel-file/node';
import { describe, expect } from 'vitest';
import writeXlsxFile from 'write-excel-file/node';
import { run } from './processes.js';
import { scratchFolder } from './stores.js';

export const XLSX = 'application/vnd.openxmlformats-officedocument.spreadsheetml.sheet';
export const AS_XLSX = { headers: { 'Content-Type': XLSX } };

const hasLibreOffice = (process.env.PATH ?? '')
  .split(delimiter)
  .some((folder) => existsSync(join(folder, 'soffice')));
export const withLibreOffice = describe.skipIf(!hasLibreOffice);

/** A workbook with a sheet for each key. */
export function workbookOf(sheets) {
  return writeXlsxFile(Object.entries(sheets).map(([sheet, data]) => ({ sheet, data }))).toBuffer();
}

/** The rows of the workbook in an answer or in some `bytes`, as objects by its header. */
export async function rowsInWorkbook({ status = 200, text = '', bytes }) {
  expect(status < 300 || text).toBe(true);
  const [head, ...rows] = await readSheet(bytes, { trim: false });
  return rows.map((cells) => Object.fromEntries(head.map((key, place) => [key, cells[place]])));
}

/** Has LibreOffice, set to a locale, open the files and save them as `target`. Returns the folder that they are in. */
export async function convert(files, target, { locale = 'en-US', flags = [] } = {}) {
  const [profile, folder] = [scratchFolder(), scratchFolder()];
  mkdirSync(join(profile, 'user'));
  writeFileSync(
    join(profile, 'user/registrymodifications.xcu'),
    `<oor:items xmlns:oor="http://openoffice.org/2001/registry"><item oor:path="/org.openoffice.Setup/L10N">
       <prop oor:name="ooSetupSystemLocale" oor:op="fuse"><value>${locale}</value></prop></item></oor:items>`,
  );
  const own = [`-env:UserInstallation=${pathToFileURL(profile)}`, '--headless', ...flags];
  const { code, stderr } = await run('soffice', [
    ...own,
    '--convert-to',
    target,
    '--outdir',
    folder,
    ...files,
  ]);
  expect(code, stderr).toBe(0);
  return folder;
}
