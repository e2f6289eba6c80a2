import { LRUCache } from 'lru-cache';

// Copying an entry to a thread can cost more than its battle does. So it goes as JSON text, which each
// side makes or reads only once.
const MAX_CACHED_CHARACTERS = 8_000_000;

const texts = new WeakMap<object, string>();
const entries = new LRUCache<string, object>({
  maxSize: MAX_CACHED_CHARACTERS,
  sizeCalculation: (_entry, text) => text.length,
  memoMethod: (text) => JSON.parse(text),
});

export function textOfEntry(entry: object): string {
  if (!texts.has(entry)) texts.set(entry, JSON.stringify(entry));
  return texts.get(entry) as string;
}

export function entryOfText(text: string): object {
  return entries.memo(text);
}
