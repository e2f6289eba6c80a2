import { type Calls, callsOf } from './calls.js';
import type { Check, Checklist } from './checklist.js';
import type { Edition } from './editions.js';
import { type Asked, exchange, type Heard, type Silence } from './exchange.js';
import type { OwnPaths } from './paths.js';
import type { Answer } from './read-answer.js';
import { Unfulfilled } from './verdicts.js';

const EXCERPT_LENGTH = 200;
const COURSE_KEYS = 'Id Name Damage Bio Image Elo Wins Losses CardToTrade Type MinimumDamage'.split(' ');

export const isAccepted = ({ status }: Answer) => status >= 200 && status < 300;
export const isRefused = ({ status }: Answer) => status >= 400 && status < 500;

interface Target {
  url: URL;
  edition: Edition;
  ownPaths: OwnPaths;
  timeoutSeconds: number;
}

/** The server under test. Whatever goes wrong with a request is thrown as `Unfulfilled`. */
export class Probe {
  readonly calls: Calls;
  slowestMs = 0;
  /** The last request that was accepted, and that would change nothing. */
  safeToRepeat: Asked | undefined;
  readonly #acceptedPlayers = new Set<string | null>();
  /** By method and route: the gist of all its answers, or null once two have differed. */
  readonly #onlyAnswers = new Map<string, string | null>();

  /** @param diagnose Tells more of the cause of a failure. */
  constructor(
    readonly target: Target,
    readonly report: Checklist,
    private readonly diagnose: (probe: Probe, error: Unfulfilled) => Promise<Partial<Unfulfilled>>,
  ) {
    this.calls = callsOf(target.edition, target.ownPaths);
  }

  check(check: Check, work: () => Promise<unknown>): Promise<void> {
    return this.report.check(check, () =>
      work().catch(async (error) => {
        throw error instanceof Unfulfilled ? error.with(await this.diagnose(this, error)) : error;
      }),
    );
  }

  /** A request that is no part of a check, and leaves no trace in the report. */
  async askAside(request: Asked, extraMs = 0): Promise<Heard | Silence> {
    const { url, timeoutSeconds } = this.target;
    const outcome = await exchange(url, request, Number((timeoutSeconds + extraMs / 1000).toFixed(1)));
    return 'cause' in outcome ? outcome : { ...outcome, request };
  }

  /** Gives what came, even if that is no answer. It may take `extraMs` longer than the timeout. */
  async attempt(request: Asked, extraMs = 0): Promise<Heard | Silence> {
    const { method, route, player } = request;
    this.report.requireRoutes([route, `${method} ${route}`]);
    const sentMs = performance.now();
    const outcome = await this.askAside(request, extraMs);
    if ('cause' in outcome) return outcome;
    this.slowestMs = Math.max(this.slowestMs, performance.now() - sentMs);
    if (outcome.flaw) this.report.note(outcome.flaw);
    const isAsBefore = this.hasNeverAnswered(request) || this.hasAlwaysAnswered(outcome);
    this.#onlyAnswers.set(`${method} ${route}`, isAsBefore ? gistOf(outcome) : null);
    if (isAccepted(outcome)) this.#acceptedPlayers.add(player);
    if (isAccepted(outcome) && (method === 'GET' || route === '/sessions')) this.safeToRepeat = request;
    return outcome;
  }

  hasNeverAnswered({ method, route }: Asked): boolean {
    return !this.#onlyAnswers.has(`${method} ${route}`);
  }

  hasAlwaysAnswered(reply: Heard): boolean {
    return this.#onlyAnswers.get(`${reply.request.method} ${reply.request.route}`) === gistOf(reply);
  }

  hasNeverAcceptedToken({ player }: Asked): boolean {
    return player !== null && !this.#acceptedPlayers.has(player);
  }

  async send(request: Asked): Promise<Heard> {
    return heard(request, await this.attempt(request));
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

  /** Sends all at once. Each must be accepted. */
  async allAccepted(
    requests: Asked[],
    attempt = (request: Asked) => this.attempt(request),
  ): Promise<Heard[]> {
    const replies = repliesOf(requests, await Promise.all(requests.map(attempt)));
    const refusal = replies.find(isRefused);
    if (refusal) throw new Unfulfilled('success (2xx) for each', quoteOf(refusal), [requests]);
    return replies;
  }

  /** The status must be in the class of the `usual` ones. Lesser differences are notes. */
  judge(reply: Heard, usual: readonly number[]): void {
    const { status, request, body } = reply;
    const [example = 200] = usual;
    if (Math.floor(status / 100) !== Math.floor(example / 100))
      throw mismatch(`${example < 300 ? 'success (2xx)' : 'a refusal (4xx)'}, such as ${example}`, reply);
    if (!usual.includes(status))
      this.report.note(`${callTitle(request, 'gives')} ${status} where ${example} is usual.`);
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

export function heard(request: Asked, outcome: Heard | Silence): Heard {
  if ('cause' in outcome)
    throw new Unfulfilled('an answer', outcome.got, [[request]]).with({ silence: outcome });
  return outcome;
}

/** An answer without what may differ between two of its kind: the path that it quotes, and any time or id. */
export function gistOf({ status, body, request }: Heard): string {
  return `${status} ${body.replaceAll(request.path, '').replace(/\d+/g, '')}`;
}

/** Equal for like answers of one route. */
export function sameness(reply: Heard): string {
  return `${reply.request.route} ${gistOf(reply)}`;
}

export function callTitle({ method, path }: Asked, what: string): string {
  return `${method} ${path.replace(/[\da-f-]{36}$/, 'ID')} ${what}`;
}

/** The answers to requests that were sent at once, if each was accepted or refused. */
export function repliesOf(requests: Asked[], outcomes: (Heard | Silence)[]): Heard[] {
  const replies = outcomes.filter((outcome) => 'status' in outcome);
  const silence = outcomes.find((outcome) => 'cause' in outcome);
  if (silence) {
    const got = `${replies.length} of them; for another, ${silence.got}`;
    throw new Unfulfilled(`${outcomes.length} answers to requests that are open at once`, got, [
      requests,
    ]).with({ silence });
  }
  const odd = replies.find((reply) => !isAccepted(reply) && !isRefused(reply));
  if (odd)
    throw new Unfulfilled('success (2xx) or a refusal (4xx) for each', quoteOf(odd), [requests]).with({
      reply: odd,
    });
  return replies;
}

export function mismatch(expected: string, reply: Heard): Unfulfilled {
  return new Unfulfilled(expected, quoteOf(reply), [[reply.request]]).with({ reply });
}

export function quoteOf({ status, body }: Answer): string {
  const text = body.trim().replace(/\s+/g, ' ') || 'with no body';
  return `${status} ${text.slice(0, EXCERPT_LENGTH)}${text.length > EXCERPT_LENGTH ? '...' : ''}`;
}
