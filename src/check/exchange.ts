import { connect } from 'node:net';
import { messageOf } from '../lib/errors.js';
import { type Answer, readAnswer } from './read-answer.js';

const MAX_ANSWER_MIB = 4;

export interface Asked {
  method: string;
  path: string;
  headers: string[];
  body?: string;
  /** The course's path, which ends in `/*` where the request names one player or deal. */
  route: string;
  /** Whose token it carries. */
  player: string | null;
}

export type Heard = Answer & { request: Asked };

/** What came in place of an answer. */
export interface Silence {
  cause: 'unreachable' | 'timeout' | 'broken';
  got: string;
  /** Not one byte came. */
  isBlank: boolean;
}

/** One request on a connection of its own, with the headers in curl's order, as in the course's script. */
export function exchange(url: URL, request: Asked, timeoutSeconds: number): Promise<Answer | Silence> {
  const { method, path, headers, body } = request;
  const head = [
    `${method} ${path} HTTP/1.1`,
    `Host: ${url.host}`,
    'User-Agent: mtcg',
    'Accept: */*',
    ...headers,
  ];
  if (body !== undefined) head.push(`Content-Length: ${Buffer.byteLength(body)}`);

  return new Promise((resolve) => {
    const socket = connect(Number(url.port || 80), url.hostname.replace(/^\[|\]$/g, ''));
    let isConnected = false;
    let received = '';
    let soFar = 'no answer';

    function finish(outcome: Answer | Silence): void {
      clearTimeout(timer);
      socket.destroy();
      resolve(outcome);
    }

    const giveUp = (cause: Silence['cause'], got: string) => finish({ cause, got, isBlank: received === '' });

    function read(isClosed: boolean): void {
      const reading = readAnswer(received, isClosed);
      if ('answer' in reading) finish(reading.answer);
      else if ('broken' in reading) giveUp('broken', reading.broken);
      else soFar = reading.partial;
    }

    const timer = setTimeout(() => {
      if (isConnected)
        giveUp('timeout', `${soFar}, and the connection was still open after ${timeoutSeconds} s`);
      else giveUp('unreachable', `no connection within ${timeoutSeconds} s`);
    }, timeoutSeconds * 1000);

    socket
      .setEncoding('latin1')
      .on('connect', () => {
        isConnected = true;
        socket.write(`${head.join('\r\n')}\r\n\r\n${body ?? ''}`);
      })
      .on('data', (bytes: string) => {
        received += bytes;
        if (received.length <= MAX_ANSWER_MIB * 2 ** 20) read(false);
        else giveUp('broken', `an answer of more than ${MAX_ANSWER_MIB} MiB`);
      })
      .on('end', () => {
        read(true);
        giveUp('broken', `${soFar}, and then the server closed the connection`);
      })
      .on('error', (error: NodeJS.ErrnoException) => {
        if (isConnected) giveUp('broken', `${soFar}, and then the server reset the connection`);
        else if (error.code === 'ECONNREFUSED') giveUp('unreachable', 'the connection was refused');
        else giveUp('unreachable', `no connection (${messageOf(error)})`);
      });
  });
}
