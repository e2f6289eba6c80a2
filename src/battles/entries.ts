import { LRUCache } from 'lru-cache';
import { submitted } from '../games/plugins/entry.js';
import { Refusal } from '../lib/refusal.js';
import type { BattlePool } from '../workers/pool.js';
import type { Entry } from './participant.js';

const MAX_CACHED_CHARACTERS = 4_000_000;
const CHARACTERS_OF_OVERHEAD = 200;

/** Has the plugins' games judge the entries that players send. A player's last one is not judged again. */
export class SubmittedEntries {
  readonly #accepted = new LRUCache<string, Entry>({
    maxSize: MAX_CACHED_CHARACTERS,
    sizeCalculation: ({ stored }) => (stored.text?.length ?? 0) + CHARACTERS_OF_OVERHEAD,
  });

  constructor(private readonly pool: BattlePool) {}

  async accept(game: string, player: number, given: unknown): Promise<Entry> {
    const { games } = this.pool;
    if (given === undefined && games.current(game).entrySchema) {
      throw new Refusal(
        'invalid_entry',
        `Entry is missing. ${game} needs a body such as {"Entry": ...}, and GET /games has its schema.`,
      );
    }
    const text = JSON.stringify(given ?? null);
    const key = `${player} ${game}`;
    const last = this.#accepted.get(key);
    if (last?.stored.text === text) return last;

    const value = submitted(given ?? null);
    const refusal = await this.pool.check(games.rulesOf(game), player, value);
    if (refusal !== undefined) throw new Refusal('invalid_entry', refusal);
    const entry = { value, stored: { deck: [], boost: null, text }, runsPlugins: true };
    this.#accepted.set(key, entry);
    return entry;
  }
}
