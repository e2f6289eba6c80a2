import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, it } from 'vitest';
import { sweepSome } from '../../src/db/admin/sweep.js';
import { openDatabase } from '../../src/db/open.js';
import { complaintOf } from '../cli/outcomes.js';
import { ok, outcome, register } from '../support/client.js';
import { movesPlugin, playOut } from '../support/moves.js';
import { replayed } from '../support/records.js';
import { rig } from '../support/rig.js';
import { ROUTES } from '../support/routes.js';
import { useServer } from '../support/servers.js';
import { onBothBackends, onPostgres, scratchFolder } from '../support/stores.js';
import { openWith, runToEnd } from '../support/tournaments.js';
import { untilIdle } from '../tournaments/ladders.js';
import { holdQueue, LEFTMOST, openFor, RANDOM, submit, TYPO } from './support.js';

const plugin = movesPlugin({
  ships: `entry: { type: 'string' }, computerEntry: () => 'ship-of-the-computer',
    start: ({ entries }) => ({ ...usual.start(), entries })`,
});

/** Its moves and its output follow from its dice, its clock and its variables. */
const CHATTY = `console.log('loaded'); let made = 0;
export default ({ moves, roll, clock }) => {
  const move = moves[roll(moves.length)];
  console.log(++made, move, clock.seconds);
  return move;
};`;

/** Its source, its output and its fault each have the word `secret`, and it forfeits late in a battle. */
const telltale = (owner) => `const secretOf${owner} = 0;
export default ({ view }) => {
  console.log('secret' + 'Of${owner}');
  if (view.Sum > 6) throw new Error('secret' + 'Of${owner}');
  return 1;
};`;

function savedAs(name, text) {
  const file = join(scratchFolder(), name);
  writeFileSync(file, text);
  return file;
}

