// One step of a ladder of bots: it counts what has been played, places newcomers, and chooses the next battles.
import { botTable } from './bot-table.js';
import { samplesIn } from './estimates.js';
import { Strengths } from './forecast.js';
import { heldMatch, holdMatch, matchBetween, OUTCOME, type Placement, type Slot, seenBy } from './ladder.js';
import type { Line, RankBy } from './lines.js';
import { battlesIn, battlesOf, FORFEIT, isOver, type Match, type MatchRules } from './match.js';
import { type CountedRow, QueuedMatches, type QueueRow, type Wish } from './queued.js';

/** A new bot takes its place after so many battles. */
export const BATTLES_TO_A_RANK = 10;
/** A newcomer plays a pair at a time, as each result decides whom it should meet next. */
const AT_ONCE = 2;
const LEAST_NEWCOMERS = 8;
const MOST_PAYERS = 128;
/** How many battles a player may be ahead of an even share: a newcomer, and otherwise one whose bot has played none. */
const HEAD_START = { newcomer: 80, placed: 40 };

/** An entry that is pending. A smaller `queued` was sent earlier. */
export interface Waiter {
  player: number;
  queued: number;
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
  wishes: (Wish & { payer: number; headStart: number })[];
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

/** The matches of those in a table, with their places in `placements` for contenders. */
export function matchesAmong(placements: readonly Placement[]): Match[] {
  const matches: Match[] = [];
  for (const [later, holder] of placements.entries())
    for (let earlier = 0; earlier < later; earlier++)
      matches.push(heldMatch(holder, (placements[earlier] as Placement).slot, [later, earlier]));
  return matches;
}

class BotLadder {
  readonly #changes = { placed: [], counted: [], failed: [], wishes: [] } as Pick<
    LadderChanges,
    'placed' | 'counted' | 'failed' | 'wishes'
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
    const { rules, rankBy, rows, waiters } = this.state;
    for (const holder of this.#rivals()) {
      const { counted, failed } = this.#count(holder);
      if (counted.length + failed.length > 0) this.#changed.add(holder);
      this.#keep(counted, failed);
    }
    for (const { player, digest } of waiters) if (digest) this.#advanceNewcomer(player, digest);

