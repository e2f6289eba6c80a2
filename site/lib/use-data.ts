import { signal } from '@preact/signals';
import { useEffect, useState } from 'preact/hooks';
import { isPassing, isRefusal, pause } from './api.js';
import { role } from './tabs.js';

const PARK_SECONDS = 25;
const POLL_MS = 1_500;

/** Counts the player's own changes. After each, all that is on the screen is read again. */
export const changes = signal(0);

export interface Data<Value> {
  value?: Value;
  error?: Error;
}

/** For a request that parks: what it had last, and how long it may wait for something newer. */
interface Round<Value> {
  last: Value | undefined;
  wait: number;
  signal: AbortSignal;
}

interface Renewal<Value> {
  /** The pause between two reads. Without it there is one. */
  everyMs?: number;
  /** Whether the read waits for news, if this tab may. At most one on a screen. */
  parks?: boolean;
  /** For what need not be read again after the player's changes. */
  isFixed?: boolean;
  /** For what a hidden tab must learn of too. */
  whileHidden?: boolean;
  until?(value: Value): boolean;
}

/**
 * Reads what a screen shows, and tries again while the server is away. It reads anew when one of the
 * `inputs` changes, and shows the old value meanwhile.
 */
export function useData<Value>(
  read: (round: Round<Value>) => Promise<Value>,
  inputs: readonly unknown[] = [],
  { everyMs, parks, isFixed, whileHidden, until }: Renewal<Value> = {},
): Data<Value> {
  const [data, setData] = useState<Data<Value>>({});
  const [changeCount, tabRole] = [changes.value, role.value];
  const polls = whileHidden || (tabRole === 'parks' && !parks);
  const pace = everyMs === undefined ? 'once' : polls ? 'polls' : tabRole;

  async function follow(signal: AbortSignal) {
    let last: Value | undefined;
    while (!signal.aborted) {
      try {
        const value = await read({
          last,
          wait: pace === 'parks' && last !== undefined ? PARK_SECONDS : 0,
          signal,
        });
        if (signal.aborted) return;
        setData({ value });
        if (everyMs === undefined || pace === 'rests' || until?.(value)) return;
        last = value;
        await pause(pace === 'parks' ? everyMs : Math.max(everyMs, POLL_MS));
      } catch (error) {
        if (signal.aborted) return;
        // A room behind one address can have more spectators than may park. The rest then poll.
        if (!isPassing(error) && !isRefusal(error, 'too_many_waiting'))
          return setData({ error: error as Error });
        setData(({ value }) => ({ value, error: error as Error }));
        last = undefined;
        await pause(POLL_MS);
      }
    }
  }

  useEffect(() => {
    const end = new AbortController();
    follow(end.signal);
    return () => end.abort();
  }, [...inputs, isFixed || changeCount, pace]);
  return data;
}
