import { LRUCache } from 'lru-cache';
import type { Sql } from '../db/backends/backend.js';
import type { Caller } from '../db/queries/callers.js';
import type { GameList } from '../games/game-list.js';
import type { Catalogue } from '../games/mtcg/bestiary.js';
import type { CardEntry } from '../games/mtcg/entry.js';
import { catalogueOf } from '../games/mtcg/index.js';
import { batched } from '../lib/batch.js';
import type { Metrics } from '../lib/monitor.js';
import { UnderWay } from '../lib/under-way.js';
import { type OwnedCard, readOwnedCards, readStackInSlices, SMALL_STACK } from './queries/cards.js';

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
  /** The species of this server and its plugins. */
  readonly catalogue: Catalogue;
  readonly #stacks = new LRUCache<string, Buffer>({
    maxSize: MAX_STACK_BYTES,
    sizeCalculation: (json) => json.length + 256,
  });
  readonly #decks = new LRUCache<string, Deck>({ max: MAX_DECKS });
  // A read that began after a version was seen gives that version or a later one, so all who saw it may share it.
  readonly #stackMisses = new UnderWay<Buffer>();
  readonly #deckMisses = new UnderWay<Deck>();
  readonly #readStack;
  readonly #readLargeStack;
  readonly #readDeck;

  constructor(db: Sql, games: GameList, metrics: Metrics | undefined) {
    this.catalogue = catalogueOf(games);
    // A player has one place at most in each queue, so players take turns.
    const options = { keyOf: (id: number) => id, metrics };
    this.#readStack = batched((ids: number[]) => readOwnedCards(db, 'stack', ids), {
      kind: 'stack reads',
      maxSize: 32,
      ...options,
    });
    this.#readLargeStack = batched((ids: number[]) => Promise.all(ids.map((id) => readLargeStack(db, id))), {
      kind: 'large stack reads',
      maxSize: 1,
      ...options,
    });
    this.#readDeck = batched((ids: number[]) => readOwnedCards(db, 'deck', ids), {
      kind: 'deck reads',
      maxSize: 256,
      ...options,
    });
  }

  /** The body of `GET /cards`. */
  stackJson({ id, cardsVersion }: Caller): Buffer | Promise<Buffer> {
    return this.#stacks.get(cardsVersion) ?? this.#stackMisses.share(cardsVersion, () => this.#loadStack(id));
  }

  deck({ id, cardsVersion }: Caller): Deck | Promise<Deck> {
    return this.#decks.get(cardsVersion) ?? this.#deckMisses.share(cardsVersion, () => this.#loadDeck(id));
  }

  async #loadStack(ownerId: number): Promise<Buffer> {
    const first = await this.#readStack(ownerId);
    const { version, json } =
      first.cards.length > SMALL_STACK
        ? await this.#readLargeStack(ownerId)
        : { version: first.version, json: listJson([itemsJson(first.cards)]) };
    this.#stacks.set(version, json);
    return json;
  }

  async #loadDeck(ownerId: number): Promise<Deck> {
    const { version, cards } = await this.#readDeck(ownerId);
    const deck = {
      unboosted: { Deck: cards.map(({ card }) => card), Boost: null },
      rowIds: cards.map(({ rowId }) => rowId),
    };
    this.#decks.set(version, deck);
    return deck;
  }
}

async function readLargeStack(db: Sql, ownerId: number): Promise<{ version: string; json: Buffer }> {
  const slices: string[] = [];
  const version = await readStackInSlices(db, ownerId, (cards) => slices.push(itemsJson(cards)));
  return { version, json: listJson(slices) };
}

/** The cards as a JSON list without its brackets. */
function itemsJson(cards: readonly OwnedCard[]): string {
  const items = cards.map(({ card, deckSlot, dealId }) => ({ ...card, InDeck: deckSlot > 0, Deal: dealId }));
  return JSON.stringify(items).slice(1, -1);
}

function listJson(slices: readonly string[]): Buffer {
  // Not `Buffer.from`, whose small buffers would each pin a shared slab for as long as they are cached.
  return Buffer.from(new TextEncoder().encode(`[${slices.filter(Boolean).join()}]\n`).buffer);
}
