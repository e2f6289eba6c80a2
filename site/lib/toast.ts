import { signal } from '@preact/signals';

const NEWS_MS = 5_000;

export const shownToast = signal<{ text: string; isError: boolean } | null>(null);

/** Says something at the foot of the page. An error stays until it is closed, or the next action begins. */
export function toast(text: string, isError = false): void {
  const shown = { text, isError };
  shownToast.value = shown;
  if (!isError) setTimeout(() => shownToast.value === shown && closeToast(), NEWS_MS);
}

export function closeToast(): void {
  shownToast.value = null;
}
