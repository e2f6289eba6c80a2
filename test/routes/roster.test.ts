import { parse } from 'csv-parse/sync';
import { describe, expect, it } from 'vitest';
import { QUICK_BACKEND } from '../docs/tools.js';
import { client, logIn, ok, outcome, PASSWORD, register } from '../support/client.js';
import { hashAtFullCost } from '../support/quick-argon2.js';
import { eventually, rig } from '../support/rig.js';
import { ADMIN_PASSWORD, SECURE, useServer } from '../support/servers.js';
import { onBothBackends, onPostgres } from '../support/stores.js';

const rowsIn = (text) => parse(text, { bom: true, columns: true });
const classOf = (count, prefix) =>
  `Username\n${Array.from({ length: count }, (_, n) => `${prefix}${n}\n`).join('')}`;
const usersOf = async (admin, prefix) => rowsIn(await ok(admin.get(`/users?search=${prefix}&format=csv`)));
const as = (type) => ({ headers: { 'Content-Type': type } });

describe('a class list as people save it', () => {
  const site = useServer(QUICK_BACKEND);
  const windows1250 = (text) => Buffer.from(text.replace('Ł', '\xa3'), 'latin1');
  const CLEAN = 'Username,Name\n#1,Zoë Ash\n#2,"Łucja, junior"\n';
  let lists = 0;

  it.each([
    ['clean', CLEAN],
    ['with semicolons and a byte order mark', '\ufeffUsername;Name\r\n#1;Zoë Ash\r\n#2;Łucja, junior'],
    ['with mixed line ends', 'Username,Name\r#1,Zoë Ash\r\n#2,"Łucja, junior"\n'],
    [
      'under a title',
      'sep=;\n"Best" class, by username;;\n;;\n USER NAME ;name;\n#1;Zoë Ash;\n;;\n#2;Łucja, junior;\n;;\n',
    ],
    ['with spaces and quotes', '"Username" , "Name"\n #1\u00a0, Zoë Ash \n"#2 ", "Łucja, junior"\n"",""\n'],
    ['with notes', 'Note,Username,Name,\n"two\r\nlines",#1,Zoë Ash,x\n6" tall,#2,"Łucja, junior"\n'],
    ['with breaks in names', 'Username;Name\n#1;"Zoë\r\nAsh"\n#2;Łucja,\u00a0\tjunior\n'],
    ['joined from two files', CLEAN.replace('#2', 'Username,Name\n#2')],
    [
      'joined from two files with byte order marks',
      '\ufeff"Username",Name\r\n#1,Zoë Ash\r\n\ufeff"Username",Name\r\n#2,"Łucja, junior"\r\n',
    ],
    [
      'joined from files in another order',
      'Username,Name\n#1,Zoë Ash\nNAME,Room,username\n"Łucja, junior",7,#2',
    ],
    [
      "with a line break in a header's cell",
      'Name,"Quiz\npoints",Username,Note\nZoë Ash,5,#1,\n"Łucja, junior",6,#2,username\n',
    ],
    ['with a line break in the header of usernames', CLEAN.replace('Username', '"User\nname:"')],
    [
      'under a title with a quote that is not closed',
      '"Best class\nUsername;Name\n#1;Zoë Ash\n#2;Łucja, junior',
    ],
    ['under a title of two lines that names a column', `"Sorted by\nUsername,Name\n"\n${CLEAN}`],
    ['with e-mail addresses', 'Username,Name\n#1@school.example,Zoë Ash\n #2@x.example ,"Łucja, junior"'],
    ['with first names and surnames', 'Surname;Username;First name\nAsh;#1;Zoë\njunior;#2;Łucja,'],
    ['with Name for the surname', 'Name;Vorname;Username\nAsh;Zoë;#1\njunior;Łucja,;#2'],
    ['with Name for the first name', 'Name;Surname;Username\nZoë;Ash;#1\nŁucja,;junior;#2'],
    ['with full names', CLEAN.replace('Name', 'Full name')],
    [
      'as Unicode text',
      '\ufeffRoom\tName\tUsername\r\n\tZoë Ash\t#1\r\n7\tŁucja, junior\t#2\r\n',
      (text) => Buffer.from(text, 'utf16le'),
    ],
    ['in a stated charset', CLEAN, windows1250, as('text/csv; charset=windows-1250')],
    ['sent as a form', CLEAN, String, as('application/x-www-form-urlencoded')],
    [
      'with other headers',
      'Last,Student ID,First,Name\nAsh,#1,Zoë,x\n,#2,"Łucja, junior",x\n',
      String,
      {},
      '?username=student+id&name=First&name=Last',
    ],
  ])('%s gives the same accounts', async (_, text, encode = String, options = {}, query = '') => {
    const prefix = `00${++lists}-`;
    await ok(site.admin.post(`/roster${query}`, encode(text.replaceAll('#', prefix)), options));
    expect(await usersOf(site.admin, prefix)).toMatchObject([
      { Username: `${prefix}1`, Name: 'Zoë Ash' },
      { Username: `${prefix}2`, Name: 'Łucja, junior' },
    ]);
  });

  it.each([
    ['Username,Name,Points', 'Total,,12'],
    ['Username,Name,Points', 'TOTAL:,1 student,12'],
    ['Username,Name,Points', ',Average,12'],
    ['Name,Username,Points', 'Total,1,12'],
    ['Group,Username,Points', 'Sum,1,12'],
    ['Username,Name,Points', ',,12'],
  ])('under %s lists the last row %s as skipped', async (header, last) => {
    const Username = `00${++lists}-1`;
    const student = header.replace('Username', Username).replace('Points', '12');
    const rows = rowsIn(await ok(site.admin.post('/roster', [header, student, last].join('\n'))));
    expect(rows).toMatchObject([{ Username }, { Password: '', Status: 'skipped' }]);
    for (const name of ['Total', '1'])
      expect(await outcome(site.admin.get(`/users/${name}`))).toMatch(/^404/);
  });

  it('takes students whose names only look like those of other rows', async () => {
    const list = 'Username,Name\ntest1,Test Student\nd1,Date\nsum,Yi Sum\n';
    expect(rowsIn(await ok(site.admin.post('/roster', list))).map(({ Status }) => Status)).toEqual(
      Array(3).fill('created'),
    );
  });

  it.each([
    ['invalid_csv', 'Line 3: The username x1 is on line 2 too', 'Username\nX1@a.example\nx1@b.example\n'],
    ['invalid_csv', 'Line 3: "Total" may be a row of sums', 'Username,Name\nx1,Zoë\nTotal,All of them\n'],
    ['invalid_csv', 'Line 4: The username is missing', 'Username,"Quiz\npoints",Name\nx1,5,a\n,6,b\n'],
    ['invalid_csv', 'No row is a student', 'Username,Id\n,1\n'],
    ['invalid_csv', 'holds passwords', 'Username,Password\nx1,a\n', {}, '?keep=password'],
    [
      'invalid_csv',
      'Line 2: "Id" must have at most 100',
      `Username,Id\nx1,${'1'.repeat(101)}`,
      {},
      '?keep=Id',
    ],
    ['invalid_csv', 'Line 2: A kept cell runs on', 'Username,Id\nx1,"1\nx2,2"\n', {}, '?keep=Id'],
    ['invalid_parameter', 'at most 10 times', CLEAN, {}, `?${'keep=Name&'.repeat(11)}`],
    ['bad_text_encoding', 'Save it as "CSV UTF-8", or name its encoding', windows1250(CLEAN)],
    ['nul_character', 'not text/csv in UTF-8', Buffer.from('Username\nx1\n', 'utf16le')],
    ['empty_body', '--data-binary', '\ufeff\r\n'],
    ['unexpected_body', '--data-binary', '--b\r\n\r\nUsername\nx1\n', as('multipart/form-data; boundary=b')],
    ['invalid_csv', 'a column called "Username"', 'x1,Zoë\n'],
    ['invalid_csv', 'curl -d drops line ends', 'Username,Namex1,Zoë'],
    ['invalid_csv', 'Line 2 has two columns called "Name"', '\nUsername,Name,name\nx1,a,b\n'],
    ['invalid_csv', 'No column is called "First". Line 1 has: Username, Name.', CLEAN, {}, '?name=First'],
    ['invalid_csv', 'Line 3: a cell starts with a quote', 'Username,Name\nx1,"é"\nx2,"b\nx3,c\nx4,d\n'],
    ['invalid_csv', 'Line 2: Its name runs on', 'Username,Name\nx1,"a\nx2,b"\n'],
    ['invalid_csv', 'up to 2000 rows', classOf(2_001, 'x')],
    ['body_too_large', '1048576', 'x'.repeat(2 ** 20 + 1)],
  ])('is refused with %s: %s', async (code, words, file, options = {}, query = '') => {
    const { body } = await site.admin.post(`/roster${query}`, file, options);
    expect(body).toMatchObject({ code, detail: expect.stringContaining(words) });
    expect(await usersOf(site.admin, 'x')).toEqual([]);
  });
});

