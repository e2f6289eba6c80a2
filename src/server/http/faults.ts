/** Everything that the HTTP layer refuses by itself. */
export const HTTP_FAULTS = {
  bad_request_line: { status: 400, title: 'Malformed request line' },
  bad_target: { status: 400, title: 'Malformed request target' },
  bad_header: { status: 400, title: 'Malformed header' },
  control_byte_in_head: { status: 400, title: 'Control byte in the request head' },
  missing_host: { status: 400, title: 'Missing Host header' },
  repeated_host: { status: 400, title: 'More than one Host header' },
  bad_content_length: { status: 400, title: 'Malformed Content-Length' },
  ambiguous_body_length: { status: 400, title: 'Ambiguous body length' },
  bad_transfer_encoding: { status: 400, title: 'Malformed Transfer-Encoding' },
  bad_chunk: { status: 400, title: 'Malformed chunk' },
  incomplete_request: { status: 400, title: 'Incomplete request' },
  head_timeout: { status: 408, title: 'Request head too slow' },
  body_timeout: { status: 408, title: 'Request body too slow' },
  body_too_large: { status: 413, title: 'Request body too large' },
  chunk_extras_too_large: { status: 413, title: 'Chunk extensions or trailers too large' },
  target_too_long: { status: 414, title: 'Request target too long' },
  unsupported_content_encoding: { status: 415, title: 'Unsupported Content-Encoding' },
  unsupported_expectation: { status: 417, title: 'Unsupported expectation' },
  head_too_large: { status: 431, title: 'Request head too large' },
  too_many_headers: { status: 431, title: 'Too many headers' },
  handler_failed: { status: 500, title: 'Internal server error' },
  unknown_method: { status: 501, title: 'Unknown method' },
  unsupported_transfer_coding: { status: 501, title: 'Unsupported transfer coding' },
  too_many_connections: { status: 503, title: 'Too many connections' },
  too_much_input: { status: 503, title: 'Too many uploads at once' },
  unsupported_http_version: { status: 505, title: 'Unsupported HTTP version' },
} as const satisfies Record<string, { status: number; title: string }>;

/** The message names the cause. It never repeats what was sent, which may hold a token. */
export class HttpFault extends Error {
  override readonly name = 'HttpFault';

  constructor(
    readonly code: keyof typeof HTTP_FAULTS,
    detail: string,
  ) {
    super(detail);
  }
}

export function tooSlow(part: 'head' | 'body', limitMs: number): HttpFault {
  const what = part === 'head' ? 'headers' : 'body';
  return new HttpFault(`${part}_timeout`, `The ${what} took over ${limitMs / 1000} s to arrive.`);
}

export function tooMuchInput(): HttpFault {
  return new HttpFault('too_much_input', 'The server has no room for this request now. Try again shortly.');
}
