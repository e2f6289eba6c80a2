import blossom from 'edmonds-blossom-fixed';
import { type Crosstable, haveMet } from './crosstable.js';

/** Matching everyone would take hundreds of megabytes, and it is only at the bottom that greed gets stuck. */
const MATCHED_AT_FIRST = 32;

type Couple = [number, number];

/** Keeps the greedy couples at the top, and has the rest matched. If that fails, twice as many are. */
export function pairAll(table: Crosstable, order: readonly number[]): Couple[] | undefined {
  const greedy = pairGreedily(table, order);
  for (let matched = MATCHED_AT_FIRST; ; matched *= 2) {
    const kept = greedy.slice(0, Math.max(0, (order.length - matched) / 2));
    const paired = new Set(kept.flat());
    const rest = matchAll(
      table,
      order.filter((contender) => !paired.has(contender)),
    );
    if (rest) return [...kept, ...rest];
    if (kept.length === 0) return undefined;
  }
}

/** One group of equal points at a time. Those whom it leaves over choose first in the next. */
function pairGreedily(table: Crosstable, order: readonly number[]): Couple[] {
  const couples: Couple[] = [];
  let leftOver: number[] = [];
  for (const group of groupsOf(table, order)) {
    const fromAbove = leftOver;
    leftOver = [];
    function pairUp(player: number, from: number, into: Couple[]): boolean {
      const isNew = (rival: number) => !haveMet(table, player, rival);
      const below = group.findIndex((rival, place) => place >= from && isNew(rival));
      const place = below < 0 ? group.findLastIndex(isNew) : below;
      if (place >= 0) into.push([player, ...group.splice(place, 1)] as Couple);
      return place >= 0;
    }
    for (const player of fromAbove) if (!pairUp(player, 0, couples)) leftOver.push(player);
    const equals: Couple[] = [];
    const stuck: number[] = [];
    // The upper half of the group meets the lower.
    for (let player = group.shift(); player !== undefined; player = group.shift()) {
      if (!pairUp(player, Math.floor((group.length - 1) / 2), equals)) stuck.push(player);
    }
    while (stuck.length > 1 && splitFor(table, stuck.slice(-2) as Couple, equals)) stuck.length -= 2;
    couples.push(...equals);
    leftOver.push(...stuck);
  }
  return couples;
}

function groupsOf({ halfPoints }: Crosstable, order: readonly number[]): number[][] {
  const groups: number[][] = [];
  for (const [place, contender] of order.entries()) {
    if (halfPoints[contender] !== halfPoints[order[place - 1] ?? -1]) groups.push([]);
    groups.at(-1)?.push(contender);
  }
  return groups;
}

/** Two who have met can still stay in their group, if they take a partner each from one of its couples. */
function splitFor(table: Crosstable, [one, other]: Couple, couples: Couple[]): boolean {
  for (const couple of couples.toReversed()) {
    for (const [upper, lower] of [couple, couple.toReversed()] as Couple[]) {
      if (haveMet(table, upper, one) || haveMet(table, lower, other)) continue;
      couples.splice(couples.indexOf(couple), 1, [upper, one], [lower, other]);
      return true;
    }
  }
  return false;
}

/** The pairing with the least squared differences in points. Of those, the nearest to upper half against lower half. */
function matchAll(table: Crosstable, order: readonly number[]): Couple[] | undefined {
  const { halfPoints } = table;
  const halfOfGroup = groupsOf(table, order).flatMap((group) =>
    group.map(() => Math.floor(group.length / 2)),
  );
  const edges: Parameters<typeof blossom>[0] = [];
  for (const [upper, one] of order.entries()) {
    for (const [lower, other] of order.entries()) {
      if (lower <= upper || haveMet(table, one, other)) continue;
      const gap = (halfPoints[one] as number) - (halfPoints[other] as number);
      const stray = lower - upper - (gap === 0 ? (halfOfGroup[upper] as number) : 1);
      edges.push([upper, lower, -(gap ** 2 * order.length ** 3 + stray ** 2)]);
    }
  }
  const mates = blossom(edges, true);
  const couples = mates.flatMap((mate, place) =>
    mate > place ? [[order[place], order[mate]] as Couple] : [],
  );
  return 2 * couples.length === order.length ? couples : undefined;
}
