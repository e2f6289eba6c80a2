/** Runs a task whenever it is woken, never twice at once. */
export class SerialLoop {
  #timer: NodeJS.Timeout | undefined;
  #running: Promise<void> | undefined;
  #woken = false;
  #stopped = false;

  /** `task` must not reject. */
  constructor(private readonly task: () => Promise<void>) {}

  /** Goes on until `stop` is called. */
  wakeEvery(periodMs: number): this {
    this.#timer = setInterval(() => this.wake(), periodMs);
    return this;
  }

  /** The task starts at least once after this call. */
  wake(): void {
    this.#woken = true;
    this.#running ??= this.#run();
  }

  async stop(): Promise<void> {
    clearInterval(this.#timer);
    this.#stopped = true;
    await this.#running;
  }

  async #run(): Promise<void> {
    // Lets the caller finish, so that all the work that it brings goes in one run.
    await Promise.resolve();
    while (this.#woken && !this.#stopped) {
      this.#woken = false;
      await this.task();
    }
    this.#running = undefined;
  }
}
