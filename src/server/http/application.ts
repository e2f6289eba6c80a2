import { HTTP_FAULTS, HttpFault } from './faults.js';
import type { Head } from './head.js';
import type { Request, Response } from './message.js';

/** Permission for a body to be longer than the usual limit. */
export interface LargeBody {
  maxBytes: number;
  /** The body is not read until this is known. Resolves with the answer if it is turned away. Never rejects. */
  refusal(): Promise<Response | undefined>;
}

/** What the HTTP layer serves. */
export interface Application {
  handle(request: Request): Response | Promise<Response>;
  /** Asked with the head, if the body is chunked or longer than the usual limit. */
  largeBody?(head: Head): LargeBody | undefined;
  /** Words the answer to a fault. `headers` are the request's, if it got that far. */
  refuse(fault: HttpFault, headers?: ReadonlyMap<string, string>): Response;
  /** Hears of bugs and of failures to accept a connection. The server goes on after both. */
  onError(error: unknown): void;
}

/** The application's answer to a fault, or the bare status if wording it fails too. */
export function refusal(app: Application, fault: HttpFault, headers?: ReadonlyMap<string, string>): Response {
  try {
    return app.refuse(fault, headers);
  } catch (error) {
    app.onError(error);
    return { status: HTTP_FAULTS[fault.code].status };
  }
}

/** Reports a bug, and returns the fault that the client sees in its place. */
export function reportBug(app: Application, error: unknown): HttpFault {
  app.onError(error);
  return new HttpFault('handler_failed', 'The server failed on this request. Its log has the cause.');
}
