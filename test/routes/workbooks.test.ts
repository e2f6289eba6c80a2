import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'csv-parse/sync';
import { strToU8, unzipSync, zipSync } from 'fflate';
import { beforeAll, describe, expect, it } from 'vitest';
import { packageFile } from '../../src/lib/package-file.js';
import { QUICK_BACKEND } from '../docs/tools.js';
import { client, logIn, ok, outcome } from '../support/client.js';
import { gamePlugin } from '../support/plugins.js';
import { run } from '../support/processes.js';
import { useServer } from '../support/servers.js';
import { scratchFolder } from '../support/stores.js';
import { openWith, runToEnd, TALL } from '../support/tournaments.js';
import { AS_XLSX, convert, rowsInWorkbook, withLibreOffice, workbookOf } from '../support/workbooks.js';

const rowsIn = (text) => parse(text, { bom: true, columns: true });
const exportOf = (name) => packageFile(`test/fixtures/class-lists/${name}.csv`);

/** Each with its query, the start of its usernames, its first student, and the names of its other rows. */
const EXPORTS = [
  [
    'canvas',
    'username=SIS+Login+ID&keep=ID',
    'canvas',
    { RealName: 'Elf, Zoë', KeptColumns: { ID: '8812' } },
    ['', 'Points Possible', 'Student, Test'],
  ],
  [
    'moodle',
    'username=Email+address&keep=id+number',
    'moodle',
    { RealName: 'Zoë Elf', KeptColumns: { 'ID number': '8812' } },
    [],
  ],
  [
    'google-classroom',
    'username=Email+Address&name=First+Name&name=Last+Name',
    'classroom',
    { RealName: 'Zoë Elf', KeptColumns: {} },
    ['Date', 'Points'],
  ],
];

function eachExportGivesItsStudents(fileOf, options) {
  const site = useServer(QUICK_BACKEND);
  it.each(EXPORTS)('of %s gives its students', async (name, query, prefix, first, others) => {
    const rows = rowsIn(await ok(site.admin.post(`/roster?${query}`, readFileSync(fileOf(name)), options)));
    const students = rows.filter(({ Status }) => Status === 'created');
    expect(students.map(({ Username }) => Username)).toEqual([`${prefix}1`, `${prefix}2`]);
    expect(rows.filter(({ Status }) => Status === 'skipped').map(({ Name }) => Name)).toEqual(others);
    expect(await ok(site.admin.get(`/users/${prefix}1`))).toMatchObject({ ...first, Name: null });
    await logIn(site.url, `${prefix}2`, students[1].Password);
  });
}

describe('the CSV export', () => eachExportGivesItsStudents(exportOf));

withLibreOffice('the workbook that LibreOffice saves of the export', () => {
  let folder;
  beforeAll(async () => {
    const files = EXPORTS.map(([name]) => exportOf(name));
    folder = await convert(files, 'xlsx', { flags: ['--infilter=CSV:44,34,76'] });
  });
  eachExportGivesItsStudents((name) => join(folder, `${name}.xlsx`), AS_XLSX);
});

withLibreOffice('an exported workbook', () => {
  const site = useServer(QUICK_BACKEND, { plugins: [gamePlugin({ tall: TALL })] });

  it('keeps its text and its numbers in a German LibreOffice', async () => {
    const names = { '007': '2.5', '1e5': '-secret', a_x0041_: '=1+1', '1-2': 'Łucja <&> 🐉' };
    const lines = Object.entries(names).map((cells) => cells.join());
    await ok(site.admin.post('/roster', ['Username,Name', ...lines].join('\n')));
    const players = Object.keys(names).map((name) => client(site.url, `${name}-mtcgToken`));
    const cup = await openWith(site.admin, { Game: 'tall' }, players, (n) => ({ Entry: [5, 5, 2, 1][n] }));
    await runToEnd(site.admin, cup);
    const file = join(scratchFolder(), 'table.xlsx');
    writeFileSync(file, (await site.admin.get(`${cup}/standings?format=xlsx`)).bytes);

    // Semicolons between the cells as they are shown, and quotes around all that are text.
    const folder = await convert([file], 'csv:Text - txt - csv (StarCalc):59,34,76,1,,0,true', {
      locale: 'de-DE',
    });
    const shown = readFileSync(join(folder, 'table.csv'), 'utf8').trim().split('\n');
    expect(shown.map((line) => line.split(';').slice(1, 4).join(';')).sort()).toEqual([
      '"007";"2.5";2,5',
      '"1-2";"Łucja <&> 🐉";0',
      '"1e5";"-secret";2,5',
      '"Username";"Name";"Points"',
      '"a_x0041_";"=1+1";1',
    ]);
  });
});

