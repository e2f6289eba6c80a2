import { parse } from 'csv-parse/sync';
import { beforeAll, expect, it } from 'vitest';
import { battle, client, logIn, ok, outcome, PASSWORD, pagesOf, register } from '../support/client.js';
import { rig, times } from '../support/rig.js';
import { useServer } from '../support/servers.js';
import { onBothBackends, onPostgres } from '../support/stores.js';
import { openWith, runToEnd } from '../support/tournaments.js';
import { rowsInWorkbook, XLSX } from '../support/workbooks.js';

const sheetOf = async (reader, path) =>
  parse(await ok(reader.get(`${path}format=csv&limit=1`)), { bom: true, columns: true });
const listOf = async (reader, path) => (await pagesOf(reader, `${path}limit=1000`)).flat();
const asText = (row) =>
  Object.fromEntries(Object.entries(row).map(([key, value]) => [key, String(value ?? '')]));

onBothBackends('format=csv and format=xlsx', (backend) => {
  const site = useServer(backend);
  let cup;

  beforeAll(async () => {
    const rows = Array.from({ length: 1_100 }, (_, n) => `s${n},"Ash, Zoë ${n}",${PASSWORD}`);
    await ok(site.admin.post('/roster', `Username,Name,Password\n${rows.join('\n')}`));
    const players = await times(47, (n) => logIn(site.url, `s${n}`));
    for (let n = 0; n < 4; n++) await battle(players[n], players[n + 1], 'war');
    await ok(site.admin.put('/bans/s99'));
    cup = await openWith(site.admin, { Id: 'cup' }, players);
    await runToEnd(site.admin, cup);
  });

  it.each([
    ['/users?', 1_101],
    ['/users?search=s10&', 111],
    ['/scoreboard?game=war&', 1_099],
    ['/score?game=war&by=rating&', 1_099],
    ['/scoreboard?proven=true&', 0],
    ['/tournaments/cup/standings?', 47],
  ])('on %s gives what all its pages do', async (path, length) => {
    const sheet = await sheetOf(site.admin, path);
    expect(sheet).toHaveLength(length);
    // A range has a column for each end.
    const list = (await listOf(site.admin, path)).map(({ WinRateRange, ScoreRange, References, ...row }) =>
      WinRateRange === null
        ? { ...row, WinRateLow: null, WinRateHigh: null, ScoreLow: null, ScoreHigh: null }
        : row,
    );
    expect(sheet).toEqual(list.map(asText));
    expect(await rowsInWorkbook(await site.admin.get(`${path}format=xlsx`))).toEqual(list);
  });

  it.each(['/users', '/scoreboard', '/tournaments/cup/standings', '/tournaments/cup/matches'])(
    'is what Accept can ask of %s too',
    async (path) => {
      const ask = (Accept, query = '') => site.admin.get(path + query, { headers: { Accept } });
      const [csv, xlsx, ...usual] = await Promise.all([
        ask('text/csv'),
        ask(`${XLSX}, */*;q=0.5`),
        ask('application/json, text/csv, */*'),
        ask('text/csv', '?format=json'),
      ]);
      expect(csv.text).toBe(await ok(site.admin.get(`${path}?format=csv`)));
      expect((await rowsInWorkbook(xlsx)).map(asText)).toEqual(parse(csv.text, { bom: true, columns: true }));
      for (const { body } of usual) expect(body).toBeInstanceOf(Array);
      for (const { headers } of [csv, xlsx, ...usual]) expect(headers.get('vary')).toBe('Accept');
    },
  );

  it.each([
    ['', 1_081],
    ['player=s3&', 46],
    ['round=2&', 23],
  ])('gives the matches for "%s"', async (filter, least) => {
    const path = `${cup}/matches?${filter}`;
    const sheet = await sheetOf(site.anyone, path);
    expect(sheet.length).toBeGreaterThanOrEqual(least);
    expect(sheet).toEqual(
      (await listOf(site.anyone, path)).map(
        ({ Players: [Player1, Player2], Wins: [Wins1, Wins2], BattleIds: _ids, ...rest }) =>
          asText({ ...rest, Player1, Player2, Wins1, Wins2 }),
      ),
    );
  });

  it.each(['json', 'plain', 'csv'])(
    'standings in %s have names for the admin alone, even if all ask at once',
    async (format) => {
      const readers = [site.admin, site.anyone, await logIn(site.url, 's1')];
      const answers = await times(12, (n) => readers[n % 3].get(`${cup}/standings?format=${format}`));
      expect(answers.map(({ status, text }) => [status, text.includes('Ash, Zoë 46')])).toEqual(
        answers.map((_, n) => [200, n % 3 === 0]),
      );
    },
  );

  it('refuses standings as a sheet to a token that no longer works, rather than leave the names out', async () => {
    const stale = client(site.url, 'nobody-mtcgToken');
    const answers = await Promise.all(
      ['csv', 'xlsx', 'json'].map((format) => stale.get(`${cup}/standings?format=${format}`)),
    );
    expect(answers.map(({ status }) => status)).toEqual([401, 401, 200]);
  });

  it('names its file, and makes no formula of a name', async () => {
    const player = await register(site.url, 'sly');
    await ok(player.put('/users/sly', { Name: '=1+1' }));
    const path = await openWith(site.admin, { Id: 'next' }, [player]);
    for (const list of ['/users', '/scoreboard', `${path}/standings`])
      expect(await ok(site.admin.get(`${list}?format=csv`))).toContain("sly,'=1+1,");
    const { headers } = await site.anyone.get(`${path}/standings?format=csv`);
    expect(headers.get('content-disposition')).toBe('attachment; filename="next-standings.csv"');
  });
});

onPostgres('long lists', () => {
  it('refuses more matches than a sheet holds, and gives a round of them', async (test) => {
    const { serve, sql } = await rig(test);
    const { url } = await serve();
    const cup = await openWith(await register(url, 'admin'), {}, await times(2, () => register(url)));
    await runToEnd(await logIn(url, 'admin'), cup);
    for (const [format, number] of Object.entries({ xlsx: 50_001, csv: 1_048_576 })) {
      await sql('update tournament_rounds set first_match = $1', [number]);
      expect(await outcome(client(url).get(`${cup}/matches?format=${format}`))).toBe('409 list_too_long');
    }
    expect(await sheetOf(client(url), `${cup}/matches?round=1&`)).toHaveLength(1);
  });
});