onBothBackends("tries, and a bot's output", (backend) => {
  const site = useServer(backend, { plugins: [plugin], public: true });
  let path;
  let own;
  let rival;
  beforeAll(async () => {
    const BotClock = { Seconds: 2, Increment: 0.25 };
    ({
      path,
      players: [own, rival],
    } = await openFor(site, { Ladder: true, Battles: 4, BotClock }, [CHATTY, RANDOM]));
    await ok(site.admin.put(`${path}/references/Greedy.js`, LEFTMOST));
    await untilIdle(site.anyone, path);
  });
  const attempt = (source, against = 'computer') => own.put(`${path}/try/bot.js?against=${against}`, source);
  const outputOf = (id, reader = own) => reader.get(`/battles/${id}/output`);

  it('play a pair against the computer, a reference, oneself or a rival, and enter nothing', async () => {
    const before = await ok(own.get(`${path}/entry`));
    for (const [against, name] of [
      ['computer', '(computer)'],
      ['greedy', '(reference Greedy)'],
      [own.name, `(entry of ${own.name})`],
      [rival.name, `(entry of ${rival.name})`],
    ]) {
      const pair = await ok(attempt(`${CHATTY} console.log('tried');`, against));
      expect(
        pair.map(({ Seat, Players }) => [Seat, Players[Seat].Username, Players[1 - Seat].Username]),
      ).toEqual([0, 1].map((seat) => [seat, own.name, name]));
      expect(pair[0].Moves.slice(0, 4)).toEqual(pair[1].Moves.slice(0, 4));
      for (const { Seat, Output, Fault, ...record } of pair) {
        expect([Output.startsWith('loaded\ntried\n1 '), Fault]).toEqual([true, null]);
        expect(await ok(own.get(`/battles/${record.Id}?format=json`))).toEqual(record);
        const notes = await ok(outputOf(record.Id));
        expect(notes.map(({ Text }) => Text).join('')).toBe(Output);
        expect(notes.map((note) => note.Number)).toEqual(
          record.Moves.flatMap((move, index) => (move.Seat === Seat && index >= 4 ? index + 1 : [])),
        );
      }
    }
    expect(await ok(own.get(`${path}/entry`))).toEqual(before);
    expect(await ok(own.get('/battles'))).toEqual([]);
  });

  it('are for their player and the admin, even with --public', async () => {
    const [{ Id }] = await ok(attempt(CHATTY, rival.name));
    for (const target of [
      `/battles/${Id}`,
      `/battles/${Id}/turn`,
      `/battles/${Id}/output?player=${own.name}`,
    ]) {
      const readers = [site.anyone, rival, own, site.admin];
      const statuses = await Promise.all(readers.map(async (reader) => (await reader.get(target)).status));
      expect(statuses, target).toEqual([401, 403, 200, 200]);
    }
    expect(await outcome(outputOf(Id, rival))).toBe('403 not_your_battle');
  });

  it('name the cause of a refusal', async () => {
    const { path: cup } = await openFor(site, {}, []);
    await submit(rival, cup, RANDOM);
    const outcomes = [
      await outcome(attempt('export default (')),
      await outcome(attempt(RANDOM, 'nobody')),
      await outcome(attempt(RANDOM, 'admin')),
      await outcome(own.put(`${cup}/try/bot.js?against=${rival.name}`, RANDOM)),
      await outcome(own.put(`${await openWith(site.admin, {}, [])}/try/bot.js`, RANDOM)),
      await outcome(site.admin.delete(cup).then(() => own.put(`${cup}/try/bot.js`, RANDOM))),
    ];
    expect(outcomes).toEqual([
      '400 invalid_bot',
      '404 unknown_player',
      '404 not_entered',
      '409 tournament_closed',
      '409 wrong_kind_of_entry',
      '409 tournament_closed',
    ]);
  });

  it.each([
    [TYPO, /mvoes.*line 1/],
    ['export default () => 99;', /played 99 as move/],
  ])('end with the fault of %s', async (source, reason) => {
    for (const { Id, Seat, Fault } of await ok(attempt(source))) {
      expect(Fault).toMatch(reason);
      expect(await ok(outputOf(Id))).toEqual([
        { Number: 5 + Seat, Text: '', Seconds: expect.any(Number), Fault },
      ]);
    }
  });

  it('drop the middle of a long output, and keep the rest with its moves', async () => {
    const [{ Id, Output }] = await ok(attempt(`${CHATTY.replace('++made,', "++made, 'x'.repeat(40000),")}`));
    const texts = (await ok(outputOf(Id))).map(({ Text }) => Text);
    expect(texts.join('')).toBe(Output);
    expect(texts[0]).toMatch(/^loaded\n1 x+\n\[\d+ bytes of output are left out here\]\n$/);
    expect(texts.at(-1)).toMatch(/^x+ \d [\d.]+\n$/);
  });

  it('come for battles on a ladder, against a reference and against a person, also through mtcg replay', async () => {
    const [{ BattleIds }] = await ok(own.get(`${path}/matches`));
    const { ReferenceBattleIds } = await ok(own.get(`${path}/entry`));
    const practice = `/battles?game=connect4&computer=now&ladder=${path.split('/')[2]}&opponent=${own.name}`;
    const begun = await ok(rival.post(practice));
    await playOut(rival, begun);
    const bot = savedAs('bot.js', CHATTY);
    for (const id of [BattleIds[1], ReferenceBattleIds.Greedy[3], begun.Battle]) {
      const record = await ok(site.anyone.get(`/battles/${id}?format=json`));
      const notes = await ok(outputOf(id));
      expect(notes[0].Text).toMatch(/^loaded\n1 \d 2\.2/);
      const { stdout } = await replayed(record, ['--bot', bot]);
      expect(stdout).toContain(`plays as recorded at ${notes.length} of ${notes.length} moves.`);
      for (const { Number: number, Text } of notes) {
        const move = record.Moves[number - 1].Move;
        expect(stdout).toContain(`plays ${move}, as recorded.\n${Text.replace(/^(?=.)/gm, '    ')}`);
      }
    }
  });

  it('show in mtcg replay what another bot would play', async () => {
    const [record] = await ok(attempt(LEFTMOST));
    const [file, bot] = [
      savedAs('battle.json', JSON.stringify(record)),
      savedAs('bot.py', 'def move(turn):\n    return turn.moves[-1]\n'),
    ];
    expect((await replayed(record, ['--bot', bot, '--seat', '0'])).stdout).toMatch(
      /^The first 4 moves were made at random\.\nMove 5 \([\d.]+ s\): would play 7, and the record has 1\./,
    );
    expect(await complaintOf(['replay', file, '--bot', bot])).toContain(`--seat 0 for ${own.name}`);
    expect(await complaintOf(['replay', file, '--seat', '1'])).toContain('--seat goes with --bot');
  });

  it("give nobody another's source, output, faults or entry, or a reference's, on any route", async () => {
    const ships = await openWith(
      site.admin,
      { Game: 'ships', Ladder: true, Battles: 2, ReferenceBattles: 2 },
      [],
    );
    const entry = (owner) => `entry=${encodeURIComponent(`"secretOf${owner}"`)}`;
    const [spy, honest] = [
      'export default () => { console.log("spying"); return 1; };',
      'export default () => 1;',
    ];
    await ok(site.admin.put(`${ships}/references/pass.js?${entry('Teacher')}`, telltale('Teacher')));
    await ok(rival.put(`${ships}/bot?${entry('Rival')}`, telltale('Rival')));
    await ok(rival.put(`${ships}/try/bot.js?entry="a"`, telltale('Rival')));
    await ok(own.put(`${ships}/bot?entry="mine"`, honest));
    await untilIdle(site.anyone, ships);
    const tries = [];
    for (const against of ['pass', rival.name, 'computer'])
      tries.push(...(await ok(own.put(`${ships}/try/bot.js?against=${against}&entry="mine"`, spy))));
    expect(tries.filter(({ Reason, Fault }) => Reason === 'forfeit' && Fault === null)).toHaveLength(4);
    expect(tries.map(({ Players, Seat }) => Players[1 - Seat].EntryHidden)).toEqual(Array(6).fill(true));

    async function seenBy(reader, player) {
      const matches = await ok(site.anyone.get(`${ships}/matches`));
      const entries = await Promise.all([own, rival].map((one) => ok(one.get(`${ships}/entry`))));
      const battles = [
        ...matches.flatMap(({ BattleIds }) => BattleIds),
        ...entries.flatMap(({ ReferenceBattleIds }) => ReferenceBattleIds.pass),
        ...tries.map(({ Id }) => Id),
      ];
      const targets = ROUTES.filter(({ method }) => method === 'GET').flatMap(({ path: pattern }) => {
        if (pattern.startsWith('/battles/')) return battles.map((id) => pattern.replace('{id}', id));
        return pattern.startsWith('/tournaments')
          ? pattern.replace('/tournaments/{id}', ships).replace('{number}', 1)
          : [];
      });
      let seen = JSON.stringify(tries);
      for (const target of targets)
        for (const query of ['', `?player=${player}`])
          seen += (await reader.get(target + query, { headers: { Accept: 'application/json' } })).text;
      return [...new Set(seen.match(/secretOf\w+/g))].sort();
    }
    expect(await seenBy(own, rival.name)).toEqual([]);
    expect(await seenBy(site.anyone, 'admin')).toEqual([]);
    expect(await seenBy(rival, 'admin')).toEqual(['secretOfRival']);
    expect(await seenBy(site.admin, rival.name)).toEqual(['secretOfRival', 'secretOfTeacher']);
    await runToEnd(site.admin, ships);
    const { Entries, References } = await ok(own.get(`${ships}/record`));
    expect(JSON.stringify([Entries, References])).not.toContain('console');
  });
});

