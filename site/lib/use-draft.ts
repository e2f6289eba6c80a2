import { useMemo } from 'preact/hooks';
import { ownKey } from './session.js';
import { keep, kept } from './storage.js';

/** The drafts that the browser would not store. With one of them, it asks before it leaves the page. */
const unstored = new Set<string>();
addEventListener('beforeunload', (event) => unstored.size > 0 && event.preventDefault());

/**
 * A player's unsent work, as any JSON value. It outlasts the screen, a reload and the login, and all tabs
 * share it. Set it to `undefined` once the server has it.
 *
 * @example
 * const [draft, setDraft] = useDraft<string>(`bot.${tournament.Id}`);
 * const code = draft ?? sent;
 */
export function useDraft<Value>(name: string): [Value | undefined, (value: Value | undefined) => void] {
  const key = ownKey(`draft.${name}`);
  const text = kept(key).value;

  function setDraft(value: Value | undefined) {
    if (keep(key, JSON.stringify(value)) || value === undefined) unstored.delete(key);
    else unstored.add(key);
  }
  return [useMemo(() => (text === undefined ? undefined : JSON.parse(text)), [text]), setDraft];
}
