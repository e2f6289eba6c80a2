import { once } from 'node:events';
import { createServer } from 'node:net';
import { onTestFinished } from 'vitest';
import { checkServer } from '../../src/check/check.js';
import { studentGame } from './student-game.js';

/** A loopback server for one test, which hands each whole request and its socket to `respond`. */
export async function rawServer(respond, context = { onTestFinished }) {
  const sockets = new Set();
  const server = createServer((socket) => {
    sockets.add(socket);
    let text = '';
    socket.on('error', () => {}).on('close', () => sockets.delete(socket));
    socket.on('data', (bytes) => {
      text += bytes;
      const [head, body] = text.split('\r\n\r\n');
      if (body === undefined || body.length < Number(/Content-Length: (\d+)/.exec(head)?.[1] ?? 0)) return;
      const [method, path] = head.split(' ');
      respond({ method, path, head, body, token: /Authorization: \w+ (\S+)/.exec(head)?.[1] }, socket);
    });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  context.onTestFinished(() => {
    server.close();
    for (const socket of sockets) socket.destroy();
  });
  return new URL(`http://127.0.0.1:${server.address().port}`);
}

/** Its lines end in a bare line feed, and it sends no length. `intercept` returns true for a request that it takes. */
export function studentServer(traits = [], intercept = (_request, _socket) => false, context = undefined) {
  const game = studentGame(traits);
  return rawServer(async (request, socket) => {
    if (intercept(request, socket)) return;
    const [status, body = ''] = await game(request);
    socket.end(`HTTP/1.1 ${status}\n\n${typeof body === 'string' ? body : JSON.stringify(body)}`);
  }, context);
}

/** Runs the check in this process. */
export async function check(url, options = {}) {
  const lines = [];
  const settings = { edition: '2024', timeoutSeconds: 60, ...options };
  const passed = await checkServer(new URL(url), settings, (line) => lines.push(line));
  const marked = (mark) =>
    lines.filter((line) => line.startsWith(`  ${mark}  `)).map((line) => line.slice(8));
  return {
    passed,
    text: lines.join('\n'),
    failures: marked('FAIL'),
    notes: marked('note'),
    undecided: marked('?   '),
    passes: marked('ok  '),
    summary: lines.slice(lines.indexOf('Summary') + 1),
  };
}
