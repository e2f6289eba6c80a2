/** Lets all who ask for the same thing while it is being done share that one run. */
export class UnderWay<Result> {
  readonly #runs = new Map<string, Promise<Result>>();

  share(key: string, start: () => Promise<Result>): Promise<Result> {
    const run = this.#runs.get(key) ?? start().finally(() => this.#runs.delete(key));
    this.#runs.set(key, run);
    return run;
  }
}
