import { readFileSync } from 'node:fs';
import { parse } from 'csv-parse/sync';
import { unzipSync } from 'fflate';
import { describe, expect, it } from 'vitest';
import { packageFile } from '../../src/lib/package-file.js';
import { logIn, ok, outcome } from '../support/client.js';
import { replayed } from '../support/records.js';
import { eventually, rig } from '../support/rig.js';
import { ADMIN_PASSWORD, SECURE } from '../support/servers.js';
import { runToEnd } from '../support/tournaments.js';
import { untilIdle } from '../tournaments/ladders.js';
import { statusesOf, submit } from './support.js';

const CANVAS = `Student,ID,SIS User ID,SIS Login ID,Section,Current Score
    Points Possible,,,,,(read only)
"Elf, Fire",0071,P-1,elf,Games A,
"Troll, Water",0072,P-2,troll,Games A,86
"Ork, Grey",0073,P-3,ork,Games B,
"Dragon, Red",0074,P-4,dragon,Games B,
"Kraken, Deep",0075,P-5,kraken,Games B,
"Student, Test",9150,,9c41e7b2d05f8a36c1e94b7720d5f3a8be6c0417,Games A and Games B,
`;
const example = (name) => readFileSync(packageFile(`examples/bots/${name}`), 'utf8');
const [SEARCHES, RANDOM] = [example('alpha-beta.py'), example('random.py')];
const LEFTMOST = 'def move(turn):\n    return turn.moves[0]\n';
const TYPO = 'def move(turn):\n    print("thinking")\n    return turn.mvoes[0]\n';
const PATH = '/tournaments/term';

