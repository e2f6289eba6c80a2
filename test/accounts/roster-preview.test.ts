import { expect, it } from 'vitest';
import { ok, register } from '../support/client.js';
import { SECURE, useServer } from '../support/servers.js';
import { onBothBackends } from '../support/stores.js';
import { workbookOf } from '../support/workbooks.js';

onBothBackends("the admin's view of a class", (backend) => {
  const site = useServer(backend, SECURE);
  const preview = (list, query = '') => ok(site.admin.post(`/roster/preview${query}`, list));
  const found = async (text) =>
    (await ok(site.admin.get(`/users?contains=${encodeURIComponent(text)}`))).map(({ Username }) => Username);

  it('previews each row and each fault of a list, and registers nobody', async () => {
    await register(site.url, 'p1');
    const list = [
      'Autumn term',
      'Student;ID;SIS Login ID;Password',
      'Points Possible;;;',
      'Ash, Ada;007;p1;',
      'Birch, Bo;008;p2;a secret of its own',
      'Cedar, Cy;009;not a name;',
    ].join('\r\n');
    const answer = await preview(list, '?keep=ID');
    expect(answer).toMatchObject({
      Sheets: [],
      Columns: ['Student', 'ID', 'SIS Login ID', 'Password'],
      UsernameColumn: 'SIS Login ID',
      Rows: [
        { Line: 3, Status: 'skipped' },
        { Line: 4, Username: 'p1', Name: 'Ash, Ada', KeptColumns: { ID: '007' }, Status: 'exists' },
        { Line: 5, Username: 'p2', Status: 'created' },
      ],
      Faults: [{ Line: 6, Text: expect.stringContaining('not a name') }],
    });
    expect(JSON.stringify(answer)).not.toContain('secret');
    expect([await found('p2'), await found('Ash')]).toEqual([[], []]);
  });

  it('gives the columns of a list that it cannot yet read', async () => {
    const list = 'A title\nNumber\tCalled\tPassword\nq1\tQ, the first\t';
    const Columns = ['Number', 'Called', 'Password'];
    expect(await preview(list)).toMatchObject({ Columns, UsernameColumn: null, Rows: [] });
    expect(await preview(list, '?username=number&name=Called')).toMatchObject({
      UsernameColumn: 'Number',
      Rows: [{ Username: 'q1', Name: 'Q, the first' }],
    });
    expect(await preview(list, '?username=Number&keep=Password')).toMatchObject({
      Columns,
      Faults: [{ Line: null, Text: expect.stringContaining('holds passwords') }],
    });
  });

  it('reads the first sheet that has usernames, or the one that is chosen', async () => {
    const workbook = await workbookOf({
      Notes: [['None']],
      A: [['Username'], ['a1']],
      B: [['Email'], ['b1@x.org']],
    });
    expect(await preview(workbook)).toMatchObject({
      Sheets: ['Notes', 'A', 'B'],
      Rows: [{ Username: 'a1' }],
    });
    expect(await preview(workbook, '?sheet=B')).toMatchObject({ Sheet: 'B', Rows: [{ Username: 'b1' }] });
  });

  it('finds a player by any part of a username or a real name, in either case', async () => {
    await ok(site.admin.post('/roster', 'Username,Name\nr_1,Özlem (Oz) Groß\nrx1,Ozzy Grey'));
    expect(await found('özlem')).toEqual(['r_1']);
    expect(await found('OZ')).toEqual(['r_1', 'rx1']);
    for (const text of ['_1', '(oz) g', 'groß']) expect(await found(text)).toEqual(['r_1']);
    for (const text of ['.', '\\', '%']) expect(await found(text)).toEqual([]);
  });
});
