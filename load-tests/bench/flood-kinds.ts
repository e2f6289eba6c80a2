import type { Player } from '../support/battling.js';
import type { Connection } from '../support/connection.js';
import { CONTEST_FLOODS } from './contest-floods.js';
import { nameOf } from './fill.js';
import { type Flood, repeating, request, type Stream, tokenOf } from './flood.js';

const MEGABYTE = 1_000_000;

/** `fill` gives the first player a long history. */
const [VETERAN, COLLECTOR, PAINTER, WRITER] = [1, 2, 3, 4].map(tokenOf);
export const RIVALS = [5, 6];

/** What a flood is compared with: each connection is a player who reads their stats. */
export function ordinaryStreams(players: readonly Player[], connections: number): Stream[] {
  return Array.from({ length: connections }, (_, index) => ({
    connections: 1,
    request: request('GET /stats', players[index % players.length]),
  }));
}

/** From as many connections as one player's large bodies may wait on. */
function profileOf(body: string): Flood {
  return repeating(400, 8, request(`PUT /users/${nameOf(4)}`, { token: WRITER, body }));
}

async function deckChange(connection: Connection, token: string): Promise<string> {
  const deck: { Id: string }[] = await connection.json({ path: '/deck', token });
  return request('PUT /deck', { token, body: JSON.stringify(deck.map(({ Id }) => Id)) });
}

async function buyCards(connection: Connection, id: number, cards: number): Promise<void> {
  const post = (path: string, token?: string, body?: unknown) =>
    connection.json({ method: 'POST', path, token, body });
  await post('/users', undefined, { Username: 'admin', Password: 'for the floods' });
  // A card costs one coin.
  await post('/transactions/coins', 'admin-mtcgToken', { Username: nameOf(id), Amount: cards });
  for (let bought = 0; bought < cards; ) bought += (await post('/transactions/packages', tokenOf(id))).length;
}

const manyKeys = Array.from({ length: 100_000 }, (_, index) => `"${index.toString(36)}_":0`).join();
const oddsDeck = ['Dragon', 'WaterSpell', 'Knight', 'Ork'].map((Name, index) => ({
  Name,
  Damage: 10 + index,
}));

export const FLOODS = {
  pipelining: repeating(404, 32, request('GET /nope'), 60_000),
  'pipelined-refusals': repeating(501, 32, request('NOPE /'), 60_000),
  'unknown-keys': profileOf(`{${manyKeys}}`),
  'malformed-json': profileOf(`[${'1,'.repeat(MEGABYTE / 2)}x]`),
  escapes: profileOf(`"${'\\ud83d\\udc09\\n'.repeat(MEGABYTE / 14)}\\u0000"`),
  'tiny-chunks': repeating(
    400,
    16,
    `${request('POST /sessions', { headers: 'Transfer-Encoding: chunked\r\n' })}${'1\r\n \r\n'.repeat(50_000)}0\r\n\r\n`,
  ),
  'combining-marks': repeating(
    401,
    16,
    request('GET /stats', { token: `a${'\u0301'.repeat(3_900)}${'\u0316'.repeat(3_900)}-mtcgToken` }),
  ),
  'long-queries': repeating(400, 200, request(`GET /stats?${'%61&'.repeat(2_000)}`, { token: WRITER })),
  'long-accept': repeating(
    409,
    200,
    request('POST /battles?game=war&wait=0', { token: WRITER, headers: `Accept: ${'a,'.repeat(7_500)}\r\n` }),
  ),
  logins: repeating(
    401,
    200,
    request('POST /sessions', { body: '{"Username":"nobody","Password":"guess"}' }),
  ),
  odds: repeating(
    200,
    200,
    request('POST /odds', { token: WRITER, body: JSON.stringify({ Decks: [oddsDeck, oddsDeck] }) }),
  ),
  practice: repeating(200, 200, request('POST /battles?computer=now', { token: WRITER })),
  withdrawals: repeating(200, 200, request('DELETE /battles', { token: WRITER })),
  polls: repeating(200, 1_000, request('GET /events?wait=0.01', { token: WRITER })),
  images: {
    status: 200,
    async prepare(connection) {
      const body = { Image: 'x'.repeat(500_000) };
      await connection.json({ method: 'PUT', path: `/users/${nameOf(3)}`, token: PAINTER, body });
      return [{ connections: 600, request: request(`GET /players/${nameOf(3)}`, { token: PAINTER }) }];
    },
  },
  history: repeating(200, 200, request('GET /battles?limit=1000', { token: VETERAN })),
  scoreboard: repeating(200, 200, request('GET /scoreboard?limit=1000', { token: VETERAN })),
  'filtered-history': repeating(
    200,
    200,
    request('GET /battles?game=war&opponent=player1', { token: VETERAN }),
  ),
  proven: repeating(200, 200, request('GET /scoreboard?proven=true', { token: VETERAN })),
  deals: repeating(200, 200, request('GET /tradings?limit=1000', { token: VETERAN })),
  writes: {
    status: 200,
    prepare: async (connection) => [{ connections: 200, request: await deckChange(connection, WRITER) }],
  },
  'large-stack': {
    status: 200,
    async prepare(connection) {
      await buyCards(connection, 2, 10_000);
      return [
        { connections: 1, request: await deckChange(connection, COLLECTOR) },
        { connections: 15, request: request('GET /cards', { token: COLLECTOR }) },
      ];
    },
  },
  ...CONTEST_FLOODS,
  // In the other game, so that the players who are timed meet only each other.
  battles: {
    status: 200,
    prepare: () =>
      RIVALS.map((id) => ({
        connections: 1_000,
        request: request('POST /battles?game=war&wait=1', { token: tokenOf(id) }),
      })),
  },
} satisfies Record<string, Flood>;
