import type { Socket } from 'node:net';
import { type LargeBody, refusal, reportBug } from './application.js';
import { HttpFault, tooMuchInput, tooSlow } from './faults.js';
import { type Head, wantsKeepAlive } from './head.js';
import { awaitsGoAhead, bodyLength, objection, refuseBeforeBody } from './head-checks.js';
import { type Client, isInPieces, type Pieces, type Response } from './message.js';
import { RequestReader } from './request-reader.js';
import type { ServerState } from './server-state.js';
import { writeContinue, writeHead, writePieces, writeResponse } from './write-response.js';

/** idle → head → body → running → parked → sending → idle or closing. Most requests skip most of them. */
type Phase = 'idle' | 'head' | 'body' | 'running' | 'parked' | 'sending' | 'closing';

/** A paused socket still takes one more read from the kernel. */
const READ_BYTES = 64 * 1024;

/** One socket's requests, run one at a time. While a handler is pending, nothing of its request is kept. */
export class Connection implements Client {
  hungUp = false;
  onHangUp: (() => void) | undefined;
  #phase: Phase = 'head';
  #deadlineMs: number;
  /** Exists only while there is input that has not become a request. */
  #reader: RequestReader | undefined;
  #keepAlive = true;
  #headOnly = false;
  #isHttp10 = false;
  #wasAnswerLarge = false;

  constructor(
    private readonly socket: Socket,
    private readonly server: ServerState,
  ) {
    this.#deadlineMs = server.nowMs + server.limits.headMs;
  }

  get address(): string {
    return this.socket.remoteAddress ?? '';
  }

