import { connect } from 'node:net';

/** A loopback client that does only what the test says. `closed` gives all that it has read. */
export function openSocket(port, text = '', { reads = true } = {}) {
  const socket = connect(port, '127.0.0.1').on('error', () => {});
  let received = '';
  if (reads) {
    socket.on('data', (chunk) => {
      received += chunk;
    });
  }
  if (text.length > 0) socket.write(text);
  const closed = new Promise((resolve) => socket.on('close', () => resolve(received)));
  return { socket, closed };
}

export function requestHead(line, { token }, headers = '') {
  return `${line} HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer ${token}\r\n${headers}\r\n`;
}
