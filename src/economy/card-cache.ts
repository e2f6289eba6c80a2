import { LRUCache } from 'lru-cache';
import type { Sql } from '../db/backends/backend.js';
import type { Caller } from '../db/callers.js';
import { readOwnedCards } from '../db/cards.js';
import type { CardEntry } from '../games/mtcg/entry.js';
import { batched } from '../lib/batch.js';
import type { Metrics } from '../lib/monitor.js';

const MAX_STACK_BYTES = 32 * 1024 * 1024;
const MAX_DECKS = 10_000;

interface Deck {
  unboosted: CardEntry;
  rowIds: readonly number[];
}

/**
 * Stacks and decks by their owner's `cardsVersion`. It is never stale and needs no invalidation: each request
 * reads the version with its token, and the database renews it with every change, on any server.
 */
export class CardCache {
  readonly #stacks = new LRUCache<string, Buffer>({
    maxSize: MAX_STACK_BYTES,
    sizeCalculation: (json) => json.length + 256,
  });
  readonly #decks = new LRUCache<string, Deck>({ max: MAX_DECKS });
  readonly #readStack;
  readonly #readDeck;

  constructor(db: Sql, metrics: Metrics | undefined) {
    this.#readStack = batched((ids: number[]) => readOwnedCards(db, 'stack', ids), {
      kind: 'stack reads',
      maxSize: 32,
      metrics,
    });
    this.#readDeck = batched((ids: number[]) => readOwnedCards(db, 'deck', ids), {
      kind: 'deck reads',
      maxSize: 256,
      metrics,
    });
  }

  /** The body of `GET /cards`. */
  async stackJson(caller: Caller): Promise<Buffer> {
    const cached = this.#stacks.get(caller.cardsVersion);
    if (cached) return cached;
    const { version, cards } = await this.#readStack(caller.id);
    const stack = cards.map(({ card, deckSlot, dealId }) => ({
      ...card,
      InDeck: deckSlot > 0,
      Deal: dealId,
    }));
    // Not `Buffer.from`, whose small buffers would each pin a shared slab for as long as they are cached.
    const json = Buffer.from(new TextEncoder().encode(`${JSON.stringify(stack)}\n`).buffer);
    this.#stacks.set(version, json);
    return json;
  }

  async deck(caller: Caller): Promise<Deck> {
    const cached = this.#decks.get(caller.cardsVersion);
    if (cached) return cached;
    const { version, cards } = await this.#readDeck(caller.id);
    // A burst from one player misses all at once, and its tickets should still share one copy.
    const deck = this.#decks.get(version) ?? {
      unboosted: { Deck: cards.map(({ card }) => card), Boost: null },
      rowIds: cards.map(({ rowId }) => rowId),
    };
    this.#decks.set(version, deck);
    return deck;
  }
}
