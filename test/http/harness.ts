import { once } from 'node:events';
import { connect } from 'node:net';
import { expect, onTestFinished, vi } from 'vitest';
import { HTTP_FAULTS } from '../../src/server/http/faults.js';
import { HttpServer } from '../../src/server/http/server.js';

export const until = (condition) => vi.waitUntil(condition, { interval: 2, timeout: 20_000 });

export const get = (target, headers = '') => `GET ${target} HTTP/1.1\r\nHost: h\r\n${headers}\r\n`;
export const post = (headers, body = '') => `POST / HTTP/1.1\r\nHost: h\r\n${headers}\r\n${body}`;
export const chunked = (chunks) => post('Transfer-Encoding: chunked\r\n', chunks);
export const upload = (body, target = '/') =>
  `POST ${target} HTTP/1.1\r\nHost: h\r\nContent-Length: ${body.length}\r\n\r\n${body}`;

/** More than the kernel buffers on loopback, so that it backs up unless the client reads. */
export const HUGE = Buffer.alloc(16 * 1024 * 1024, 'x');

/**
 * A server for one test. `/park` waits in `parked`, `/huge` answers HUGE, and any other path echoes its request.
 * A refusal's body is its code.
 */
export async function serve({ hosts = ['127.0.0.1'], ...options } = {}) {
  const [seen, parked, errors] = [[], [], []];
  const server = new HttpServer({
    handle({ method, path, query, headers, body, client }) {
      seen.push(path);
      if (path === '/park') return new Promise((answer, fail) => parked.push({ client, answer, fail }));
      if (path === '/huge') return { status: 200, body: HUGE };
      const echo = { method, path, query, headers: Object.fromEntries(headers), body: body.toString() };
      return { status: 200, type: 'application/json; charset=utf-8', body: JSON.stringify(echo) };
    },
    refuse: (fault) => ({ status: HTTP_FAULTS[fault.code].status, body: fault.code }),
    onError: (error) => errors.push(error),
    maxConnections: 1000,
    ...options,
    limits: { bodyBytes: 2 ** 20, ...options.limits },
  });
  const port = await server.listen(0, hosts);
  onTestFinished(() => server.close(0));

  const open = (bytes = '') => openPeer(port, bytes);
  const exchange = async (bytes) => (await open(bytes)).finish();
  const parkedAt = (index) => until(() => parked[index]);
  return { server, port, seen, parked, errors, open, exchange, parkedAt };
}

/** A raw client. It never closes by itself, and sends a string as Latin-1, one byte a character. */
export async function openPeer(port, firstBytes) {
  const socket = connect({ port, host: '127.0.0.1', allowHalfOpen: true, noDelay: true });
  onTestFinished(() => void socket.destroy());
  const peer = {
    socket,
    raw: '',
    isClosed: false,
    send: (bytes) => new Promise((resolve) => socket.write(bytes, 'latin1', resolve)),
    answers: (count) => until(() => parseAnswers(peer.raw).length >= count && parseAnswers(peer.raw)),
    /** Every answer, once the server has closed. */
    closed: () => until(() => peer.isClosed && parseAnswers(peer.raw)),
    finish() {
      socket.end();
      return peer.closed();
    },
  };
  socket.on('data', (chunk) => {
    peer.raw += chunk.toString('latin1');
  });
  for (const event of ['end', 'error']) {
    socket.on(event, () => {
      peer.isClosed = true;
    });
  }
  await once(socket, 'connect');
  socket.write(firstBytes, 'latin1');
  return peer;
}

function parseAnswers(raw) {
  const answers = [];
  for (let start = 0, end = raw.indexOf('\r\n\r\n'); end >= 0; end = raw.indexOf('\r\n\r\n', start)) {
    const [statusLine, ...lines] = raw.slice(start, end).split('\r\n');
    expect(statusLine).toMatch(/^HTTP\/1\.1 \d{3} /);
    const headers = Object.fromEntries(lines.map((line) => line.split(/: (.*)/, 2)));
    start = end + 4 + Number(headers['Content-Length'] ?? 0);
    if (start > raw.length) break;
    const body = Buffer.from(raw.slice(end + 4, start), 'latin1').toString();
    const echo = headers['Content-Type']?.includes('json') ? JSON.parse(body) : undefined;
    answers.push({ status: Number(statusLine.slice(9, 12)), headers, body, echo });
  }
  return answers;
}

export const statuses = (answers) => answers.map(({ status }) => status);