describe('a whole term', () => {
  it('goes from a Canvas list to the grades', async (test) => {
    const { serve, expectSound } = await rig(test, 'embedded');
    const server = await serve({ ...SECURE, closedRegistration: true });
    const admin = await logIn(server.url, 'admin', ADMIN_PASSWORD);
    const roster = '/roster?username=SIS+Login+ID&keep=ID&keep=Section';
    const accounts = parse((await admin.post(roster, CANVAS)).bytes, { bom: true, columns: true }).filter(
      ({ Password }) => Password,
    );
    const [elf, troll, ork, dragon] = await Promise.all(
      accounts.map(({ Username, Password }) => logIn(server.url, Username, Password)),
    );
    const settings = { Id: 'term', Name: 'Term', Game: 'connect4', Format: 'round-robin', Ladder: true };
    const BotClock = { Seconds: 1, Increment: 0.005 };
    await ok(admin.post('/tournaments', { ...settings, Battles: 2, ReferenceBattles: 4, BotClock }));
    await ok(admin.put(`${PATH}/references/pass.py`, LEFTMOST));

    // A typo costs nothing.
    const good = await submit(elf, PATH, SEARCHES, 'search.py');
    expect(good.Standing.References.pass).toBeGreaterThan(0.5);
    const spoilt = await submit(elf, PATH, TYPO, 'search.py');
    expect(spoilt).toMatchObject({
      Bot: SEARCHES,
      Standing: good.Standing,
      Submission: { Status: 'failed' },
    });
    expect(spoilt.Submission.Faults).toEqual(
      Array(2).fill({ Reason: expect.stringMatching(/mvoes.*line 3/), Output: 'thinking\n' }),
    );

    // A student goes back to an earlier bot.
    await submit(troll, PATH, RANDOM, 'first.py');
    await submit(troll, PATH, LEFTMOST, 'second.py');
    const earlier = await troll.get(`${PATH}/submissions/1`);
    expect((await submit(troll, PATH, earlier.bytes, 'first.py')).Bot).toBe(RANDOM);
    expect(await statusesOf(troll, PATH)).toEqual(['active', 'replaced', 'replaced']);

    // The wrong student is banned, and a copied bot goes unnoticed.
    await submit(ork, PATH, `${SEARCHES}# All my own work.\n`, 'mine.py');
    await ok(admin.put('/bans/troll', {}));
    expect((await ok(admin.get(PATH))).Players).toBe(2);
    expect(await ok(admin.get(`${PATH}/submissions?player=troll`))).toHaveLength(3);
    await ok(admin.delete('/bans/troll'));
    expect(await ok(troll.get(`${PATH}/entry?wait=600`))).toMatchObject({
      Bot: RANDOM,
      Standing: { Battles: 4, References: { pass: expect.any(Number) } },
    });

    // A second reference comes late, and so does a bot.
    await ok(admin.put(`${PATH}/references/chance.py`, RANDOM));
    await ok(admin.put(PATH, { ClosesAt: new Date(Date.now() + 2_000).toISOString() }));
    await eventually(async () => expect((await ok(admin.get(PATH))).Stage).toBe('closed'));
    expect(await outcome(dragon.put(`${PATH}/bot/late.py`, LEFTMOST))).toBe('409 tournament_closed');
    await ok(admin.put(`${PATH}/bot/late.py?player=dragon`, LEFTMOST));
    expect((await untilIdle(admin, PATH)).Progress).toMatchObject({ Played: 44, Total: 44 });
    const [late] = await ok(dragon.get(`${PATH}/submissions`));
    expect(late).toMatchObject({ Number: 1, By: 'admin', File: 'late.py', Status: 'active' });

    const ladder = await ok(admin.get(`${PATH}/standings`));
    expect(await runToEnd(admin, PATH)).toMatchObject({ Status: 'finished', Progress: { Played: 44 } });
    expect(await ok(admin.get(`${PATH}/standings?stage=ladder`))).toEqual(ladder);

    // The sources show the copy.
    const files = unzipSync((await admin.get(`${PATH}/sources`)).bytes);
    expect(Object.keys(files)).toEqual(['dragon/late.py', 'elf/search.py', 'ork/mine.py', 'troll/first.py']);
    expect(Buffer.from(files['ork/mine.py']).toString()).toContain(
      Buffer.from(files['elf/search.py']).toString(),
    );
    const before = await ok(admin.get(`${PATH}/standings`));
    await ok(admin.delete(`${PATH}/entry?player=ork`));
    const after = await ok(admin.get(`${PATH}/standings`));
    const honest = (table) =>
      table.filter(({ Username }) => Username !== 'ork').map((line) => ({ ...line, Rank: 0 }));
    expect(honest(after)).toEqual(honest(before));
    expect(after.at(-1)).toMatchObject({ Username: 'ork', Rank: 4, Out: 'removed' });
    const record = await ok(elf.get(`${PATH}/record`));
    expect(record.Standings).toMatchObject(Array(4).fill({ References: { pass: expect.any(Number) } }));
    expect(await replayed(record)).toMatchObject({ code: 0 });

    const [head, ...rows] = parse((await admin.get(`${PATH}/grades?format=csv`)).bytes, { bom: true });
    expect(head.join()).toBe(
      'Username,Name,ID,Section,Rank,Points,Score,WinRate,WinRateLow,WinRateHigh,pass,chance,SubmittedAt,Out',
    );
    expect(rows.map(([Username]) => Username)).toEqual([...after.map(({ Username }) => Username), 'kraken']);
    expect(rows.at(-1)).toEqual(['kraken', 'Kraken, Deep', '0075', 'Games B', ...Array(10).fill('')]);
    const { Rank, Points, WinRate, WinRateRange, References } = after.find(
      ({ Username }) => Username === 'dragon',
    );
    expect(await ok(admin.get(`${PATH}/grades`))).toContainEqual({
      Username: 'dragon',
      Name: 'Dragon, Red',
      KeptColumns: { ID: '0074', Section: 'Games B' },
      ...{ Rank, Points, WinRate, WinRateRange, References },
      Score: null,
      SubmittedAt: late.At,
      Out: null,
    });
    await server.close();
    await expectSound();
  });
});
