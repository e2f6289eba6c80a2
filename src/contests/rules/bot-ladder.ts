// One step of a ladder of bots: it counts what has been played, places newcomers, and chooses the next battles.

import { botTable } from './bot-table.js';
import { Strengths } from './forecast.js';
import {
  hasBegun,
  heldMatch,
  holderAndRival,
  holdMatch,
  matchHeldBetween,
  OUTCOME,
  type Placement,
  type Slot,
} from './ladder.js';
import type { Line, RankBy } from './lines.js';
import { battlesOf, FORFEIT, isOver, type Match, type MatchRules } from './match.js';
import { BATTLES_TO_A_RANK, MOST_PAYERS, nextBattles, type PaidWish, type Payer } from './next-battles.js';
import { type CountedRow, QueuedMatches, type QueueRow } from './queued.js';

const LEAST_NEWCOMERS = 8;

/** An entry that is pending. */
export interface Waiter {
  player: number;
  /** Only for a newcomer, whose newest bot is not in the table yet. */
  digest?: string | undefined;
}

export interface LadderState {
  rules: MatchRules;
  rankBy: RankBy;
  /** In the order in which they took their places. */
  placements: Placement[];
  /** In the order of sending. */
  waiters: Waiter[];
  rows: (QueueRow & Record<'first' | 'second', number>)[];
  /** About how many battles are to be in the queue. */
  queueLength: number;
}

export interface LadderChanges {
  /** The newcomers who have taken their places, in order, and the others whose matches have changed. */
  placed: Placement[];
  changed: Placement[];
  counted: CountedRow[];
  /** The ids of rows that will never be counted. */
  needless: number[];
  failed: Match[];
  wishes: PaidWish[];
  /** The players who are no longer pending. */
  done: number[];
  /** Left out if the table is as it was. */
  lines: Line[] | undefined;
  /** How many battles the newest entries have had with each other. */
  played: number;
}

export function stepBotLadder(state: LadderState): LadderChanges {
  return new BotLadder(state).step();
}

/**
 * The matches in a table that have begun, with places in `placements` for contenders. Given `newcomers`, whose places follow
 * those, it gives their matches instead.
 */
export function matchesAmong(placements: readonly Placement[], newcomers?: readonly Placement[]): Match[] {
  const matches: Match[] = [];
  for (const [index, holder] of (newcomers ?? placements).entries()) {
    const place = newcomers ? placements.length + index : index;
    for (let rival = 0; rival < Math.min(place, placements.length); rival++) {
      const { slot } = placements[rival] as Placement;
      if (hasBegun(holder, slot)) matches.push(heldMatch(holder, slot, [place, rival]));
    }
  }
  return matches;
}

class BotLadder {
  readonly #changes = { placed: [], counted: [], failed: [] } as Pick<
    LadderChanges,
    'placed' | 'counted' | 'failed'
  >;
  readonly #changed = new Set<Placement>();
  readonly #queued: QueuedMatches;
  /** The rows that are not counted, but will be. */
  readonly #wanted: QueueRow[] = [];
  /** By player, in the order of their placements. */
  readonly #table: Map<number, Placement>;
  /** By player, the rivals with whom they have rows. */
  readonly #busyWith = new Map<number, Set<number>>();
  /** Each holds the matches that it has had so far, which stay in the queue until it has its place. */
  readonly #newcomers = new Map<number, Placement>();
  readonly #unplaced: Set<number>;

  constructor(private readonly state: LadderState) {
    this.#queued = new QueuedMatches(state.rows, state.rules);
    this.#table = new Map(state.placements.map((placement) => [placement.player, placement]));
    this.#unplaced = new Set(state.waiters.filter(({ digest }) => digest).map(({ player }) => player));
    for (const { first, second } of state.rows) {
      this.#busyWith.set(first, (this.#busyWith.get(first) ?? new Set<number>()).add(second));
      this.#busyWith.set(second, (this.#busyWith.get(second) ?? new Set<number>()).add(first));
    }
  }

