import { DatabaseUnavailable, OutcomeUnknown, Overloaded, PlayFailed } from '../../lib/errors.js';
import { printable } from '../../lib/printable.js';
import { REFUSALS, Refusal } from '../../lib/refusal.js';
import { HTTP_FAULTS, HttpFault } from '../http/faults.js';
import type { Response } from '../http/message.js';

export const ERRORS = { ...HTTP_FAULTS, ...REFUSALS };
export const PROBLEM_TYPE = 'application/problem+json';

const HEADERS_BY_STATUS: Record<number, Record<string, string>> = {
  401: { 'WWW-Authenticate': 'Bearer realm="mtcg"' },
  429: { 'Retry-After': '1' },
  503: { 'Retry-After': '1' },
};

/** What a client is told of an error. The database's own words stay in the log: they may name hosts. */
export function refusalFor(error: unknown, lookAt = 'the resource'): Refusal | HttpFault {
  if (error instanceof Refusal) return error;
  if (error instanceof Overloaded) return new Refusal('overloaded', `${error.message} Nothing was changed.`);
  if (error instanceof PlayFailed)
    return new Refusal('play_failed', `Nothing counts. The cause: ${error.shown}`);
  if (error instanceof DatabaseUnavailable) {
    return new Refusal('database_unavailable', 'The database cannot do this now. Nothing was changed.');
  }
  if (error instanceof OutcomeUnknown) {
    return new Refusal(
      'outcome_unknown',
      `The database stopped answering, and this request may or may not have taken effect. Check ${lookAt} before you repeat it.`,
    );
  }
  return new HttpFault('handler_failed', 'The server failed. Its log has the cause.');
}

/** RFC 9457. */
export function problem(cause: Refusal | HttpFault): Response {
  const { code, message } = cause;
  const { status, title } = ERRORS[code];
  const type = `urn:mtcg:problem:${code}`;
  return {
    status,
    type: `${PROBLEM_TYPE}; charset=utf-8`,
    body: `${JSON.stringify({ status, title, code, detail: printable(message), type })}\n`,
    headers: { ...HEADERS_BY_STATUS[status], ...(cause instanceof Refusal && cause.headers) },
  };
}
