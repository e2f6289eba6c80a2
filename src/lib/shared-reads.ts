interface Round<Result> {
  /** Settles once the round before has ended. */
  after: Promise<unknown> | undefined;
  result: Promise<Result> | undefined;
  readers: number;
}

/**
 * Lets equal reads share one run. It starts only after all who share it have asked, so its result is stale for
 * none of them. Those who ask while it is under way share the next.
 *
 * @example
 * const page = await reads.share(path, () => readPage(path), (start) => turns.take(playerId, start));
 */
export class SharedReads<Result> {
  /** The latest round of each key, for as long as anyone is in it. */
  readonly #rounds = new Map<string, Round<Result>>();

  /** Each reader is `queued` by itself, and the first to be served runs `read` for all. */
  async share(
    key: string,
    read: () => Promise<Result>,
    queued: (start: () => unknown) => Promise<unknown>,
  ): Promise<Result> {
    const latest = this.#rounds.get(key);
    const round =
      latest && !latest.result
        ? latest
        : { after: latest?.result?.catch(() => {}), result: undefined, readers: 0 };
    this.#rounds.set(key, round);
    round.readers++;
    try {
      if (round.after) await round.after;
      await queued(() => {
        if (round.result) return;
        round.after = undefined;
        round.result = read();
        return round.result;
      });
      return await (round.result as Promise<Result>);
    } finally {
      if (--round.readers === 0 && this.#rounds.get(key) === round) this.#rounds.delete(key);
    }
  }
}
