/** A whole request. The body has arrived and is free of transfer coding. */
export interface Request {
  readonly method: string;
  /** Percent-encoded, without the query. */
  readonly path: string;
  /** As sent, without the `?`. */
  readonly query: string;
  /** Lower-case names, and values with one character for each byte. Repeated headers are joined with commas. */
  readonly headers: ReadonlyMap<string, string>;
  readonly body: Buffer;
  readonly client: Client;
}

/** The connection behind a request. A parked handler keeps this and lets the request go. */
export interface Client {
  readonly address: string;
  /** True once the client has closed or half-closed the connection. */
  readonly hungUp: boolean;
  /** Called once if that happens while the request is unanswered. Cleared with the answer. */
  onHangUp: (() => void) | undefined;
}

/** A long body comes in pieces. It is iterated anew for each client, and no faster than that client reads. */
export type Body = string | Buffer | Pieces;
export type Pieces = AsyncIterable<string | Buffer>;

export const isInPieces = (body: Body | undefined): body is Pieces =>
  typeof body === 'object' && Symbol.asyncIterator in body;

export interface Response {
  status: number;
  /** The whole `Content-Type` value. */
  type?: string;
  body?: Body;
  headers?: Record<string, string>;
}
