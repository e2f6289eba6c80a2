import { hash, randomBytes } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, it } from 'vitest';
import { sized } from '../../src/sandbox/meter/binary.js';
import { example, inJavaScript, inPython, inWat, wasm } from '../sandbox/support.js';
import { ok, outcome, register } from '../support/client.js';
import { mtcg } from '../support/processes.js';
import { eventually, rig } from '../support/rig.js';
import { useServer } from '../support/servers.js';
import { onBothBackends, onPostgres, scratchFolder } from '../support/stores.js';
import { runToEnd } from '../support/tournaments.js';
import { LEFTMOST, openFor, sendBot } from './support.js';

const FIRST_COLUMN = inWat('(call $print (i32.const 1) (i32.const 0) (i32.const 2))');

/** The same module, filled up to `bytes` with a section that says nothing. */
function paddedTo(bytes) {
  const room = bytes - FIRST_COLUMN.bytes.length - 6;
  return wasm(
    Buffer.concat([FIRST_COLUMN.bytes, Buffer.of(0), sized([0], randomBytes(room))]).subarray(0, 4 << 20),
  );
}

onBothBackends('bots in three languages', (backend) => {
  const site = useServer(backend);
  const refusalOf = async (answering) => (await answering).body;

  it('meet on one ladder, each named by its hash, and a .wasm file may have 4 MiB', async () => {
    const sources = [example('random.js'), example('random.py'), paddedTo(4 << 20)];
    expect(sources[2].bytes).toHaveLength(4 << 20);
    const { path, players } = await openFor(site, { Ladder: true, Battles: 2 }, sources);
    const entries = await Promise.all(players.map((player) => ok(player.get(`${path}/entry?wait=600`))));
    expect(entries).toMatchObject([
      { Language: 'javascript', Bot: expect.stringContaining('export default'), Faults: [] },
      { Language: 'python', Bot: expect.stringContaining('def move'), Faults: [] },
      { Language: 'wasm', Bot: null },
    ]);
    expect(await runToEnd(site.admin, path)).toMatchObject({
      Status: 'finished',
      BotClock: { Seconds: 5, Increment: 0.1 },
      Languages: ['javascript', 'python', 'wasm'],
    });
    const { Entries } = await ok(site.anyone.get(`${path}/record`));
    expect(Entries.map(({ Bot }) => Bot).sort()).toEqual(
      sources.map(({ bytes }) => hash('sha256', bytes)).sort(),
    );
  });

  it('are told by the ending of their file alone', async () => {
    const { path, players } = await openFor(site, {}, [null]);
    const send = (address, body) => players[0].put(`${path}/${address}`, body);
    const python = Buffer.from(example('random.py').bytes);
    for (const [file, body] of [
      ['My%20Bot.PY', python],
      ['bot.mjs', LEFTMOST],
    ])
      await ok(send(`bot/${file}`, body));
    for (const body of [python, FIRST_COLUMN.bytes])
      expect((await refusalOf(send('bot', body))).detail).toMatch(/takes JavaScript.* \/bot\/bot\.py\.$/);
    expect(await refusalOf(send('bot/Bot.java', 'class Bot {}'))).toMatchObject({
      code: 'invalid_bot',
      detail: expect.stringMatching(/must end in .* Bot\.java does not/),
    });
    expect((await refusalOf(send('bot/bot.py', LEFTMOST))).detail).toMatch(/SyntaxError.*line 1/);
    expect((await refusalOf(send('bot/bot.wasm', python))).detail).toMatch('no WebAssembly module');
    expect((await refusalOf(send('bot/bot.py', '#'.repeat(300_000)))).detail).toMatch('256 KiB at most');
    expect(await outcome(send('bot/bot.wasm', Buffer.alloc((4 << 20) + 1)))).toBe('413 body_too_large');
    expect(await outcome(send('bot/bot.py', ''))).toBe('400 empty_body');
    expect((await ok(players[0].get(`${path}/entry`))).Bot).toBe(LEFTMOST);
  });

  it('cannot change their language by being sent elsewhere under another ending', async () => {
    const both = '1 // 1; """\nexport default () => 1; /*\n"""\ndef move(turn): return 2\n# */';
    const { path, players } = await openFor(site, {}, [both]);
    const other = await openFor(site, {}, []);
    expect((await refusalOf(players[0].put(`${other.path}/bot/bot.py`, both))).detail).toMatch(
      'in another language',
    );
    expect((await ok(players[0].get(`${path}/entry`))).Language).toBe('javascript');
  });

  it("are limited by a tournament's Languages, also when it takes another's entries", async () => {
    const first = await openFor(site, { Id: 'mixed' }, [example('random.py'), LEFTMOST]);
    expect((await refusalOf(site.admin.put(first.path, { Languages: ['python'] }))).detail).toMatch(
      'must keep javascript',
    );
    await runToEnd(site.admin, first.path);
    const { path } = await openFor(site, { Languages: ['Python'], From: 'mixed' }, []);
    expect(await ok(site.anyone.get(path))).toMatchObject({ Languages: ['python'], Players: 1 });
    expect(await outcome(sendBot(first.players[1], path, LEFTMOST))).toBe('409 wrong_kind_of_entry');
    for (const change of [
      { Languages: [] },
      { Languages: ['java'] },
      { BotClock: { Seconds: 0 } },
      { BotClock: { Seconds: 1, Increment: 99 } },
    ])
      expect(await outcome(site.admin.put(path, change))).toBe('400 invalid_field');
  });

  it("play by a ladder's BotClock, anew when that changes, and practice keeps the clock that it began with", async () => {
    const byClock = inPython('return 1 if turn.clock.increment == 0.5 else 7');
    const { path, players } = await openFor(
      site,
      { Id: 'timed', Ladder: true, BotClock: { Seconds: 1, Increment: 0.5 } },
      [byClock, byClock],
    );
    async function firstMove() {
      for (const player of players) await ok(player.get(`${path}/entry?wait=600`));
      return (await ok(site.anyone.get(`${path}/matches/1?format=json`)))[0].Moves[0].Move;
    }
    expect(await firstMove()).toBe(1);
    const { Battle } = await ok(players[0].post('/battles?game=connect4&computer=now&ladder=timed'));
    await ok(site.admin.put(path, { BotClock: { Seconds: 1 } }));
    expect(await firstMove()).toBe(7);
    const [{ Number: number }] = await ok(players[0].get('/turns?wait=600'));
    const { View } = await ok(
      players[0].post(`/battles/${Battle}/moves?wait=600`, { Number: number, Move: 4 }),
    );
    expect([View.Columns[0].length > 0, View.Columns[6]]).toEqual([true, []]);
  });

  it('may load for as long as their clock lasts', async () => {
    const { path, players } = await openFor(site, { BotClock: { Seconds: 0.05 } }, [
      'while (performance.now() < 40);\nexport default () => 1',
    ]);
    expect((await refusalOf(sendBot(players[0], path, 'while (performance.now() < 60);'))).detail).toMatch(
      'ran out of time',
    );
  });
});

