import { type ReadonlySignal, type Signal, signal } from '@preact/signals';

/** A browser may refuse to store anything, or be full. What it refuses lasts as long as the page. */
const texts = new Map<string, Signal<string | undefined>>();

function orNothing<Value>(use: () => Value): Value | undefined {
  try {
    return use();
  } catch {
    return undefined;
  }
}

function read(key: string): string | undefined {
  return orNothing(() => localStorage.getItem(key)) ?? undefined;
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

/** The keys that begin like this and hold something. */
export function keysFrom(start: string): string[] {
  const keys = new Set([...texts.keys(), ...(orNothing(() => Object.keys(localStorage)) ?? [])]);
  return [...keys].filter((key) => key.startsWith(start) && kept(key).value !== undefined);
}

/** Removes all whose key begins like this. */
export function forgetAll(start: string): void {
  for (const key of keysFrom(start)) keep(key, undefined);
}
