export interface Answer {
  status: number;
  head: string;
  body: string;
  /** What is amiss with an answer that curl would still take. */
  flaw?: string;
}

/** What the bytes so far amount to: an answer, the start of one, or nothing that more bytes could mend. */
type Reading = { answer: Answer } | { partial: string } | { broken: string };

const MAX_INTERIMS = 5;
const NO_LENGTH = 'An answer has no Content-Length, so a client must wait for the connection to close.';
const SHORT_LENGTH = 'A body is longer than its Content-Length, and is cut off. Count bytes, not characters.';

/**
 * Reads as leniently as curl, which is what the course's servers are written for: lines may end in a bare
 * line feed, and the end of the connection may stand for a length. `bytes` has a character for each byte.
 */
export function readAnswer(bytes: string, isClosed: boolean, interims = 0): Reading {
  if (bytes === '') return { partial: 'no answer' };
  if (bytes.startsWith('\xef\xbb\xbf')) return { broken: 'a byte order mark before the status line' };
  const notHttp = { broken: `no status line such as "HTTP/1.1 200 OK", but: ${utf8(bytes.slice(0, 80))}` };
  if (!'HTTP/'.startsWith(bytes.slice(0, 5).toUpperCase())) return notHttp;
  if (!bytes.includes('\n')) return { partial: 'an unfinished status line' };
  const status = Number(/^HTTP\/(?:1\.[01]|2(?:\.0)?) +([1-9]\d\d)(?!\d)/i.exec(bytes)?.[1]);
  if (!status) return notHttp;

  const gap = /\n\r*\n/.exec(bytes);
  if (!gap && !isClosed) return { partial: 'headers with no empty line after them' };
  const head = bytes.slice(0, gap?.index);
  const rest = gap ? bytes.slice(gap.index + gap[0].length) : '';
  const whole = (body: string, flaw?: string) => ({ answer: { status, head, body: utf8(body), flaw } });

  if (status < 200 && interims < MAX_INTERIMS) return readAnswer(rest, isClosed, interims + 1);
  if (status === 204 || status === 304) return whole('');
  if (/^transfer-encoding:.*chunked/im.test(head)) {
    const body = joinChunks(rest);
    return body === undefined ? { partial: 'a chunked body without its last chunk' } : whole(body);
  }
  const declared = /^content-length:(.*)/im.exec(head)?.[1]?.trim();
  if (declared === undefined)
    return isClosed ? whole(rest, NO_LENGTH) : { partial: `status ${status} with no Content-Length` };
  if (!/^\d/.test(declared))
    return { broken: `a Content-Length that is no number: ${declared.slice(0, 80)}` };
  const length = Number.parseInt(declared, 10);
  if (rest.length < length) return { partial: `${rest.length} of the ${length} bytes in Content-Length` };
  return whole(rest.slice(0, length), rest.slice(length).trim() ? SHORT_LENGTH : undefined);
}

function joinChunks(bytes: string): string | undefined {
  const sizeLine = /(?:\r?\n)?([\da-f]+)[^\n]*\n/iy;
  let body = '';
  for (let line = sizeLine.exec(bytes); line; line = sizeLine.exec(bytes)) {
    const size = Number.parseInt(line[1] ?? '', 16);
    if (size === 0) return body;
    body += bytes.slice(sizeLine.lastIndex, sizeLine.lastIndex + size);
    sizeLine.lastIndex += size;
  }
  return undefined;
}

function utf8(bytes: string): string {
  return Buffer.from(bytes, 'latin1').toString();
}
