import { Store } from './store.js';

const NEWS_MS = 5_000;

export const shownToast = new Store<{ text: string; isError: boolean } | null>(null);

/** Says something at the foot of the page. An error stays until it is closed, or the next action begins. */
export function toast(text: string, isError = false): void {
  const shown = { text, isError };
  shownToast.set(shown);
  if (!isError) setTimeout(() => shownToast.value === shown && shownToast.set(null), NEWS_MS);
}
