import { computed, signal } from '@preact/signals';

/** A screen's address is in the fragment, since the paths belong to the API. */
export const address = signal(location.hash);
addEventListener('hashchange', () => {
  address.value = location.hash;
});

/** The address without a screen's own settings. */
export const path = computed(() => pathOf(address.value));

type Query = Record<string, string | number | undefined>;

function withQuery(path: string, query: Query): string {
  const given = Object.entries(query).filter(([, value]) => value !== undefined && value !== '');
  const search = String(new URLSearchParams(given.map(([key, value]) => [key, String(value)])));
  return search ? `${path}?${search}` : path;
}

/** `to(['players', 'red'], { game: 'war' })` is `#/players/red?game=war`. */
export function to(parts: readonly (string | number)[], query: Query = {}): string {
  return withQuery(`#/${parts.map(encodeURIComponent).join('/')}`, query);
}

export function go(href: string): void {
  location.hash = href;
}

export function pathOf(href: string): string {
  return href.replace(/\?.*/, '').replace(/^#?\/?/, '#/');
}

function queryOf(href: string): Record<string, string> {
  return Object.fromEntries(new URLSearchParams(href.replace(/^[^?]*/, '')));
}

export function useQuery(): Record<string, string | undefined> {
  return queryOf(address.value);
}

/** Changes a screen's own settings, with no new entry in the browser's history. */
export function setQuery(changes: Query): void {
  location.replace(withQuery(pathOf(address.value), { ...queryOf(address.value), ...changes }));
  address.value = location.hash;
}

/** A whole number in the query, held within its range. */
export function numberIn(text: string | undefined, least: number, most: number, usual = least): number {
  return /^\d+$/.test(text ?? '') ? Math.min(Math.max(Number(text), least), most) : usual;
}
