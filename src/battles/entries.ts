import { LRUCache } from 'lru-cache';
import type { Sql } from '../db/backends/backend.js';
import type { Caller } from '../db/queries/callers.js';
import type { StoredEntry } from '../db/queries/entries.js';
import type { PluginId } from '../games/game.js';
import { Refusal, type RefusalCode } from '../lib/refusal.js';
import type { BattlePool } from '../workers/pool.js';

const MAX_CACHED_CHARACTERS = 4_000_000;
const CHARACTERS_OF_OVERHEAD = 200;

/** What a player brings to a battle. It is carried along, and only its game and the store look inside. */
export interface Entry {
  /** As the game plays it and the record shows it. */
  readonly value: object;
  readonly stored: StoredEntry;
  /** Whether playing it runs a plugin's code, which is kept apart and watched. */
  readonly runsPlugins: boolean;
}

/** What a request says of its entry. */
export interface EntryChoices {
  game: string;
  boost?: string | undefined;
  Entry?: unknown;
}

/** How a game's entries come about, and come back from the store. */
export interface EntrySource {
  /** Refuses choices that mean nothing in this game. It comes before any lookup. */
  refuseUnfit(choices: EntryChoices, code?: RefusalCode): void;
  /** Checks the entry before the player joins the queue, so that a bad one cannot spoil a rival's battle. */
  bring(caller: Caller, choices: EntryChoices): Promise<Entry>;
  /** Gives the entries in the order asked. A cache may serve them if `epoch` is the store's at the time of their read. */
  load(sql: Sql, stored: readonly StoredEntry[], epoch?: string): Promise<object[]>;
  /** The plugins that these entries need, besides their game's own. */
  pluginsOf(sql: Sql, stored: readonly StoredEntry[]): Promise<PluginId[]>;
}

export type EntrySources = (game: string) => EntrySource;

const NOTHING: Entry = { value: {}, stored: { deck: [], boost: null }, runsPlugins: false };

/** The usual source: an entry is the JSON that the player sends, if any. A repeated entry is not judged again. */
export class SentEntries implements EntrySource {
  readonly #accepted = new LRUCache<string, Entry>({
    maxSize: MAX_CACHED_CHARACTERS,
    sizeCalculation: ({ stored }) => (stored.text?.length ?? 0) + CHARACTERS_OF_OVERHEAD,
  });

  constructor(private readonly pool: BattlePool) {}

  refuseUnfit(choices: EntryChoices, code: RefusalCode = 'invalid_parameter'): void {
    const { game, boost } = choices;
    if (!this.pool.games.current(game).plugin) refuseSentEntry(choices);
    if (boost) throw new Refusal(code, `boost means nothing in ${game}.`);
  }

  async bring({ id: player }: Caller, { game, Entry: given }: EntryChoices): Promise<Entry> {
    const { games } = this.pool;
    const { plugin, entrySchema } = games.current(game);
    if (!plugin) return NOTHING;
    if (given === undefined && entrySchema) {
      throw new Refusal(
        'invalid_entry',
        `Entry is missing. ${game} needs a body such as {"Entry": ...}, and GET /games has its schema.`,
      );
    }
    const value = { Entry: given ?? null };
    const text = JSON.stringify(value.Entry);
    const key = `${player} ${game}`;
    const last = this.#accepted.get(key);
    if (last?.stored.text === text) return last;

    const refusal = await this.pool.check(games.rulesOf(game), player, value);
    if (refusal !== undefined) throw new Refusal('invalid_entry', refusal);
    const entry = { value, stored: { ...NOTHING.stored, text }, runsPlugins: true };
    this.#accepted.set(key, entry);
    return entry;
  }

  async load(_sql: Sql, stored: readonly StoredEntry[]): Promise<object[]> {
    return stored.map(({ text, botHash }) => {
      const bot = botHash && { Bot: botHash };
      if (!text) return { ...bot };
      return {
        // A list holds thousands, and a parsed entry can take twenty times the memory of its text.
        get Entry() {
          return JSON.parse(text);
        },
        ...bot,
      };
    });
  }

  async pluginsOf(): Promise<PluginId[]> {
    return [];
  }
}

export function refuseSentEntry({ game, Entry }: EntryChoices): void {
  if (Entry !== undefined && Entry !== null)
    throw new Refusal('invalid_entry', `The game ${game} takes no Entry. GET /games lists those that do.`);
}

/** What bringing an entry can be refused with. */
export const ENTRY_REFUSALS = [
  'invalid_entry',
  'boost_not_in_deck',
  'no_deck',
  'species_not_loaded',
] as const;
