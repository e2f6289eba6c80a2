import { createHash } from 'node:crypto';

/** A stream of choices for each `name`, so that one actor's pace does not change another's choices. */
export function diceFor(seed: number, name: string) {
  let rolls = 0;
  const below = (limit: number) =>
    createHash('sha256').update(`${seed} ${name} ${rolls++}`).digest().readUInt32BE() % limit;
  return { below, pick: <T>(items: readonly T[]) => items[below(items.length)] as T };
}

export type Dice = ReturnType<typeof diceFor>;
