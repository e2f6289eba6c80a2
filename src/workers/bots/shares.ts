/** Whoever has caused some work: a player by their id, or a tournament. */
export type Owner = number | string;

interface Account {
  /** The time used, minus the start time of each running piece of work. `usedMs` adds the present time for each. */
  bookedMs: number;
  running: number;
  waiters: (() => void)[];
}

const usedMs = ({ bookedMs, running }: Account, nowMs: number) => bookedMs + running * nowMs;

/**
 * Shares some threads evenly by time. When one comes free, it goes to the waiting owner who has had the least. So an owner
 * gains nothing by asking for many pieces of work, or for long ones.
 */
export class Shares<Thread> {
  readonly #accounts = new Map<Owner, Account>();
  /** The last is used first, so that a thread is started only when it is needed. */
  readonly #free: Thread[];
  /** The time used by the owner who was served last. A newcomer begins there, since staying away earns no credit. */
  #levelMs = 0;

  /** @param spared How many threads are to stay free for now. It must leave one. */
  constructor(
    readonly threads: readonly Thread[],
    private readonly mostForAnOwner: number,
    private readonly spared = () => 0,
  ) {
    this.#free = [...threads];
  }

  take<Result>(owner: Owner, work: (thread: Thread) => Promise<Result>): Promise<Result> {
    const account = this.#accounts.get(owner) ?? { bookedMs: this.#levelMs, running: 0, waiters: [] };
    this.#accounts.set(owner, account);
    return new Promise((resolve) => {
      account.waiters.push(() => resolve(this.#run(account, work)));
      this.#serve();
    });
  }

  async #run<Result>(account: Account, work: (thread: Thread) => Promise<Result>): Promise<Result> {
    const thread = this.#free.pop() as Thread;
    account.running++;
    account.bookedMs -= performance.now();
    try {
      return await work(thread);
    } finally {
      account.running--;
      account.bookedMs += performance.now();
      this.#free.push(thread);
      this.#serve();
    }
  }

  #serve(): void {
    const nowMs = performance.now();
    const isIdle = this.#free.length === this.threads.length;
    let next: Account | undefined;
    for (const [owner, account] of this.#accounts) {
      const { running, waiters } = account;
      if (running + waiters.length === 0 && (isIdle || account.bookedMs <= this.#levelMs))
        this.#accounts.delete(owner);
      const isReady = waiters.length > 0 && running < this.mostForAnOwner;
      if (isReady && !(next && usedMs(next, nowMs) <= usedMs(account, nowMs))) next = account;
    }
    if (!next || this.#free.length <= this.spared()) return;
    this.#levelMs = Math.max(this.#levelMs, usedMs(next, nowMs));
    next.waiters.shift()?.();
    this.#serve();
  }
}
