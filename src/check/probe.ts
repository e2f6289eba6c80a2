import { type Calls, callsOf } from './calls.js';
import type { Edition } from './editions.js';
import { type Asked, exchange, type Silence } from './exchange.js';
import type { Answer } from './read-answer.js';
import { type Checklist, Unfulfilled } from './report.js';

const EXCERPT_LENGTH = 200;
const COURSE_KEYS = 'Id Name Damage Bio Image Elo Wins Losses CardToTrade Type MinimumDamage'.split(' ');

export type Heard = Answer & { request: Asked };

export const isAccepted = ({ status }: Answer) => status >= 200 && status < 300;
export const isRefused = ({ status }: Answer) => status >= 400 && status < 500;

/** The server under test. Whatever goes wrong with a request is thrown as `Unfulfilled`. */
export class Probe {
  readonly calls: Calls;

  constructor(
    readonly url: URL,
    readonly edition: Edition,
    readonly report: Checklist,
    private readonly timeoutSeconds: number,
  ) {
    this.calls = callsOf(edition);
  }

  /** The one that does not throw. */
  async attempt(request: Asked): Promise<Heard | Silence> {
    const outcome = await exchange(this.url, request, this.timeoutSeconds);
    if ('cause' in outcome) return outcome;
    if (outcome.flaw) this.report.note(outcome.flaw);
    return { ...outcome, request };
  }

  async send(request: Asked): Promise<Heard> {
    const outcome = await this.attempt(request);
    if ('cause' in outcome) throw new Unfulfilled('an answer', outcome.got, [[request]], outcome.cause);
    return outcome;
  }

  async accepted(request: Asked): Promise<Heard> {
    const reply = await this.send(request);
    if (!isAccepted(reply)) throw mismatch('success (2xx)', reply);
    return reply;
  }

  /** Sends all at once. Each must be accepted or refused. */
  async atOnce(requests: Asked[]): Promise<Heard[]> {
    return repliesOf(requests, await Promise.all(requests.map((request) => this.attempt(request))));
  }

  async allAccepted(requests: Asked[]): Promise<Heard[]> {
    const replies = await this.atOnce(requests);
    const refusal = replies.find(isRefused);
    if (refusal) throw new Unfulfilled('success (2xx) for each', quoteOf(refusal), [requests]);
    return replies;
  }

  /** The status must be in the class of `usual`, which is what mtcg answers. Lesser differences are notes. */
  judge(reply: Heard, usual: number): void {
    const { status, request, body } = reply;
    if (Math.floor(status / 100) !== Math.floor(usual / 100))
      throw mismatch(`${usual < 300 ? 'success (2xx)' : 'a refusal (4xx)'}, such as ${usual}`, reply);
    if (status !== usual)
      this.report.note(`${request.method} ${request.path} gives ${status} where mtcg gives ${usual}.`);
    if (!isAccepted(reply)) return;
    for (const [, key = ''] of body.matchAll(/"(\w+)"\s*:/g)) {
      const usualKey = COURSE_KEYS.find(
        (known) => known !== key && known.toLowerCase() === key.toLowerCase(),
      );
      if (usualKey)
        this.report.note(
          `Keys differ in letter case from the course's, as "${key}" from "${usualKey}".`,
          'keys',
        );
    }
  }
}

/** The answers to requests that were sent at once, if each was accepted or refused. */
export function repliesOf(requests: Asked[], outcomes: (Heard | Silence)[]): Heard[] {
  const replies = outcomes.filter((outcome) => 'status' in outcome);
  const silence = outcomes.find((outcome) => 'cause' in outcome);
  if (silence) {
    const got = `${replies.length} of them; for another, ${silence.got}`;
    throw new Unfulfilled(
      `${outcomes.length} answers to requests that are open at once`,
      got,
      [requests],
      silence.cause,
    );
  }
  const odd = replies.find((reply) => !isAccepted(reply) && !isRefused(reply));
  if (odd) throw new Unfulfilled('success (2xx) or a refusal (4xx) for each', quoteOf(odd), [requests]);
  return replies;
}

export function mismatch(expected: string, reply: Heard): Unfulfilled {
  return new Unfulfilled(expected, quoteOf(reply), [[reply.request]]);
}

export function quoteOf({ status, body }: Answer): string {
  const text = body.trim().replace(/\s+/g, ' ') || 'with no body';
  return `${status} ${text.slice(0, EXCERPT_LENGTH)}${text.length > EXCERPT_LENGTH ? '...' : ''}`;
}
