import { LRUCache } from 'lru-cache';
import { MIB } from '../../sandbox/limits.js';
import { buffersOf, type RestingBattle } from './jobs.js';
import type { Owner } from './shares.js';

const MAX_BYTES = 256 * MIB;
/** So one owner's battles cannot push out everybody else's. */
const MAX_BYTES_OF_AN_OWNER = MAX_BYTES / 2;
/** Stands for all but the bot's memory: the position, the output and the memo. */
const OTHER_BYTES = MIB / 4;
/** Nobody says when a battle ends by a player's move or clock, so an idle owner's battles are dropped after this long. */
const KEPT_MS = 10 * 60_000;

export interface Kept {
  resting: RestingBattle;
  /** The processor's time that each seat's bot has had. */
  botsMs: [number, number];
}

const sizeOf = ({ resting }: Kept) =>
  buffersOf(resting).reduce((sum, { byteLength }) => sum + byteLength, OTHER_BYTES);

/** The battles whose bots wait for a player. Dropping one loses nothing but the time to play it again. */
export class RestingBattles {
  readonly #byOwner = new LRUCache<Owner, LRUCache<string, Kept>>({
    maxSize: MAX_BYTES,
    sizeCalculation: ({ calculatedSize }) => calculatedSize + 1,
    ttl: KEPT_MS,
    ttlAutopurge: true,
  });

  /** The battle is no longer kept afterwards, as its memory goes to a thread. */
  take(owner: Owner, battle: string): Kept | undefined {
    const kept = this.#byOwner.get(owner)?.get(battle);
    if (kept) this.#change(owner, (battles) => battles.delete(battle));
    return kept;
  }

  keep(owner: Owner, battle: string, kept: Kept): void {
    this.#change(owner, (battles) => battles.set(battle, kept));
  }

  #change(owner: Owner, change: (battles: LRUCache<string, Kept>) => unknown): void {
    const battles =
      this.#byOwner.get(owner) ??
      new LRUCache<string, Kept>({ maxSize: MAX_BYTES_OF_AN_OWNER, sizeCalculation: sizeOf });
    // Its size is worked out only as it goes in.
    this.#byOwner.delete(owner);
    change(battles);
    if (battles.size > 0) this.#byOwner.set(owner, battles);
  }
}