  step(): LadderChanges {
    const { rules, rankBy, rows, waiters, queueLength } = this.state;
    for (const holder of this.#rivals()) {
      const { counted, failed } = this.#count(holder);
      if (counted.length + failed.length > 0) this.#changed.add(holder);
      this.#keep(counted, failed);
    }
    for (const { player, digest } of waiters) if (digest) this.#advanceNewcomer(player, digest);

    const placements = [...this.#table.values()];
    const matches = matchesAmong(placements);
    const payers = this.#payers();
    const newcomers = [...this.#newcomers.values()];
    const ofNewcomers = matchesAmong(placements, newcomers);
    const strengths = new Strengths(placements.length, matches);
    const situation = {
      entries: [...placements, ...newcomers],
      matches: matches.concat(ofNewcomers),
      strengths: new Strengths(placements.length + newcomers.length, ofNewcomers, strengths),
      payers,
      queueLength,
    };
    const wishes = nextBattles({ ...situation, seed: rules.seed, queued: this.#queued });
    const kept = new Set([...this.#wanted, ...this.#changes.counted].map(({ id }) => id));
    const isNewest = (index: number) => !this.#unplaced.has((placements[index] as Placement).player);
    const hasChanged = this.#changed.size + this.#changes.placed.length > 0;
    return {
      ...this.#changes,
      wishes,
      changed: [...this.#changed],
      needless: rows.filter(({ id }) => !kept.has(id)).map(({ id }) => id),
      done: this.#done(payers),
      lines: hasChanged ? botTable([...this.#table.keys()], matches, rules, rankBy, strengths) : undefined,
      played: battlesOf(matches.filter(({ first, second }) => isNewest(first) && isNewest(second))),
    };
  }

  /** The entries in the table whose owners have sent no newer bot. Nobody plays the others any more. */
  #rivals(): Placement[] {
    return [...this.#table.values()].filter(({ player }) => !this.#unplaced.has(player));
  }

  /** Adds the rows' results to the matches that this entry holds. */
  #count(holder: Placement): Pick<LadderChanges, 'counted' | 'failed'> {
    const [counted, failed]: [CountedRow[], Match[]] = [[], []];
    for (const player of this.#busyWith.get(holder.player) ?? []) {
      const rival = this.#table.get(player);
      if (!rival || rival.turn >= holder.turn || this.#unplaced.has(player)) continue;
      const match = matchHeldBetween(holder, rival, this.state.rules.seed);
      const result = this.#queued.count(match);
      counted.push(...result.counted);
      if (result.hasFailed) failed.push(Object.assign(match, { forfeit: FORFEIT.both }));
      holdMatch(holder, rival.slot, match, this.state.rules);
      this.#wanted.push(...this.#queued.uncounted(match).wanted);
    }
    return { counted, failed };
  }

  #keep(counted: CountedRow[], failed: Match[]): void {
    this.#changes.counted.push(...counted);
    this.#changes.failed.push(...failed);
  }

  #advanceNewcomer(player: number, digest: string): void {
    const rivals = this.#rivals();
    // A young table must grow before it can tell much about many newcomers.
    const hasRoom = this.#newcomers.size < Math.min(Math.max(LEAST_NEWCOMERS, rivals.length), MOST_PAYERS);
    if (!hasRoom && !this.#busyWith.has(player)) return;
    const turn = Math.max(0, ...[...this.#table.values()].map(({ turn }) => turn)) + 1;
    const own: Placement = { slot: this.#slotFor(player), player, digest, turn, outcomes: '', counts: {} };
    const { counted, failed } = this.#count(own);
    const matches = rivals.map((rival) => heldMatch(own, rival.slot, [player, rival.player]));
    const { rules } = this.state;
    const battles = counted.length + failed.length * rules.battles;
    const hasPlayedAll = this.#newcomers.size === 0 && matches.every((match) => isOver(match, rules));
    if (battles < BATTLES_TO_A_RANK && !hasPlayedAll) {
      const ids = new Set(counted.map(({ id }) => id));
      // A failure is kept by its row, too.
      const keys = new Set(failed.map(({ dice }) => dice));
      this.#wanted.push(...this.state.rows.filter(({ id, matchKey }) => ids.has(id) || keys.has(matchKey)));
      this.#newcomers.set(player, { ...own, turn: Number.POSITIVE_INFINITY });
      return;
    }
    this.#table.delete(player);
    for (const rival of this.#table.values())
      holdMatch(own, rival.slot, heldMatch(own, rival.slot, [player, rival.player]), rules);
    this.#table.set(player, own);
    this.#unplaced.delete(player);
    this.#changes.placed.push(own);
    this.#keep(counted, failed);
  }

  /** The slot that the player has, or else the lowest free one. */
  #slotFor(player: number): number {
    const taken = new Set([...this.#table.values()].map(({ slot }: Slot) => slot));
    let slot = 0;
    while (taken.has(slot)) slot++;
    return this.#table.get(player)?.slot ?? slot;
  }

  /** The entries that may play now, in the order of sending. Of two placed entries, the one sent later pays for their match. */
  #payers(): Payer[] {
    const places = new Map(this.state.waiters.map(({ player }, place) => [player, place]));
    const waiting = new Map<number, number>();
    for (const { payer, result } of this.#wanted)
      if (!result) waiting.set(payer, (waiting.get(payer) ?? 0) + 1);
    const all = this.#rivals();
    return [...places].flatMap(([player, place]) => {
      const isNew = this.#unplaced.has(player);
      const own = (isNew ? this.#newcomers : this.#table).get(player);
      if (!own) return [];
      const rivals = all.filter(
        (rival) => (isNew || (places.get(rival.player) ?? -1) < place) && !haveFinished(own, rival),
      );
      return { own, isNew, rivals, waiting: waiting.get(player) ?? 0 };
    });
  }

  /** Whoever was sent after a newcomer has still to meet it. */
  #done(payers: readonly Payer[]): number[] {
    const firstNew = payers.findIndex(({ isNew }) => isNew);
    return payers
      .slice(0, firstNew < 0 ? undefined : firstNew)
      .flatMap(({ own, rivals }) => (rivals.length === 0 ? own.player : []));
  }
}

function haveFinished(one: Placement, other: Placement): boolean {
  const [{ outcomes }, { slot }] = holderAndRival(one, other);
  const outcome = outcomes[slot] ?? OUTCOME.none;
  return outcome !== OUTCOME.none && outcome !== OUTCOME.open;
}
