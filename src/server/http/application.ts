import { HTTP_FAULTS, HttpFault } from './faults.js';
import type { Request, Response } from './message.js';

/** What the HTTP layer serves. */
export interface Application {
  handle(request: Request): Response | Promise<Response>;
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
