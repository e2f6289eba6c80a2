import { spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { describe, expect, it, onTestFinished } from 'vitest';
import { packageFile } from '../../src/lib/package-file.js';
import { QUICK_BACKEND } from '../docs/tools.js';
import { befriend, ok, register } from '../support/client.js';
import { useContractOf } from '../support/contract.js';
import { meet, move, movesPlugin, playOut } from '../support/moves.js';
import { launch } from '../support/processes.js';
import { eventually, rig } from '../support/rig.js';
import { useServer } from '../support/servers.js';

const PROGRAMS = {
  Python: ['python3', packageFile('examples/players/player.py')],
  TypeScript: [process.execPath, '--import', 'tsx', packageFile('examples/players/player.mts')],
};
const LANGUAGES = Object.keys(PROGRAMS);
/** Only one of its 30 moves does not make it throw. */
const BRITTLE = `moves: () => Array.from({ length: 30 }, (_, index) => index + 1),
  apply(turn) { if (turn.move !== 2) throw new Error('broken'); return usual.apply(turn); }`;
const hasPython = spawnSync('python3', ['--version']).status === 0;

function start(language, { token }, ...args) {
  const [command, ...first] = PROGRAMS[language];
  const program = launch(command, [...first, ...args], { env: { TOKEN: token, no_proxy: '*' } });
  onTestFinished(() => void program.child.kill());
  return program;
}

async function resultOf({ ended, output }) {
  expect(await ended, output.stderr).toBe(0);
  return JSON.parse(output.stdout);
}

/** Passes every request on, and cuts the connection in place of the first answer to each kind of POST. */
async function losingAnswers(url) {
  const lost = new Set();
  const proxy = createServer(async (request, response) => {
    const { method, headers } = request;
    const body = method === 'POST' ? await buffer(request) : undefined;
    const passed = Object.entries(headers).filter(([name]) => /^(authorization|idempotency-key)$/.test(name));
    const answer = await fetch(url + request.url, { method, body, headers: passed });
    const text = await answer.text();
    const kind = `${headers.authorization} ${request.url}`;
    if (method === 'GET' || lost.has(kind)) return void response.writeHead(answer.status).end(text);
    lost.add(kind);
    response.destroy();
  });
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void proxy.close());
  return { url: `http://127.0.0.1:${proxy.address().port}`, lost };
}

describe.skipIf(!hasPython)('the example players', () => {
  const site = useServer(QUICK_BACKEND, { plugins: [movesPlugin({ counting: '', brittle: BRITTLE })] });

  it('play on when the server is killed in mid-battle and started again', async (test) => {
    const { spawn } = await rig(test, QUICK_BACKEND);
    const server = await spawn();
    await useContractOf(server, { isOwn: false });
    const battles = await Promise.all(
      LANGUAGES.map(async (language) => {
        const [player, rival] = [await register(server.url), await register(server.url)];
        await befriend(player, rival);
        const program = start(language, player, server.url, `game=connect4&opponent=${rival.name}`);
        let turn = await ok(rival.post(`/battles?game=connect4&opponent=${player.name}`));
        const path = `/battles/${turn.Battle}`;
        if (turn.Seat === 1) turn = await ok(rival.get(`${path}/turn?after=1&wait=600`));
        // The program has answered this move, and now waits for the next.
        return { program, rival, turn: await ok(move(rival, path, turn.Number, 1, '?wait=600')) };
      }),
    );
    await server.stop('SIGKILL');
    for (const { program } of battles)
      await eventually(() => expect(program.output.stderr).toContain('Trying again'));
    await spawn(['--port', String(server.port)]);
    for (const { program, rival, turn } of battles) {
      const { Result } = await playOut(rival, turn);
      expect(Result.Reason).toBe('rules');
      expect(await resultOf(program)).toEqual(Result);
    }
  });

  it('play one battle against each other, though answers are lost', async () => {
    const { url, lost } = await losingAnswers(site.url);
    const players = [await register(site.url), await register(site.url)];
    const results = await Promise.all(
      LANGUAGES.map((language, index) => resultOf(start(language, players[index], url, 'game=counting'))),
    );
    expect(lost.size).toBe(4);
    expect(results[0]).toEqual(results[1]);
    expect(await ok(players[0].get('/battles'))).toMatchObject([{ ...results[0], Reason: 'rules' }]);
    expect(await ok(players[0].get('/battles?status=running'))).toEqual([]);
  });

  it('try another move when the game fails on one', async () => {
    const players = [await register(site.url), await register(site.url)];
    const programs = LANGUAGES.map((language, index) =>
      start(language, players[index], site.url, 'game=brittle'),
    );
    for (const program of programs) expect(await resultOf(program)).toMatchObject({ Reason: 'rules' });
    const said = programs.map(({ output }) => output.stderr).join('');
    expect(said).toMatch(/^(The game failed on the move \d+\.\n)+$/);
  });

  it.each(LANGUAGES)('in %s, serve all battles through GET /turns', async (language) => {
    const [player, rival] = [await register(site.url), await register(site.url)];
    start(language, player, site.url);
    const battles = [await meet(player, rival, 'counting'), await meet(player, rival, 'connect4')];
    const ends = await Promise.all(
      battles.map(({ seats, turns }) => playOut(rival, turns[seats.indexOf(rival)])),
    );
    expect(ends.map(({ Result }) => Result.Reason)).toEqual(['rules', 'rules']);
  });

  it.each(LANGUAGES)('in %s, stop at a refusal that no retry would mend', async (language) => {
    const { ended, output } = start(language, await register(site.url), site.url, 'game=chess');
    expect(await ended).toBe(1);
    expect(output.stderr).toMatch(/^game must be .*connect4.*\n$/);
  });
});
