import { LRUCache } from 'lru-cache';
import type { Situation } from './situation.js';

const MAX_CACHED_CHARACTERS = 16_000_000;
const CHARACTERS_OF_OVERHEAD = 2_000;

/** `situation` is fresh while the two counts are equal, since no notice has then come after its read. */
interface Slot {
  situation: Situation | undefined;
  notices: number;
  noticesAtRead: number;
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
    return slot && slot.noticesAtRead === slot.notices ? slot.situation : undefined;
  }

  /** Gives a function that keeps the store's answer. Call this before asking, as a notice may overtake the answer. */
  expect(id: string): (situation: Situation) => Situation {
    const slot = this.#slots.get(id) ?? { situation: undefined, notices: 0, noticesAtRead: 0 };
    if (!slot.situation) this.#slots.set(id, slot);
    const { notices } = slot;
    return (situation) => {
      // A dropped slot has missed notices, and a new slot in its place may be older than this answer.
      if (this.#slots.peek(id) !== slot) this.markStale(id);
      else if (!(slot.noticesAtRead >= notices && slot.situation && isLater(slot.situation, situation))) {
        Object.assign(slot, { situation, noticesAtRead: notices });
        this.measureAgain(id);
      }
      return situation;
    };
  }

  /** For a situation that has changed, or has gained a sight. The cache measures an item only as it goes in. */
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
