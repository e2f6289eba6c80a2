import { DEMANDS, type DemandName } from './demands.js';
import type { CheckLine, ReportWriter } from './report.js';
import { Blocked, type FailedCheck, Undecided, Unfulfilled } from './verdicts.js';

export interface Check {
  title: string;
  demand: DemandName;
  /** What must hold for this check, besides what its demand needs. */
  needs?: DemandName[] | undefined;
}

export interface Passed {
  /** Shown after the title. */
  figures?: string;
  /** The one answer that the pass rests on. */
  answer?: string;
}

/** Runs checks, and skips those that build on a failure. So each cause gives one failure. */
export class Checklist {
  readonly #lines: CheckLine[] = [];
  /** A section is written when it ends, since a later check can show that a pass meant nothing. */
  #written = 0;
  #section = '';
  readonly #failures = new Map<DemandName, FailedCheck>();
  /** By demand or by route: the failure that keeps others from building on it. */
  readonly #obstacles = new Map<string, FailedCheck>();
  #lostServer: FailedCheck | undefined;
  readonly #noted = new Set<string>();
  readonly #newNotes: string[] = [];

  constructor(private readonly writer: ReportWriter) {}

  get hasBegun(): boolean {
    return this.#lines.length > 0;
  }

  get hasFailed(): boolean {
    return this.#failures.size > 0;
  }

  section(title: string): void {
    this.#flush();
    this.#section = title;
    this.writer.heading(title);
  }

  /** Shown under the check that is running, and only once for a topic. */
  note(text: string, topic = text): void {
    if (!this.#noted.has(topic)) this.#newNotes.push(text);
    this.#noted.add(topic);
  }

  /** Ends the running check if one of these routes was found missing. */
  requireRoutes(routes: readonly string[]): void {
    for (const route of routes) {
      const failure = this.#obstacles.get(route);
      if (failure) throw new Blocked(failure);
    }
  }

  /** `work` may give a `Passed`. */
  async check(check: Check, work: () => Promise<unknown>): Promise<void> {
    const line = await this.#judge(check, work);
    this.#lines.push({
      section: this.#section,
      title: check.title,
      notes: this.#newNotes.splice(0),
      ...line,
    });
  }

  finish(): void {
    this.#flush();
    this.writer.summary(this.#lines);
  }

  async #judge({ title, demand, needs = [] }: Check, work: () => Promise<unknown>) {
    const obstacle = this.#lostServer ?? this.#obstacleTo([demand, ...needs]);
    if (obstacle) return this.#skip(demand, obstacle);
    const sameFailure = this.#failures.get(demand);
    if (sameFailure) return { verdict: 'skipped', failure: sameFailure } as const;
    try {
      return { verdict: 'passed', ...((await work()) as Passed | undefined) } as const;
    } catch (error) {
      if (error instanceof Blocked) return this.#skip(demand, error.failure);
      if (error instanceof Unfulfilled)
        return this.#fail(
          error.demand === 'setUp' ? `preparing for: ${title}` : title,
          error.demand ?? demand,
          error,
        );
      if (!(error instanceof Undecided)) throw error;
      const explanation = this.#obstacleTo(DEMANDS[demand].explainedBy);
      return explanation
        ? this.#skip(demand, explanation)
        : ({ verdict: 'undecided', why: error.message } as const);
    }
  }

  #obstacleTo(demands: readonly DemandName[] = []): FailedCheck | undefined {
    for (const demand of demands) {
      const obstacle = this.#obstacles.get(demand) ?? this.#obstacleTo(DEMANDS[demand].needs);
      if (obstacle) return obstacle;
    }
    return undefined;
  }

  #skip(demand: DemandName, failure: FailedCheck) {
    this.#obstacles.set(demand, failure);
    return { verdict: 'skipped', failure } as const;
  }

  #fail(title: string, demand: DemandName, error: Unfulfilled) {
    const { must, hint, explainedBy } = DEMANDS[demand];
    const { lostRoutes = [], isServerLost, emptyAnswer } = error;
    const hasOwnCause = isServerLost || lostRoutes.length > 0;
    const earlier = hasOwnCause ? undefined : (this.#failures.get(demand) ?? this.#obstacleTo(explainedBy));
    const failure = earlier ?? { title, problem: error.problem ?? must, hint: error.hint ?? hint, error };

    if (!error.isHarmless) this.#obstacles.set(demand, failure);
    for (const route of lostRoutes) this.#obstacles.set(route, failure);
    if (isServerLost) this.#lostServer = failure;
    for (const line of this.#lines.slice(this.#written)) {
      if (emptyAnswer && line.verdict === 'passed' && line.answer === emptyAnswer)
        Object.assign(line, { verdict: 'skipped', failure, notes: [] });
    }
    if (earlier) return { verdict: 'skipped', failure } as const;
    this.#failures.set(demand, failure);
    return { verdict: 'failed', failure } as const;
  }

  #flush(): void {
    this.writer.lines(this.#lines.slice(this.#written));
    this.#written = this.#lines.length;
  }
}
