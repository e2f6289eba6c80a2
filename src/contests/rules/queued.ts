// What a match of two bots makes of its rows in the queue of battles.
import type { Ending } from '../../games/moves/types.js';
import { keyOf, type Match, type MatchRules } from './match.js';
import {
  countGroup,
  type Group,
  type GroupResult,
  groupsDue,
  groupsLeft,
  type PairedSetup,
  setupsOf,
} from './pairs.js';

/** `failed` means that the game has, and not a bot. */
export type BotResult = (Ending & GroupResult) | 'failed';

export interface QueueRow {
  id: number;
  payer: number;
  matchKey: string;
  /** Its place among the battles of its match, from 0. */
  ordinal: number;
  result: BotResult | null;
}

/** A row whose result has been added to the match of this number. */
export interface CountedRow {
  id: number;
  match: number | null;
  /** How many later pairs its own has been counted for. */
  repeats: number;
}

/** A battle that is to be queued. */
export type Wish = PairedSetup & Pick<QueueRow, 'matchKey' | 'ordinal'>;

/** The rows of some matches. Whatever it has wished for counts as one of them, so it wishes for nothing twice. */
export class QueuedMatches {
  readonly #rows = new Map<string, Map<number, QueueRow | undefined>>();

  constructor(
    rows: readonly QueueRow[],
    private readonly rules: MatchRules,
  ) {
    for (const row of rows) this.#rowsOf(row.matchKey).set(row.ordinal, row);
  }

  /** A match's battles are played side by side, but counted in order. This stops at a battle that the game has failed. */
  count(match: Match): { counted: CountedRow[]; hasFailed: boolean } {
    const own = this.#rows.get(keyOf(match));
    const counted: CountedRow[] = [];
    for (
      let [group] = own ? groupsLeft(match, this.rules) : [];
      group;
      [group] = groupsLeft(match, this.rules)
    ) {
      const rows = group.ordinals.map((ordinal) => own?.get(ordinal)) as QueueRow[];
      const results = rows.map((row) => row?.result);
      if (results.includes('failed')) return { counted, hasFailed: true };
      if (!results.every(Boolean)) break;
      const repeats = countGroup(match, this.rules, group, results as GroupResult[]);
      counted.push(...rows.map(({ id }) => ({ id, match: match.number, repeats })));
      for (const ordinal of group.ordinals) own?.delete(ordinal);
    }
    return { counted, hasFailed: false };
  }

  /** Splits a match's uncounted rows into those that will still be counted, and the others. */
  uncounted(match: Match): Record<'wanted' | 'needless', QueueRow[]> {
    const rows = [...(this.#rows.get(keyOf(match))?.values() ?? [])].filter((row) => row !== undefined);
    const left = rows.length > 0 ? groupsLeft(match, this.rules).flatMap(({ ordinals }) => ordinals) : [];
    return {
      wanted: rows.filter(({ ordinal }) => left.includes(ordinal)),
      needless: rows.filter(({ ordinal }) => !left.includes(ordinal)),
    };
  }

  /** A match's groups that are worth playing now, and are not in the queue yet. */
  unqueued(match: Match): Group[] {
    const own = this.#rows.get(keyOf(match));
    return groupsDue(match, this.rules).filter(
      ({ ordinals }) => !ordinals.every((ordinal) => own?.has(ordinal)),
    );
  }

  wishFor(match: Match, group: Group): Wish[] {
    const matchKey = keyOf(match);
    const own = this.#rowsOf(matchKey);
    return setupsOf(match, this.rules, group).flatMap((setup, place) => {
      const ordinal = group.ordinals[place] as number;
      if (own.has(ordinal)) return [];
      own.set(ordinal, undefined);
      return { ...setup, matchKey, ordinal };
    });
  }

  #rowsOf(key: string): Map<number, QueueRow | undefined> {
    if (!this.#rows.has(key)) this.#rows.set(key, new Map());
    return this.#rows.get(key) as Map<number, QueueRow | undefined>;
  }
}
