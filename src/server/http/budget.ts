/** Shedding goes this far below the limit, so that one sort makes room for a while. */
const LOW_WATER = 0.75;

/** Memory shared by many holders. When it runs out, those who hold the most are shed. */
export class Budget<Holder> {
  readonly #held = new Map<Holder, number>();
  #totalBytes = 0;

  constructor(
    private readonly limitBytes: number,
    private readonly shed: (holder: Holder) => void,
  ) {}

  /** Records all that a holder has now. That may shed anyone, this holder too. */
  hold(holder: Holder, bytes: number): void {
    if (bytes === 0 && this.#totalBytes === 0) return;
    const growthBytes = bytes - (this.#held.get(holder) ?? 0);
    if (growthBytes === 0) return;
    this.#totalBytes += growthBytes;
    if (bytes === 0) this.#held.delete(holder);
    else this.#held.set(holder, bytes);
    if (growthBytes > 0 && this.#totalBytes > this.limitBytes) this.#shedLargest();
  }

  #shedLargest(): void {
    for (const [holder] of [...this.#held].sort((a, b) => b[1] - a[1])) {
      if (this.#totalBytes <= this.limitBytes * LOW_WATER) return;
      this.hold(holder, 0);
      this.shed(holder);
    }
  }
}