    const placements = [...this.#table.values()];
    const matches = matchesAmong(placements);
    const open = this.#openMatches();
    this.#wish(placements, matches, open);
    const kept = new Set([...this.#wanted, ...this.#changes.counted].map(({ id }) => id));
    const isNewest = (index: number) => !this.#unplaced.has((placements[index] as Placement).player);
    const hasChanged = this.#changed.size + this.#changes.placed.length > 0;
    return {
      ...this.#changes,
      changed: [...this.#changed],
      needless: rows.filter(({ id }) => !kept.has(id)).map(({ id }) => id),
      done: this.#done(open),
      lines: hasChanged ? botTable([...this.#table.keys()], matches, rules, rankBy) : undefined,
      played: battlesOf(matches.filter(({ first, second }) => isNewest(first) && isNewest(second))),
    };
  }

  /** Those in the table whose owners have sent no newer bot. Nobody plays the others any more. */
  #rivals(): Placement[] {
    return [...this.#table.values()].filter(({ player }) => !this.#unplaced.has(player));
  }

  /** With its dice, and with players' ids for contenders. */
  #match(one: Placement, other: Placement): Match {
    const [holder, rival] = one.turn > other.turn ? [one, other] : [other, one];
    const { number, first, dice } = matchBetween(holder, rival, this.state.rules.seed);
    return {
      ...seenBy(first, heldMatch(holder, rival.slot, [holder.player, rival.player])),
      number,
      dice: dice as string,
    };
  }

  /** Adds the rows' results to the matches that this entry holds. */
  #count(holder: Placement): Pick<LadderChanges, 'counted' | 'failed'> {
    const [counted, failed]: [CountedRow[], Match[]] = [[], []];
    for (const player of this.#busyWith.get(holder.player) ?? []) {
      const rival = this.#table.get(player);
      if (!rival || rival.turn >= holder.turn || this.#unplaced.has(player)) continue;
      const match = this.#match(holder, rival);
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

  /** The player's own, or the lowest that is free. */
  #slotFor(player: number): number {
    const taken = new Set([...this.#table.values()].map(({ slot }: Slot) => slot));
    let slot = 0;
    while (taken.has(slot)) slot++;
    return this.#table.get(player)?.slot ?? slot;
  }

  /** For each who may play now, the rivals with whom they have not finished. Of two entries, the one sent later plays their match. */
  #openMatches(): Map<Placement, Placement[]> {
    const places = new Map(this.state.waiters.map(({ player }, place) => [player, place]));
    const rivals = this.#rivals();
    const open = new Map<Placement, Placement[]>();
    for (const [player, place] of places) {
      const isNew = this.#unplaced.has(player);
      const own = (isNew ? this.#newcomers : this.#table).get(player);
      if (!own) continue;
      const isOpen = (rival: Placement) => {
        const [holder, { slot }] = own.turn > rival.turn ? [own, rival] : [rival, own];
        return (
          (holder.outcomes[slot] ?? OUTCOME.open) === OUTCOME.open || holder.outcomes[slot] === OUTCOME.none
        );
      };
      open.set(
        own,
        rivals.filter((rival) => (isNew || (places.get(rival.player) ?? -1) < place) && isOpen(rival)),
      );
    }
    return open;
  }

  #done(open: Map<Placement, Placement[]>): number[] {
    const { waiters } = this.state;
    const firstUnplaced = waiters.findIndex(({ player }) => this.#unplaced.has(player));
    return waiters
      .slice(0, firstUnplaced < 0 ? undefined : firstUnplaced)
      .filter(({ player }) => open.get(this.#table.get(player) as Placement)?.length === 0)
      .map(({ player }) => player);
  }

  #wish(placements: Placement[], matches: Match[], open: Map<Placement, Placement[]>): void {
    const waiting = new Map<number, number>();
    for (const { payer, result } of this.#wanted)
      if (!result) waiting.set(payer, (waiting.get(payer) ?? 0) + 1);
    const newcomers = [...this.#newcomers.values()];
    const indexOf = new Map([...placements, ...newcomers].map((entry, index) => [entry, index]));
    const index = (entry: Placement) => indexOf.get(entry) as number;
    const ofNewcomers = newcomers.flatMap((own) =>
      this.#rivals().map((rival) => heldMatch(own, rival.slot, [index(own), index(rival)])),
    );
    const played = [...matches, ...ofNewcomers].filter((match) => battlesIn(match) > 0);
    const battles = new Float64Array(indexOf.size);
    for (const match of played)
      for (const side of [match.first, match.second])
        (battles[side] as number) += Math.min(battlesIn(match), 2 * samplesIn(match));
    const battlesBy = (entry: Placement) => battles[index(entry)] as number;

    const isNew = ({ player }: Placement) => this.#unplaced.has(player);
    const payers = [...open.keys()]
      .filter((own) => open.get(own)?.length)
      .sort((one, other) => Number(isNew(other)) - Number(isNew(one)) || battlesBy(one) - battlesBy(other))
      .slice(0, MOST_PAYERS);
    const share = Math.max(AT_ONCE, this.state.queueLength / payers.length);
    let strengths: Strengths | undefined;
    for (const own of payers) {
      const { player: payer } = own;
      let room = (isNew(own) ? AT_ONCE : share) - (waiting.get(payer) ?? 0);
      if (room <= 0 || (isNew(own) && waiting.has(payer))) continue;
      strengths ??= new Strengths(indexOf.size, played);
      const headStart = isNew(own) ? HEAD_START.newcomer : Math.max(0, HEAD_START.placed - battlesBy(own));
      const byUse = (open.get(own) as Placement[])
        .map((rival) => ({
          rival,
          use: useOf(
            strengths?.chance(index(own), index(rival)) as number,
            battlesBetween(own, rival),
            battlesBy(rival),
          ),
        }))
        .sort((one, other) => other.use - one.use);
      // Each rival gets one more pair before any gets two.
      for (let before = 0; room > 0 && room !== before; ) {
        before = room;
        for (const { rival } of byUse) {
          if (room <= 0) break;
          const match = this.#match(own, rival);
          const [group] = this.#queued.unqueued(match);
          const wishes = group ? this.#queued.wishFor(match, group) : [];
          this.#changes.wishes.push(...wishes.map((wish) => ({ ...wish, payer, headStart })));
          (battles[index(rival)] as number) += wishes.length;
          room -= wishes.length;
        }
      }
    }
  }
}

function battlesBetween(one: Placement, other: Placement): number {
  const [holder, { slot }] = one.turn > other.turn ? [one, other] : [other, one];
  return battlesIn(heldMatch(holder, slot, [0, 1]));
}

/** A battle tells most if either could win it, if the two have hardly met, and if little is known of the rival. */
function useOf(chance: number, battlesSoFar: number, rivalsBattles: number): number {
  return (chance * (1 - chance)) / (1 + battlesSoFar / 2) / Math.sqrt(BATTLES_TO_A_RANK + rivalsBattles);
}