onBothBackends('a roster', (backend) => {
  const site = useServer(backend, { ...SECURE, closedRegistration: true, maxRegistrations: 1 });
  const post = (file) => site.admin.post('/roster', file);

  it('gives passwords that work, and keeps the name and password of an account that exists', async () => {
    const answer = await post(
      'Username,Name,Password\nAda,=Ada,\nbo,," my own words "\nADMIN,Boss,another one\n',
    );
    expect([answer.status, answer.headers.get('cache-control')]).toEqual([201, 'no-store']);
    const [ada, ...others] = rowsIn(answer.text);
    expect(ada).toEqual({
      Username: 'Ada',
      Name: "'=Ada",
      Password: expect.stringMatching(/^\w{4}-\w{4}-\w{4}$/),
      Status: 'created',
    });
    expect(others).toEqual([
      { Username: 'bo', Name: '', Password: '', Status: 'created' },
      { Username: 'admin', Name: '', Password: '', Status: 'exists' },
    ]);

    const again = rowsIn(await ok(post('Username,Name,Password\nada,Eve,something else\n')));
    expect(again).toEqual([{ ...ada, Password: '', Status: 'exists' }]);
    const player = await logIn(site.url, 'ada', ada.Password);
    expect(await ok(player.get('/users/ada'))).toMatchObject({ Name: null });
    expect(await ok(player.get('/transactions'))).toMatchObject([{ Kind: 'signup', Balance: 20 }]);
    await logIn(site.url, 'bo', ' my own words ');
    await logIn(site.url, 'admin', ADMIN_PASSWORD);
  });

  it('names every faulty line, quotes no password, and registers nobody', async () => {
    await ok(post('Username\ngone\npeter\n'));
    await ok(site.admin.delete('/users/gone'));
    const lines = [
      'n1,,',
      'n 2,,',
      ',Nobody,',
      'N1,,',
      'n3,,hush',
      'n4,Ash, Zoë,a long secret',
      'gone,,',
      'pеter,,',
      'nоa,,',
      'noa,,',
    ];
    const { body } = await post(`Title\nUsername,Name,Password\n${lines.join('\n')}`);
    expect(body.detail.split(/ (?=Line \d)/)).toEqual([
      'Nobody was registered.',
      expect.stringMatching(/^Line 4: The username "n 2" must have 1 to 32 letters/),
      'Line 5: The username is missing.',
      'Line 6: The username N1 is on line 3 too.',
      'Line 7: Password must have at least 8 characters.',
      'Line 8: It has more cells than the header. Put quotes around text with a ",".',
      'Line 9: The username gone is taken.',
      'Line 10: The username pеter looks just like one that is taken.',
      'Line 11: The username nоa looks just like one that is taken.',
    ]);
    expect(await usersOf(site.admin, 'n')).toEqual([]);
  });

  it('of 2,000 that is sent twice at once creates each account once', async () => {
    const file = classOf(2_000, 'é');
    const reversed = `Username\n${file.split('\n').slice(1).reverse().join('\n')}`;
    const rows = (await Promise.all([ok(post(file)), ok(post(reversed))])).flatMap(rowsIn);
    const created = rows.filter(({ Status }) => Status === 'created');
    expect([rows.length, created.length, new Set(created.map(({ Password }) => Password)).size]).toEqual([
      4_000, 2_000, 2_000,
    ]);
    await logIn(site.url, created[1_999].Username, created[1_999].Password);
    expect(await usersOf(site.admin, '%C3%A9')).toHaveLength(2_000);
  });
});