describe('a class list in a workbook', () => {
  const site = useServer(QUICK_BACKEND);
  const send = (file, query = '') => site.admin.post(`/roster${query}`, file, AS_XLSX);
  const LIST = [['Username'], ['x1']];
  const SHEET = 'xl/worksheets/sheet1.xml';

  async function withSheet(change) {
    const parts = unzipSync(await workbookOf({ List: LIST }));
    return Buffer.from(zipSync({ ...parts, [SHEET]: strToU8(change(Buffer.from(parts[SHEET]).toString())) }));
  }
  const bloated = () => withSheet((xml) => xml + ' '.repeat(17 * 2 ** 20));

  /** Both headers of each part then declare that it unpacks to 100 bytes. */
  function withFalseSizes(zip) {
    for (const [signature, sizeAt] of Object.entries({ 'PK\x03\x04': 22, 'PK\x01\x02': 24 }))
      for (let at = zip.indexOf(signature); at !== -1; at = zip.indexOf(signature, at + 1))
        zip.writeUInt32LE(100, at + sizeAt);
    return zip;
  }

  it('keeps text as it is, finds its sheet and header, and is answered with a workbook if asked', async () => {
    const file = await workbookOf({
      Cover: [['Autumn term']],
      Class: [
        ['Class list'],
        [],
        ['Name', 'Quiz\npoints', 'Username', 'Password', 'Since'],
        [
          '-secret',
          2.5,
          '007',
          ' my own words ',
          { value: new Date('2030-01-31'), format: 'dd.mm.yyyy' },
          'a note',
        ],
        [],
        [null, null, 12345678],
        [null, 2.5, 'Total'],
      ],
    });
    expect(await rowsInWorkbook(await send(file, '?format=xlsx&keep=Quiz+points&keep=Since'))).toEqual([
      { Username: '007', Name: '-secret', Password: null, Status: 'created' },
      { Username: '12345678', Name: null, Password: expect.any(String), Status: 'created' },
      { Username: 'Total', Name: null, Password: null, Status: 'skipped' },
    ]);
    await logIn(site.url, '007', ' my own words ');
    const { KeptColumns } = await ok(site.admin.get('/users/007'));
    expect(KeptColumns).toEqual({ 'Quiz points': '2.5', Since: '2030-01-31' });
  });

  it('is read from the chosen sheet, even if curl calls the file a form', async () => {
    const file = await workbookOf({ Monday: LIST, Friday: [['Username'], ['friday1']] });
    const headers = { 'Content-Type': 'application/x-www-form-urlencoded' };
    const rows = rowsIn(await ok(site.admin.post('/roster?sheet=friday', file, { headers })));
    expect(rows).toMatchObject([{ Username: 'friday1' }]);
  });

  it('may start with a byte order mark that was misread, if no other text was', async () => {
    const file = await workbookOf({
      A: [
        ['ï»¿"First name"', 'Surname', 'Username'],
        ['Bo', 'Birch', 'bo'],
      ],
    });
    expect(rowsIn(await ok(send(file)))).toMatchObject([{ Username: 'bo', Name: 'Bo Birch' }]);
  });

  it.each([
    [
      'invalid_csv',
      'Line 2 has garbled letters',
      () =>
        workbookOf({
          A: [
            ['ï»¿Username', 'Name'],
            ['x1', 'ZoÃ«'],
          ],
        }),
    ],
    ['workbook_too_large', 'more than 16 MiB', bloated],
    ['workbook_too_large', 'unpacks to more', async () => withFalseSizes(await bloated())],
    [
      'workbook_too_large',
      'farthest cell',
      () =>
        withSheet((xml) =>
          xml.replace('</sheetData>', '<row r="1048576"><c r="XFD1048576"><v>1</v></c></row>$&'),
        ),
    ],
    ['workbook_too_large', 'characters', () => workbookOf({ List: Array(100).fill(['x'.repeat(30_000)]) })],
    ['invalid_workbook', 'no .xlsx', () => 'Username\nx1\n'],
    ['invalid_workbook', 'damaged', async () => (await workbookOf({ List: LIST })).subarray(0, 900)],
    [
      'invalid_csv',
      'Several sheets have a column called "Username": A, B.',
      () => workbookOf({ A: LIST, B: LIST }),
    ],
    ['invalid_csv', 'The workbook has: A.', () => workbookOf({ A: LIST }), '?sheet=B'],
    [
      'invalid_csv',
      'Line 4: The username is missing',
      () => workbookOf({ A: [['Username', 'Name'], ['x1'], [], [null, 'Bo']] }),
    ],
    ['invalid_csv', 'leading zeros', () => workbookOf({ A: [...LIST, [{ value: 7, format: '000' }]] })],
    ['invalid_csv', 'up to 2000 rows', () => workbookOf({ A: [...LIST, ...Array(2_000).fill(['x2'])] })],
  ])('is refused with %s: %s', async (code, words, make, query = '') => {
    const { body } = await send(await make(), query);
    expect(body).toMatchObject({ code, detail: expect.stringContaining(words) });
    expect(await outcome(site.admin.get('/users/x1'))).toBe('404 unknown_player');
  });
});

it('the server loads no library for workbooks', async () => {
  const hooks = `export function resolve(name, context, next) {
    if (/excel|fflate/.test(name)) throw new Error('loads ' + name);
    return next(name, context);
  }`;
  const load = (file) => {
    const script = `import { register } from 'node:module';
      register(${JSON.stringify(`data:text/javascript,${encodeURIComponent(hooks)}`)});
      await import('./dist/${file}');`;
    return run(process.execPath, ['--input-type=module', '-e', script], { cwd: packageFile('') });
  };
  expect(await load('server/start.js')).toMatchObject({ code: 0 });
  expect((await load('api/workbook/read.js')).stderr).toContain('Error: loads ');
});
