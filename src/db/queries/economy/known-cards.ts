import { LRUCache } from 'lru-cache';
import type { CardData } from '../../../games/mtcg/card-data.js';
import type { CardShelf } from './cards.js';

const MAX_CHARACTERS = 8_000_000;
const CHARACTERS_OF_OVERHEAD = 300;

/** For a statement whose rows name cards. A failover, too, may take the store back in time. */
export const EPOCH = '(select concat(epoch, pg_postmaster_start_time()) from store where only_row) as epoch';

/** The cards that lists have shown. A card never changes, but a restore gives its row id to another, in a new epoch. */
export class KnownCards {
  #epoch: string | undefined;
  #shelf = newShelf();

  /** For the cards that these rows name. */
  shelfFor([row]: readonly { epoch: string }[]): CardShelf {
    if (row && row.epoch !== this.#epoch) [this.#epoch, this.#shelf] = [row.epoch, newShelf()];
    return this.#shelf;
  }
}

function newShelf(): CardShelf {
  return new LRUCache<string, readonly CardData[]>({
    maxSize: MAX_CHARACTERS,
    sizeCalculation: (cards) =>
      cards.reduce((sum, { Description }) => sum + Description.length + CHARACTERS_OF_OVERHEAD, 1),
  });
}
