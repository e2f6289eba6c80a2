import { LRUCache } from 'lru-cache';
import type { Situation } from './situation.js';

const MAX_CACHED_CHARACTERS = 16_000_000;
const CHARACTERS_OF_OVERHEAD = 2_000;

/** `situation` is the latest for as long as no notice has come since it was asked for. */
interface Slot {
  situation: Situation | undefined;
  notices: number;
  isFreshAt: number;
}

/** The situations of the battles that were last asked about, and whether this server has heard of anything newer. */
export class SituationCache {
  readonly #slots = new LRUCache<string, Slot>({ maxSize: MAX_CACHED_CHARACTERS, sizeCalculation: sizeOf });

  /** It may be stale. */
  get(id: string): Situation | undefined {
    return this.#slots.get(id)?.situation;
  }

  getIfFresh(id: string): Situation | undefined {
    const slot = this.#slots.get(id);
    return slot && slot.isFreshAt === slot.notices ? slot.situation : undefined;
  }

  /** Call it before the store is asked, so that a notice that overtakes the answer counts. It gives a way to keep that answer. */
  expect(id: string): (situation: Situation) => Situation {
    const slot = this.#slots.get(id) ?? { situation: undefined, notices: 0, isFreshAt: 0 };
    if (!slot.situation) this.#slots.set(id, slot);
    const { notices } = slot;
    return (situation) => {
      // A slot that was dropped has missed notices, and one in its place may have missed this.
      if (this.#slots.peek(id) !== slot) this.markStale(id);
      else if (!(slot.isFreshAt >= notices && slot.situation && isLater(slot.situation, situation))) {
        Object.assign(slot, { situation, isFreshAt: notices });
        this.measureAgain(id);
      }
      return situation;
    };
  }

  /** For a situation that has changed, or has gained a sight. The cache measures only what is new to it. */
  measureAgain(id: string): void {
    const slot = this.#slots.peek(id);
    this.#slots.delete(id);
    if (slot) this.#slots.set(id, slot);
  }

  markStale(id: string): void {
    const slot = this.#slots.peek(id);
    if (slot) slot.notices++;
  }

  clear(): void {
    this.#slots.clear();
  }
}

/** A read may come back after a move that was stored later. */
function isLater(one: Situation, other: Situation): boolean {
  return one.position.number > other.position.number || (one.ending !== null && other.ending === null);
}

function sizeOf({ situation }: Slot): number {
  if (!situation) return CHARACTERS_OF_OVERHEAD;
  const { battle, position, sights } = situation;
  const texts = [
    position.state,
    battle.moves,
    ...sights.flatMap((sight) => sight && [sight.view, sight.moves, sight.board]),
  ];
  return texts.reduce((sum, text) => sum + (text?.length ?? 0), CHARACTERS_OF_OVERHEAD);
}
