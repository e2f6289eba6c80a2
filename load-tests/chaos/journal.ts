import type { Server } from './cluster.js';

const PROMISED_MS = 10_000;
const GIVE_UP_MS = 30_000;

export interface Call {
  player: string;
  method: string;
  path: string;
  /** A Buffer is sent as it is, and anything else as JSON. */
  body?: unknown;
  idempotencyKey?: string;
  waitMs?: number;
}

export interface Answer {
  /** `unknown` is a lost connection or `outcome_unknown`: either fate is allowed. */
  told: 'done' | 'refused' | 'unknown';
  status?: number;
  text?: string;
  battleId?: string;
  sentAtMs: number;
  endedAtMs: number;
}

export interface Entry extends Answer {
  kind: string;
  /** What the stored row will be known by. */
  key: string;
  idempotencyKey?: string;
}

export interface Event {
  Id: number;
  At: string;
  Kind: string;
  From?: string;
  Amount?: number;
  Tournament?: string;
  Status?: string;
}

/** Makes the calls, and remembers what each client was told. */
export class Journal {
  /** The requests for a battle. */
  readonly battles: Entry[] = [];
  readonly payments: Entry[] = [];
  /** What each player has read. */
  readonly events = new Map<string, Event[]>();
  readonly breaches: string[] = [];
  /** Who has entered each, and how often it was found failed, by its id. */
  readonly tournaments = new Map<string, { entrants: string[]; failures: number }>();
  retries = 0;
  longestOverrunMs = 0;

  async send(server: Server, call: Call): Promise<Answer> {
    const { isRunning, interruptions } = server;
    const sentAtMs = Date.now();
    const answer = await ask(server.process.url, call).catch(() => ({ told: 'unknown' as const, status: 0 }));
    const endedAtMs = Date.now();
    const what = `${call.method} ${call.path}`;
    if (answer.status === 500) this.breaches.push(`${what} got a 500`);
    if (isRunning && server.interruptions === interruptions) {
      const overrunMs = endedAtMs - sentAtMs - (call.waitMs ?? 0);
      this.longestOverrunMs = Math.max(this.longestOverrunMs, overrunMs);
      if (overrunMs > PROMISED_MS) this.breaches.push(`${what} outlasted its wait by ${overrunMs} ms`);
      if (answer.status === 0) this.breaches.push(`${what} got no answer from a running server`);
    }
    return { ...answer, sentAtMs, endedAtMs };
  }

  summary(kinds: string[]) {
    const rows = Object.fromEntries(kinds.map((kind) => [kind, { done: 0, refused: 0, unknown: 0 }]));
    for (const { kind, told } of [...this.battles, ...this.payments]) rows[kind][told]++;
    return rows;
  }
}

export async function ask(url: string, { player, method, path, body, idempotencyKey }: Call) {
  const response = await fetch(url + path, {
    method,
    headers: {
      Authorization: `Bearer ${player}-mtcgToken`,
      ...(idempotencyKey && { 'Idempotency-Key': idempotencyKey }),
    },
    body: Buffer.isBuffer(body) ? body.toString() : JSON.stringify(body),
    signal: AbortSignal.timeout(GIVE_UP_MS),
  });
  const text = await response.text();
  const record = response.headers.get('content-location');
  const battleId = /^\/battles\/([\w-]+)/.exec(record ?? response.headers.get('location') ?? '')?.[1];
  const isOpen = !response.ok && JSON.parse(text).code === 'outcome_unknown';
  const told: Answer['told'] = response.ok ? 'done' : isOpen ? 'unknown' : 'refused';
  return { told, status: response.status, text: record ? '' : text, battleId };
}
