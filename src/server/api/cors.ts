import type { Response } from '../http/message.js';

const EXPOSED = 'Link, Location, Content-Location, Retry-After';

export const PREFLIGHT_HEADERS = {
  'Access-Control-Allow-Methods': 'GET, HEAD, POST, PUT, DELETE',
  'Access-Control-Allow-Headers': 'Authorization, Content-Type, Idempotency-Key',
  'Access-Control-Max-Age': '7200',
};

/** Lets a page from one of the `allowed` origins read the response. */
export function withCors(
  response: Response,
  allowed: readonly string[],
  origin: string | undefined,
): Response {
  if (allowed.length === 0) return response;
  const match = allowed.find((candidate) => candidate === '*' || candidate === origin);
  const grant = match && { 'Access-Control-Allow-Origin': match, 'Access-Control-Expose-Headers': EXPOSED };
  const Vary = response.headers?.Vary ? `${response.headers.Vary}, Origin` : 'Origin';
  return { ...response, headers: { ...response.headers, Vary, ...grant } };
}
