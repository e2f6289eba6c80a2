import { type ReadonlySignal, type Signal, signal } from '@preact/signals';

/** A browser may refuse to store anything, or be full. What it refuses lasts as long as the page. */
const texts = new Map<string, Signal<string | undefined>>();

function read(key: string): string | undefined {
  try {
    return localStorage.getItem(key) ?? undefined;
  } catch {
    return undefined;
  }
}

function signalOf(key: string): Signal<string | undefined> {
  const text = texts.get(key) ?? signal(read(key));
  texts.set(key, text);
  return text;
}

addEventListener('storage', ({ key: changed }) => {
  for (const [key, text] of texts) if (changed === null || changed === key) text.value = read(key);
});

/** What this browser keeps under a key. It follows the changes that other tabs make. */
export function kept(key: string): ReadonlySignal<string | undefined> {
  return signalOf(key);
}

/** Returns whether the text will outlast the page. */
export function keep(key: string, text: string | undefined): boolean {
  signalOf(key).value = text;
  try {
    if (text === undefined) localStorage.removeItem(key);
    else localStorage.setItem(key, text);
    return true;
  } catch {
    return false;
  }
}