onPostgres('tries', () => {
  async function setUp(test) {
    const tools = await rig(test);
    const server = await tools.serve();
    const { path } = await openFor({ ...server, admin: await register(server.url, 'admin') }, {}, []);
    const player = await register(server.url);
    return { ...tools, player, attempt: (mark) => player.put(`${path}/try/bot.js`, `${CHATTY} // ${mark}`) };
  }

  it('are the last 200 of a day, and the last 10 keep their sources', async (test) => {
    const { player, attempt, store, sql, count, expectSound } = await setUp(test);
    const ids = [];
    for (let mark = 0; mark < 11; mark++) ids.push((await ok(attempt(mark)))[0].Id);
    const outcomes = (id) =>
      Promise.all(['', '/output'].map((end) => outcome(player.get(`/battles/${id}${end}`))));
    expect([await outcomes(ids[0]), await outcomes(ids[1])]).toEqual([
      ['200', '409 output_unavailable'],
      ['200', '200'],
    ]);
    expect([await count('bots'), await count('side_matches where reports is not null')]).toEqual([10, 10]);

    await sql(`insert into side_matches (tournament_id, player_id, purpose)
      select tournament_id, player_id, purpose from (select * from side_matches limit 1) one, generate_series(1, 189)`);
    await ok(attempt('one more'));
    expect([(await outcomes(ids[0]))[0], (await outcomes(ids[1]))[0]]).toEqual(['404 unknown_battle', '200']);
    expect(await count('side_matches')).toBe(200);

    await sql(
      `update side_matches set made_at = now() - interval '25 hours' where id < (select max(id) from side_matches)`,
    );
    const db = await openDatabase(store.storage);
    await sweepSome(db).finally(() => db.backend.close());
    expect([await count('side_matches'), await count('battles')]).toEqual([1, 2]);
    await expectSound();
  });

  it('are four at a time at most', async (test) => {
    const { attempt, sql, untilCount } = await setUp(test);
    const release = await holdQueue(sql);
    const open = [1, 2, 3, 4].map(attempt);
    await untilCount('side_matches', 4);
    expect(await outcome(attempt(5))).toBe('429 too_many_waiting');
    await release();
    expect(await Promise.all(open.map(outcome))).toEqual(Array(4).fill('200'));
  });

  it('have no output once the bot makes another move', async (test) => {
    const { player, attempt, sql } = await setUp(test);
    const [{ Id }] = await ok(attempt(''));
    await sql('update bots set source = $1', [Buffer.from(TYPO)]);
    expect(await outcome(player.get(`/battles/${Id}/output`))).toBe('409 output_unavailable');
  });
});