onPostgres('a server that is paused and overloaded', () => {
  it('gives the moves, output and counts that mtcg play gives', async (test) => {
    // Each move depends on how far a search has got, and each bot fails in the end, which gives away its output.
    const sources = {
      'bot.js': inJavaScript(`let n = 0; while (fuel() > 0) n += moves.map(String).length;
        console.log(n, performance.now()); if (view.Columns.flat().length > 4) throw 0; return moves[(n + roll(7)) % 7];`),
      'bot.py': inPython(`import time\nn = 0\nwhile turn.fuel() > 0: n += len(str(turn.moves))
print(n, time.monotonic_ns())\nassert sum(map(len, turn.view["Columns"])) < 5\nreturn turn.moves[(n + turn.roll(7)) % 7]`),
    };
    const server = await (await rig(test)).spawn();
    const admin = await register(server.url, 'admin');
    const settings = { BotClock: { Seconds: 0.05, Increment: 0.03 } };
    // A lone battle has no opening, so its seed is all that mtcg play needs. Each bot begins one.
    const cups = [];
    for (const files of [Object.keys(sources), Object.keys(sources).reverse()])
      cups.push({
        files,
        ...(await openFor(
          { ...server, admin },
          settings,
          files.map((file) => sources[file]),
        )),
      });
    const noise = await openFor({ ...server, admin }, { ...settings, Battles: 4 }, Object.values(sources));
    await ok(admin.post(`${noise.path}/start`));
    const ending = Promise.all(cups.map(({ path }) => runToEnd(admin, path)));
    for (const pauseMs of [1_300, 300, 300]) {
      await sleep(150);
      server.child.kill('SIGSTOP');
      await sleep(pauseMs);
      server.child.kill('SIGCONT');
    }
    await ending;

    const cwd = scratchFolder();
    for (const file of Object.keys(sources)) writeFileSync(join(cwd, file), sources[file].bytes);
    for (const { files, path, players } of cups) {
      const [{ Seed, Moves, Players }] = await ok(admin.get(`${path}/matches/1?format=json`));
      const seated = Players.map(({ Username }) => players.findIndex(({ name }) => name === Username));
      const args = [
        'play',
        'connect4',
        ...seated.map((index) => files[index]),
        '--seed',
        Seed,
        '--bot-clock',
        '0.05+0.03',
      ];
      const { stdout, stderr } = await mtcg(args, { cwd });
      expect(stdout.match(/(?<=^ +\d+\. .*: )\d$/gm).map(Number)).toEqual(Moves.map(({ Move }) => Move));
      const [{ Output, Reason }] = (await ok(players[seated[1]].get(`${path}/entry`))).Faults;
      expect([Moves.length, Output.split('\n').length]).toEqual([5, 4]);
      expect(stderr).toContain(`printed:\n${Output}`);
      expect(stderr).toContain(Reason);
    }
  });
});

