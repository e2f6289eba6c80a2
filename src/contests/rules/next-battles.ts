// Chooses the battles that a ladder of bots plays next: those that say most about the ranks.
import { type Strengths, weightOf } from './forecast.js';
import { heldMatch, holderAndRival, matchHeldBetween, type Placement } from './ladder.js';
import { battlesIn, type Match } from './match.js';
import type { QueuedMatches, Wish } from './queued.js';

/** A new bot takes its place after so many battles. */
export const BATTLES_TO_A_RANK = 10;
export const MOST_PAYERS = 128;
/** A newcomer plays a pair at a time, as each result decides whom it should meet next. */
const AT_ONCE = 2;
/** How many battles a player may be ahead of an even share: a newcomer or a bot that is being tried, and otherwise one whose bot has played none. */
export const HEAD_START = { newcomer: 80, placed: 40 };

/** An entry that has matches to play at its owner's cost. */
export interface Payer {
  own: Placement;
  isNew: boolean;
  /** The entries against which it has battles left. */
  rivals: Placement[];
  /** How many of its battles are in the queue, and not played yet. */
  waiting: number;
}

export type PaidWish = Wish & { payer: number; headStart: number };

interface Situation {
  seed: string;
  /** The entries in the table, and then the newcomers. In `matches`, a contender is a place in this list. */
  entries: readonly Placement[];
  matches: readonly Match[];
  strengths: Strengths;
  payers: readonly Payer[];
  queued: QueuedMatches;
  /** About how many battles are to be in the queue. */
  queueLength: number;
}

export function nextBattles(situation: Situation): PaidWish[] {
  const { seed, entries, matches, strengths, payers, queued, queueLength } = situation;
  const indexOf = new Map(entries.map((entry, index) => [entry, index]));
  const index = (entry: Placement) => indexOf.get(entry) as number;
  const battles = new Float64Array(entries.length);
  for (const match of matches) {
    (battles[match.first] as number) += weightOf(match);
    (battles[match.second] as number) += weightOf(match);
  }
  const battlesBy = (entry: Placement) => battles[index(entry)] as number;

  /** A battle tells most if either could win it, if the two have hardly met, and if little is known of the rival. */
  function useOf(own: Placement, rival: Placement): number {
    const chance = strengths.chance(index(own), index(rival));
    const [holder, { slot }] = holderAndRival(own, rival);
    const soFar = battlesIn(heldMatch(holder, slot, [0, 1]));
    return (chance * (1 - chance)) / (1 + soFar / 2) / Math.sqrt(BATTLES_TO_A_RANK + battlesBy(rival));
  }

  function wishesOf({ own, rivals }: Payer, room: number): Wish[] {
    const byUse = rivals
      .map((rival) => ({ rival, use: useOf(own, rival) }))
      .sort((one, other) => other.use - one.use);
    const wishes: Wish[] = [];
    // Each rival gets one more pair before any gets two.
    for (let before = -1; wishes.length > before; ) {
      before = wishes.length;
      for (const { rival } of byUse) {
        if (wishes.length >= room) return wishes;
        const match = matchHeldBetween(own, rival, seed);
        const [group] = queued.unqueued(match);
        const added = group ? queued.wishFor(match, group) : [];
        (battles[index(rival)] as number) += added.length;
        wishes.push(...added);
      }
    }
    return wishes;
  }

  const served = payers
    .filter(({ rivals }) => rivals.length > 0)
    .sort(
      (one, other) => Number(other.isNew) - Number(one.isNew) || battlesBy(one.own) - battlesBy(other.own),
    )
    .slice(0, MOST_PAYERS);
  const share = Math.max(AT_ONCE, queueLength / served.length);
  return served.flatMap((payer) => {
    const { own, isNew, waiting } = payer;
    const room = isNew ? (waiting > 0 ? 0 : AT_ONCE) : share - waiting;
    const headStart = isNew ? HEAD_START.newcomer : Math.max(0, HEAD_START.placed - battlesBy(own));
    return room > 0 ? wishesOf(payer, room).map((wish) => ({ ...wish, payer: own.player, headStart })) : [];
  });
}
