import { signal } from '@preact/signals';
import { path } from './address.js';

const NEWS_MS = 5_000;

export const shownToast = signal<{ text: string; isError: boolean } | null>(null);

/** Says something briefly. An error stays until it is closed, the next action begins or the screen is left. */
export function toast(text: string, isError = false): void {
  const shown = { text, isError };
  shownToast.value = shown;
  if (!isError) setTimeout(() => shownToast.value === shown && closeToast(), NEWS_MS);
}

export function closeToast(): void {
  shownToast.value = null;
}

path.subscribe(() => shownToast.value?.isError && closeToast());
