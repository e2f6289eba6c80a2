import { HttpFault } from './faults.js';
import type { Head } from './head.js';
import { listItems } from './syntax.js';

const METHODS = ['GET', 'POST', 'PUT', 'DELETE', 'HEAD', 'OPTIONS', 'PATCH', 'TRACE'];

/** How long the body is. Throws on any doubt, because the next request could then not be found. */
export function bodyLength({ headers, isHttp10 }: Head): number | 'chunked' {
  const length = headers.get('content-length');
  const codings = headers.get('transfer-encoding');
  if (codings !== undefined) {
    if (length !== undefined) {
      throw new HttpFault('ambiguous_body_length', 'Send Content-Length or Transfer-Encoding, not both.');
    }
    if (isHttp10) throw new HttpFault('bad_transfer_encoding', 'HTTP/1.0 has no Transfer-Encoding.');
    requireOnlyChunked(listItems(codings));
    return 'chunked';
  }
  if (length === undefined) return 0;
  if (!/^\d+$/.test(length)) {
    throw length.includes(',')
      ? new HttpFault('ambiguous_body_length', 'The request gives more than one Content-Length.')
      : new HttpFault('bad_content_length', 'Content-Length must be decimal digits and nothing else.');
  }
  return Number(length);
}

/** Why a request that can be read to its end still cannot be served. If its body has arrived, the connection stays open. */
export function objection({ method, headers, isHttp10 }: Head): HttpFault | undefined {
  if (!METHODS.includes(method)) {
    return new HttpFault('unknown_method', `The method must be one of ${METHODS.join(', ')}, in capitals.`);
  }
  const host = headers.get('host');
  if (host === undefined && !isHttp10) return new HttpFault('missing_host', 'HTTP/1.1 needs a Host header.');
  if (host?.includes(',')) return new HttpFault('repeated_host', 'A request may name only one Host.');

  const encoding = headers.get('content-encoding');
  if (encoding && encoding.toLowerCase() !== 'identity') {
    return new HttpFault('unsupported_content_encoding', 'Send the body uncompressed.');
  }
  const expectation = headers.get('expect');
  if (expectation && expectation.toLowerCase() !== '100-continue') {
    return new HttpFault('unsupported_expectation', 'The only Expect value known here is 100-continue.');
  }
  return undefined;
}

/** Throws an objection. The body may then come or not, so the connection cannot go on. */
export function refuseBeforeBody(head: Head): void {
  const fault = objection(head);
  if (fault) throw fault;
}

/** Whether the client may be holding its body back until it hears from us. */
export function awaitsGoAhead({ headers, isHttp10 }: Head): boolean {
  return !isHttp10 && Boolean(headers.get('expect'));
}

export function bodyTooLarge(maxBytes: number): HttpFault {
  return new HttpFault(
    'body_too_large',
    `The body exceeds ${maxBytes} bytes, the most that this route takes.`,
  );
}

function requireOnlyChunked(codings: string[]): void {
  if (codings.pop() !== 'chunked' || codings.includes('chunked')) {
    throw new HttpFault('bad_transfer_encoding', 'Transfer-Encoding must name "chunked" once, and last.');
  }
  if (codings.length > 0) {
    throw new HttpFault('unsupported_transfer_coding', 'The only transfer coding known here is "chunked".');
  }
}