  get #awaitsRequest(): boolean {
    return this.#phase === 'idle' || this.#phase === 'head' || this.#phase === 'body';
  }

  get #mayWork(): boolean {
    return this.#awaitsRequest && !this.#reader?.awaits;
  }

  receive(chunk: Buffer): void {
    if (!this.#keepAlive) {
      // Even input that is thrown away takes time to read.
      this.socket.pause();
      this.server.backlog.add(this);
      return;
    }
    this.#reader ??= new RequestReader(this.server.limits);
    this.#reader.push(chunk);
    if (this.#reader.isCostly || this.#wasAnswerLarge) this.#queueInput();
    this.advance();
  }

  /** Serves one request if it is whole, then settles what the connection waits for and what it holds. */
  advance(): void {
    try {
      if (this.#mayWork && this.#reader) this.#serveNext(this.#reader);
    } catch (error) {
      this.#abort(error instanceof HttpFault ? error : reportBug(this.server.app, error));
    }
    if (this.#mayWork) this.#awaitInput();
    this.#regulate();
  }

  serveNext(): void {
    if (this.#reader?.awaits === 'backlog') this.#reader.awaits = undefined;
    this.advance();
    if (this.server.nowMs <= this.#deadlineMs) return;
    const phase = this.#phase;
    if (phase === 'head' || phase === 'body') this.refuse(tooSlow(phase, this.server.limits[`${phase}Ms`]));
    else if (phase !== 'running') this.destroy();
  }

  /** The client has sent all that it will. It may still be listening. */
  hangUp(): void {
    const notify = this.onHangUp;
    this.hungUp = true;
    this.onHangUp = undefined;
    try {
      notify?.();
    } catch (error) {
      this.server.app.onError(error);
    }
    this.advance();
  }

  checkDeadline(): void {
    if (this.server.nowMs <= this.#deadlineMs) return;
    if (this.#phase === 'running') {
      this.#enter('parked', Number.POSITIVE_INFINITY);
      this.#regulate();
    } else {
      // Thousands may run out of time in one sweep.
      this.server.backlog.add(this);
    }
  }

  /** Answers with a fault and closes. */
  refuse(fault: HttpFault): void {
    this.#abort(fault);
    this.#regulate();
  }

  shedInput(): void {
    if (this.#awaitsRequest) this.#abort(tooMuchInput());
    else this.#ignoreInput();
    this.#regulate();
  }

  destroy(): void {
    // A reset also frees what the kernel holds for a client that does not read.
    if (this.#phase === 'sending' && !this.socket.destroyed) this.socket.resetAndDestroy();
    else this.socket.destroy();
    this.#phase = 'closing';
    this.#ignoreInput();
    this.server.input.hold(this, 0);
    this.server.output.hold(this, 0);
  }

  #serveNext(reader: RequestReader): void {
    const isNew = reader.head === undefined;
    const head = reader.head ?? reader.readHead();
    if (head === undefined) return;
    if (isNew && !this.#admitBody(reader, head)) return;
    const body = reader.readBody();
    if (isNew && body === undefined) refuseBeforeBody(head);
    if (reader.wasInterrupted) this.#queueInput();
    if (body === undefined) return;
    if (reader.isEmpty) this.#reader = undefined;
    if (!wantsKeepAlive(head)) this.#ignoreInput();
    this.#headOnly = head.method === 'HEAD';
    this.#isHttp10 = head.isHttp10;
    this.#run(head, body);
  }

  /** False while the application decides on a large body. */
  #admitBody(reader: RequestReader, head: Head): boolean {
    const { app, limits } = this.server;
    const length = bodyLength(head);
    const large = length === 'chunked' || length > limits.bodyBytes ? app.largeBody?.(head) : undefined;
    reader.expectBody(length, large?.maxBytes ?? limits.bodyBytes);
    if (large || awaitsGoAhead(head)) refuseBeforeBody(head);
    if (large) void this.#awaitAdmission(reader, head, large);
    else if (awaitsGoAhead(head)) writeContinue(this.socket);
    return !large;
  }

  async #awaitAdmission(reader: RequestReader, head: Head, large: LargeBody): Promise<void> {
    reader.awaits = 'admission';
    this.#enter('body', this.server.limits.bodyMs);
    const response = await large.refusal();
    if (this.#reader !== reader) return;
    reader.awaits = undefined;
    if (response) {
      this.#headOnly = false;
      this.#ignoreInput();
      this.#send(response);
    } else if (awaitsGoAhead(head)) writeContinue(this.socket);
    this.advance();
  }

  #queueInput(): void {
    if (!this.#reader || !this.#awaitsRequest) return;
    this.#reader.awaits ??= 'backlog';
    this.server.backlog.add(this);
  }

  #run(head: Head, body: Buffer): void {
    const { server } = this;
    const { method, path, query, headers } = head;
    this.#enter('running', server.limits.parkMs);
    const fault = objection(head) ?? (server.admitBody(body.length) ? undefined : tooMuchInput());
    if (fault) {
      this.#send(refusal(server.app, fault, headers));
      return;
    }
    let outcome: Response | Promise<Response>;
    try {
      outcome = server.app.handle({ method, path, query, headers, body, client: this });
    } catch (error) {
      outcome = Promise.reject(error);
    }
    if (outcome instanceof Promise) {
      // Bound methods, because a closure here would keep the request alive.
      outcome.then(this.#fulfil.bind(this, body.length), this.#reject.bind(this, body.length));
    } else {
      server.releaseBody(body.length);
      this.#send(outcome);
    }
  }

  #fulfil(bodyBytes: number, response: Response): void {
    this.server.releaseBody(bodyBytes);
    try {
      this.#send(response);
    } catch (error) {
      this.#abort(reportBug(this.server.app, error));
    }
    this.advance();
  }

  #reject(bodyBytes: number, error: unknown): void {
    this.server.releaseBody(bodyBytes);
    this.refuse(reportBug(this.server.app, error));
  }

  #abort(fault: HttpFault): void {
    const head = this.#reader?.head;
    if (this.#awaitsRequest) this.#headOnly = head?.method === 'HEAD';
    this.#ignoreInput();
    this.#send(refusal(this.server.app, fault, head?.headers));
  }

  #send(response: Response): void {
    const { socket, server } = this;
    this.onHangUp = undefined;
    if (server.isShuttingDown || (this.hungUp && !this.#reader)) this.#ignoreInput();
    if (isInPieces(response.body)) return void this.#sendInPieces(response, response.body);
    this.#wasAnswerLarge = (response.body?.length ?? 0) > server.limits.promptAnswerBytes;
    if (socket.writable) writeResponse(socket, response, this.#keepAlive, this.#headOnly);
    this.#awaitFlush();
  }

  async #sendInPieces(response: Response, body: Pieces): Promise<void> {
    const { socket, server } = this;
    const isChunked = !this.#isHttp10;
    if (!isChunked) this.#ignoreInput();
    // Only the time in which a piece waits for the client is limited.
    const setWaiting = (isWaiting: boolean) =>
      this.#enter('sending', isWaiting ? server.limits.sendMs : Number.POSITIVE_INFINITY);
    setWaiting(false);
    try {
      if (socket.writable) writeHead(socket, response, this.#keepAlive, isChunked);
      if (!this.#headOnly) await server.streams.add(() => writePieces(socket, body, isChunked, setWaiting));
      this.#awaitFlush();
      this.advance();
    } catch (error) {
      // It is too late for a status, and a reset keeps the client from taking the part for the whole.
      server.app.onError(error);
      this.destroy();
    }
  }

  #awaitFlush(): void {
    const { socket, server } = this;
    if (!socket.writable) {
      this.destroy();
    } else if (socket.writableLength === 0) {
      this.#finishAnswer();
    } else {
      this.#enter('sending', server.limits.sendMs);
      // An empty write calls back when everything before it has left. 'drain' fires only for large backlogs.
      socket.write('', this.#flushed.bind(this));
      server.output.hold(this, socket.writableLength);
    }
  }

  #flushed(error?: Error | null): void {
    if (error || this.#phase !== 'sending') return;
    this.server.output.hold(this, 0);
    this.#finishAnswer();
    this.advance();
  }

  #finishAnswer(): void {
    this.#enter(
      this.#keepAlive ? 'idle' : 'closing',
      this.server.limits[this.#keepAlive ? 'idleMs' : 'lingerMs'],
    );
    if (this.#keepAlive) this.#queueInput();
    else this.socket.end();
  }

  #awaitInput(): void {
    const { limits, isShuttingDown } = this.server;
    if (this.#reader === undefined || this.#reader.isEmpty) {
      this.#reader = undefined;
      if (this.hungUp || isShuttingDown) this.destroy();
    } else if (this.hungUp) {
      this.#abort(new HttpFault('incomplete_request', 'The connection ended in the middle of a request.'));
    } else if (this.#reader.head) {
      if (this.#phase !== 'body') this.#enter('body', limits.bodyMs);
    } else if (this.#phase !== 'head') {
      this.#enter('head', limits.headMs);
    }
  }

  /** Bounds read-ahead. A parked connection never pauses: its hang-up comes behind the unread bytes. */
  #regulate(): void {
    const { limits, input } = this.server;
    const unreadBytes = this.#reader?.unreadBytes ?? 0;
    if (this.#phase === 'parked' && unreadBytes > limits.parkedReadAheadBytes) this.#ignoreInput();
    const isBusy = this.#phase === 'running' || this.#reader?.awaits;
    const isFull = this.#phase === 'sending' || (isBusy && unreadBytes > limits.readAheadBytes);
    const pauses = isFull && this.#reader !== undefined;
    if (pauses) this.socket.pause();
    else if (this.socket.isPaused()) this.socket.resume();
    input.hold(this, (this.#reader?.heldBytes ?? 0) + (pauses ? READ_BYTES : 0));
  }

  /** Makes the coming answer the last. */
  #ignoreInput(): void {
    this.#keepAlive = false;
    this.#reader = undefined;
  }

  #enter(phase: Phase, forMs: number): void {
    this.#phase = phase;
    this.#deadlineMs = this.server.nowMs + forMs;
  }
}
