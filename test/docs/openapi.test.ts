import { once } from 'node:events';
import { cpSync, writeFileSync } from 'node:fs';
import { connect, createServer } from 'node:net';
import { join } from 'node:path';
import { beforeAll, expect, it, onTestFinished } from 'vitest';
import { packageFile } from '../../src/lib/package-file.js';
import { battle, ok, register } from '../support/client.js';
import { BLOTTO, DILEMMA, gamePlugin } from '../support/plugins.js';
import { useServer } from '../support/servers.js';
import { projectWith, QUICK_BACKEND, tool } from './tools.js';

const site = useServer(QUICK_BACKEND, { restock: true });
const cwd = projectWith('openapi-fetch', '@types');
let document;

beforeAll(async () => {
  const { text, body } = await site.anyone.get('/openapi.json');
  writeFileSync(join(cwd, 'openapi.json'), text);
  document = body;
});

const WITH_REFERENCES = `entry: { $id: 'https://example.com/tree', $defs: { leaf: { type: 'integer' } }, type: 'array',
  items: { anyOf: [{ $ref: '#/$defs/leaf' }, { $ref: '#' }] }, examples: [[1, [2]]] }, description: '<img src=x> [a](b)'`;
const withGames = useServer(QUICK_BACKEND, {
  plugins: [BLOTTO, DILEMMA, gamePlugin({ tree: WITH_REFERENCES })],
});

it('passes Redocly without a warning, with games from plugins too', async () => {
  const { text, body } = await withGames.anyone.get('/openapi.json');
  writeFileSync(join(cwd, 'games.json'), text);
  expect(body.info.description).toContain('\\<img src\\=x\\> \\[a\\]');
  const env = { REDOCLY_TELEMETRY: 'off', REDOCLY_SUPPRESS_UPDATE_NOTICE: 'true' };
  for (const file of ['openapi.json', 'games.json']) {
    const report = await tool('@redocly/cli/bin/cli.js', ['lint', file, '--format=json'], { cwd, env });
    expect(JSON.parse(report).problems).toEqual([]);
  }
});

it('names the Link header of the lists that come in pages', () => {
  const paged = Object.keys(document.paths).filter(
    (path) => document.paths[path].get?.responses[200].headers?.Link,
  );
  expect(paged.sort()).toEqual([
    '/battles',
    '/battles/{id}/turns',
    '/packages',
    '/score',
    '/scoreboard',
    '/tournaments',
    '/tournaments/{id}/matches',
    '/tournaments/{id}/standings',
    '/tradings',
    '/transactions',
    '/users',
  ]);
});

it('has a client that sends only what is required get the first media type, while curl gets the log', async () => {
  const [red, blue] = [await register(withGames.url), await register(withGames.url)];
  const { Id } = await battle(red, blue, 'war');
  await ok(withGames.admin.post('/tournaments', { Id: 'cup', Name: 'Cup', Format: 'knockout', Game: 'war' }));
  for (const player of [red, blue]) await ok(player.put('/tournaments/cup/entry'));
  await ok(withGames.admin.post('/tournaments/cup/start'));
  await ok(red.get('/tournaments/cup?wait=60'));

  const typeOf = ({ headers }) => headers.get('content-type').split(';')[0];
  const trials = {
    battle: (query) => red.post(`/battles?game=war&computer=now&${query}`),
    getBattle: (query) => red.get(`/battles/${Id}?${query}`),
    getMatch: (query) => red.get(`/tournaments/cup/matches/1?${query}`),
  };
  for (const { operationId, parameters, responses } of Object.values(document.paths).flatMap(Object.values)) {
    const types = Object.keys(responses[200]?.content ?? {});
    if (types.includes('application/json')) expect(types[0], operationId).toBe('application/json');
    const required = parameters.filter((parameter) => parameter.in === 'query' && parameter.required);
    const trial = trials[operationId];
    if (!trial) continue;
    delete trials[operationId];
    const query = new URLSearchParams(required.map(({ name, schema }) => [name, schema.default]));
    expect([typeOf(await trial(query)), typeOf(await trial(''))]).toEqual([types[0], 'text/plain']);
  }
  expect(trials).toEqual({});
});

it('names its main shapes, and bounds no number that has no limit', () => {
  expect(Object.keys(document.components.schemas)).toEqual(expect.arrayContaining(['Card', 'BattleRecord']));
  expect(JSON.stringify(document)).not.toContain(String(Number.MAX_SAFE_INTEGER));
});

let lostAnswers = 0;

/** The address of a proxy to the server, which cuts the connection in place of the first battle's answer. */
async function losingFirstBattleAnswer() {
  const proxy = createServer((client) => {
    const server = connect(site.port, '127.0.0.1').on('error', () => {});
    client.on('error', () => {}).pipe(server);
    server.on('data', (chunk) => {
      if (lostAnswers > 0 || !chunk.includes('Content-Location: /battles/')) return client.write(chunk);
      lostAnswers++;
      client.destroy();
    });
  }).listen(0, '127.0.0.1');
  await once(proxy, 'listening');
  onTestFinished(() => void proxy.close());
  return `http://127.0.0.1:${proxy.address().port}`;
}

it('types the example client, which then plays a whole game though an answer is lost', async () => {
  cpSync(packageFile('examples/client'), cwd, { recursive: true });
  writeFileSync(
    join(cwd, 'misuse.ts'),
    `import createClient from 'openapi-fetch';
     import type { paths } from './api.js';
     // @ts-expect-error Types that let this through would prove nothing.
     createClient<paths>().PUT('/deck', { body: [1] });
     // @ts-expect-error The answer would be the log as text, which the client cannot parse.
     createClient<paths>().POST('/battles', { params: { query: { game: 'war' } } });
     // @ts-expect-error So would this one.
     createClient<paths>().POST('/battles');`,
  );
  await tool('openapi-typescript/bin/cli.js', ['openapi.json', '--output', 'api.d.ts'], { cwd });
  await tool('typescript/bin/tsc', [], { cwd });
  const output = await tool('tsx/dist/cli.mjs', ['play.ts', await losingFirstBattleAnswer()], { cwd });
  expect(output).toMatch(
    /buys \w+ for 2 coins\n\S+ hears of a challenge from \S+\n\S+ wins after \d+ rounds\n1\. /,
  );
  const stats = await site.admin.get('/scoreboard');
  expect(stats.body.map(({ Games }) => Games)).toEqual([1, 1]);
  expect(lostAnswers).toBe(1);
}, 180_000);
