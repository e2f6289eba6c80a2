import { useEffect, useRef, useState } from 'preact/hooks';
import { api, nullOn, untilAnswered } from './api.js';
import { claimWaiting, waitsElsewhere } from './tabs.js';
import { toast } from './toast.js';
import type { Answer, Input } from './types.js';

const WAIT_SECONDS = 600;

export type Wish = Omit<Input<'POST /battles'>['query'], 'format'> & { Entry?: unknown };

/** Asks for a battle until there is one. */
async function findBattle({ Entry, ...wish }: Wish, signal: AbortSignal): Promise<Answer<'POST /battles'>> {
  const query = { wait: WAIT_SECONDS, ...wish };
  for (;;) {
    const battle = await untilAnswered(
      (key) => api('POST /battles', { query: { ...query, format: 'json' }, body: { Entry }, key, signal }),
      { persists: true },
    ).catch(nullOn(...(wish.computer ? [] : ['no_opponent'])));
    if (battle) return battle;
  }
}

/** A wait for a rival. It ends with `cancel`, with its screen, or when another tab begins one. */
export function useSeek() {
  const [waitingFor, setWaitingFor] = useState<Wish>();
  const current = useRef<AbortController>(undefined);
  const cancel = () => current.current?.abort();

  useEffect(() => {
    const stopListening = waitsElsewhere.subscribe(() => {
      if (current.current) toast('You are now waiting in another tab.');
      cancel();
    });
    // A browser keeps a page that was left, and its connections with it.
    addEventListener('pagehide', cancel);
    return () => {
      cancel();
      stopListening();
      removeEventListener('pagehide', cancel);
    };
  }, []);

  /** Gives nothing if it was cancelled. */
  async function seek(wish: Wish) {
    current.current = new AbortController();
    const { signal } = current.current;
    if (!wish.computer) claimWaiting();
    setWaitingFor(wish);
    try {
      return await findBattle(wish, signal);
    } catch (error) {
      if (!signal.aborted) throw error;
    } finally {
      current.current = undefined;
      setWaitingFor(undefined);
    }
  }
  return { seek, cancel, waitingFor };
}