onPostgres("one player's many battles against their own slow bot", () => {
  it("share one copy of it, hold up nobody's move or clock, and end with a ban", async (test) => {
    const { serve, count, untilCount } = await rig(test);
    const server = await serve({ maxWaiting: 2_000 });
    const site = { ...server, admin: await register(server.url, 'admin') };
    const slow = inJavaScript(
      'while (performance.now() < 50_000 && view.Columns.flat().length < 2); return moves[0];',
    );
    const [hog] = (await openFor(site, { Id: 'slow', Ladder: true, BotClock: { Seconds: 60 } }, [slow]))
      .players;
    const [honest] = (await openFor(site, { Id: 'quick', Ladder: true }, [LEFTMOST])).players;
    const practise = (player, ladder) =>
      ok(player.post(`/battles?game=connect4&computer=now&ladder=${ladder}&opponent=${player.name}`));
    await ok(hog.get('/tournaments/slow/entry?wait=600'));
    for (let opened = 0; opened < 1_100; opened++) {
      const { Battle, Seat, Number: number } = await practise(hog, 'slow');
      if (Seat === 0) await ok(hog.post(`/battles/${Battle}/moves`, { Number: number, Move: 1 }));
    }
    expect(await count('bots')).toBe(2);

    await practise(honest, 'quick');
    const [{ Battle, Number: number }] = await ok(honest.get('/turns?wait=600'));
    expect(
      (await ok(honest.post(`/battles/${Battle}/moves?wait=600`, { Number: number, Move: 4 }))).Number,
    ).toBe(number + 2);
    const absent = await openFor(site, { Clock: { Seconds: 1 } }, [null, null]);
    expect((await runToEnd(site.admin, absent.path)).Status).toBe('finished');

    await ok(site.admin.put(`/bans/${hog.name}`, { Reason: 'Too many battles.' }));
    await untilCount('running_battles', 1);
    await eventually(async () => {
      const before = process.cpuUsage();
      await sleep(500);
      expect(process.cpuUsage(before).user).toBeLessThan(100_000);
    });
  });

  it('are as safe as six tournaments that start together', async (test) => {
    const server = await (await rig(test)).serve();
    const site = { ...server, admin: await register(server.url, 'admin') };
    const thinks = inJavaScript('while (fuel() > 0); return moves[roll(moves.length)];');
    const fields = [];
    for (let index = 0; index < 6; index++)
      fields.push(
        await openFor(site, { BotClock: { Seconds: 1, Increment: 0.0005 } }, Array(6).fill(thinks)),
      );
    const ended = await Promise.all(fields.map(({ path }) => runToEnd(site.admin, path)));
    expect(ended.map(({ Status }) => Status)).toEqual(Array(6).fill('finished'));
  });
});

onPostgres("a player's replaced bots", () => {
  it('are dropped with their submissions, unless a table or a running battle needs them', async (test) => {
    const { serve, sql, count, expectSound } = await rig(test);
    const server = await serve();
    const site = { ...server, admin: await register(server.url, 'admin') };
    const { path, players } = await openFor(site, { Id: 'open', Ladder: true }, [LEFTMOST]);
    const [player] = players;
    await ok(player.get(`${path}/entry?wait=600`));
    await ok(player.post(`/battles?game=connect4&computer=now&ladder=open&opponent=${player.name}`));
    for (let version = 0; version < 5; version++) {
      // As if 50 newer ones had followed them.
      await sql('delete from submissions where number < (select submission from tournament_entries)');
      await ok(sendBot(player, path, `${LEFTMOST} // ${version}`));
      await ok(player.get(`${path}/entry?wait=600`));
    }
    // The practice battle's, the one that was in the table at the last upload, and the last.
    expect(await count('bots')).toBe(3);
    await expectSound();
  });
});