onPostgres('a roster that is under way', () => {
  /** Once a later roster has been answered, the first is past its checks, and among the hashes. */
  async function underWay(test, count, options = {}) {
    const site = await rig(test);
    const server = await site.serve();
    const admin = await register(server.url, 'admin');
    hashAtFullCost(test);
    const answering = admin.post('/roster', classOf(count, 's'), options);
    await ok(admin.post('/roster', 'Username\nadmin\n'));
    return { ...site, server, admin, answering };
  }

  it('lets others log in, and registers nobody if the server shuts down', async (test) => {
    const { server, answering, count } = await underWay(test, 2_000);
    for (let login = 0; login < 3; login++) await logIn(server.url, 'admin');
    const [result] = await Promise.all([outcome(answering), server.close()]);
    expect([result, await count('players')]).toEqual(['503 shutting_down', 1]);
  });

  it('registers nobody if its sender hangs up', async (test) => {
    const sender = new AbortController();
    const { admin, answering, count } = await underWay(test, 2_000, { signal: sender.signal });
    sender.abort();
    await expect(answering).rejects.toThrow();
    // Its hashes come after those of the first.
    await ok(admin.post('/roster', 'Username\nlate\n'));
    expect(await count('players')).toBe(2);
  });

  it('leaves alone an account that is registered meanwhile', async (test) => {
    const { server, answering, expectSound } = await underWay(test, 30);
    await ok(client(server.url).post('/users', { Username: 's29', Password: PASSWORD }));
    expect(rowsIn(await ok(answering)).slice(-2)).toMatchObject([
      { Status: 'created' },
      { Password: '', Status: 'exists' },
    ]);
    await logIn(server.url, 's29');
    await expectSound();
  });

  it('leaves its passwords in no log and no table', async (test) => {
    const { spawn, sql } = await rig(test);
    const server = await spawn(['--log-level', 'trace']);
    const admin = await register(server.url, 'admin');
    await admin.post('/roster', 'Username,Password\na,"given secret\n');
    const rows = rowsIn(await ok(admin.post('/roster', 'Username,Password\na,given secret\nb,\n')));
    await eventually(() => expect(server.output.stdout).toContain('"change":"roster","players":["a","b"]'));
    const [{ dump }] = await sql(`select schema_to_xml('mtcg', true, false, '')::text as dump`);
    expect(dump).toContain('$argon2id$v=19$m=19456');
    for (const Password of ['given secret', rows[1].Password])
      expect(server.output.stdout + server.output.stderr + dump).not.toContain(Password);
  });
});
