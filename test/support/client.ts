import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { request } from 'node:http';
import { connect } from 'node:net';
import { expect, vi } from 'vitest';
import { expectInContract } from './contract.js';

export const PASSWORD = 'correct horse';

/** Not `fetch`, which costs more than the server spends on most requests. */
async function exchange(url, payload, { headers, ...options }) {
  const content = Buffer.from(payload ?? '');
  const sent = request(url, { ...options, headers: { 'Content-Length': content.length, ...headers } });
  // An error that follows the answer, as when the server refuses a long body early, concerns nobody.
  const [response] = await once(sent.on('error', () => {}).end(content), 'response');
  const bytes = Buffer.concat(await response.toArray());
  const text = bytes.toString();
  const isJson = text !== '' && response.headers['content-type']?.includes('json');
  const body = isJson ? JSON.parse(text) : text;
  return { status: response.statusCode, headers: new Headers(response.headers), bytes, text, body };
}

/** Every answer is checked against the OpenAPI file. A string or Buffer body is sent as it is, any other as JSON. */
export function client(url, token = undefined) {
  async function send(method, path, body, { headers, signal } = {}) {
    const payload = typeof body === 'string' || Buffer.isBuffer(body) ? body : JSON.stringify(body);
    const answer = await exchange(url + path, payload, {
      method,
      signal,
      headers: { ...(token && { Authorization: `Bearer ${token}` }), ...headers },
    });
    expectInContract(url, method, path, answer);
    return answer;
  }
  return {
    url,
    token,
    send,
    get: (path, options) => send('GET', path, undefined, options),
    post: (path, body, options) => send('POST', path, body, options),
    put: (path, body, options) => send('PUT', path, body, options),
    delete: (path, options) => send('DELETE', path, undefined, options),
  };
}

/** The body of an answer that must be a success. */
export async function ok(answering) {
  const { status, text, body } = await answering;
  expect(status, text).toBeLessThan(300);
  return body;
}

/** `'403 not_your_card'` for a refusal, and `'201'` for a success. */
export function outcomeOf({ status, body }) {
  return status < 400 ? String(status) : `${status} ${body.code}`;
}

export async function logIn(url, name, password = PASSWORD) {
  const token = await ok(client(url).post('/sessions', { Username: name, Password: password }));
  return { ...client(url, token), name };
}

export async function register(url, name = `player-${randomUUID().slice(0, 8)}`) {
  await ok(client(url).post('/users', { Username: name, Password: PASSWORD }));
  return logIn(url, name);
}

/** Puts a package in the shop. A card is written `Dragon:50`. */
export function stock(
  admin,
  cards = ['WaterGoblin:10', 'Dragon:50', 'WaterSpell:20', 'Ork:45', 'FireSpell:25'],
) {
  const parsed = cards
    .map((card) => card.split(':'))
    .map(([Name, Damage]) => ({ Name, Damage: Number(Damage) }));
  return ok(admin.post('/packages', parsed));
}

/** A new player with one package. Its first four cards are the `deck`, and the fifth is `spare`. The shop must be empty. */
export async function playerWithDeck(admin, cards = undefined) {
  const player = await register(admin.url);
  await stock(admin, cards);
  const bought = await ok(player.post('/transactions/packages'));
  const deck = await ok(
    player.put(
      '/deck',
      bought.slice(0, 4).map(({ Id }) => Id),
    ),
  );
  return { ...player, deck, spare: bought[4] };
}

/** The same player, calling another server. */
export function via(url, player) {
  return { ...player, ...client(url, player.token) };
}

export function untilWaiting(url, count) {
  const check = async () => expect((await client(url).get('/health')).body.Waiting).toBe(count);
  return vi.waitFor(check, { timeout: 20_000, interval: 10 });
}

/** As `outcomeOf`, for an answer that is still on its way. */
export async function outcome(answering) {
  return outcomeOf(await answering);
}

/** How often each outcome came, as in `{ 201: 1, '404 unknown_deal': 9 }`. */
export function tally(answers) {
  const counts = {};
  for (const key of answers.map(outcomeOf)) counts[key] = (counts[key] ?? 0) + 1;
  return counts;
}

export const idsOf = (items) => items.map(({ Id }) => Id);

export function linkOf({ headers }, rel) {
  return new RegExp(`(?:^|, )<([^>]+)>; rel="${rel}"`).exec(headers.get('link') ?? '')?.[1];
}

/** The pages of a list, from `path` on, as its `Link` headers lead. */
export async function pagesOf(player, path) {
  const answer = await player.get(path);
  const next = linkOf(answer, 'next');
  return [await ok(answer), ...(next ? await pagesOf(player, next) : [])];
}

/** The record of a battle between two players, who must be the only ones to ask for one. */
export async function battle(one, other, game = 'mtcg') {
  const path = `/battles?format=json&game=${game}`;
  const [record] = await Promise.all([ok(one.post(path)), ok(other.post(path))]);
  return record;
}

/** Sends a request line and headers in UTF-8, as curl does and fetch cannot. `answer` comes once the server closes. */
export function sendRaw(url, requestLine, ...headers) {
  const { hostname, port } = new URL(url);
  const socket = connect({ host: hostname, port: Number(port) });
  const chunks = [];
  socket.on('data', (chunk) => chunks.push(chunk));
  socket.write(
    [`${requestLine} HTTP/1.1`, 'Host: localhost', 'Connection: close', ...headers, '', ''].join('\r\n'),
  );
  return { socket, answer: once(socket, 'close').then(() => Buffer.concat(chunks).toString()) };
}

/** Packages whose decks settle a battle whatever its seed: the strong beats the weak, and equal ones draw. */
export const STRONG = Array(5).fill('FireTroll:15');
export const WEAK = Array(5).fill('WaterTroll:10');

export async function befriend(one, other) {
  await ok(one.put(`/friends/${other.name}`));
  await ok(other.put(`/friends/${one.name}`));
}

/** The options of a request with this `Idempotency-Key`. */
export const keyed = (key, options = {}) => ({ ...options, headers: { 'Idempotency-Key': key } });

/** The answers of two players who bring these entries to a game, as JSON records. */
export function battleWith(game, ...seats) {
  return Promise.all(seats.map(([player, Entry]) => player.post('/battles?format=json', { game, Entry })));
}
