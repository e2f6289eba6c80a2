import { computed, signal } from '@preact/signals';

/** Safari allows 100 in 30 seconds. */
const WRITES_A_SECOND = 3;
let recentWrites = 0;
/** What the browser's own address bar was last known to hold. */
let written = location.hash;

/** A screen's address is in the fragment, since the paths belong to the API. */
export const address = signal(location.hash);
addEventListener('hashchange', () => {
  written = location.hash;
  address.value = written;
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

/** Whether this screen is shown, with at least these settings. */
export function isAt(href: string): boolean {
  const now = queryOf(address.value);
  return (
    pathOf(href) === path.value && Object.entries(queryOf(href)).every(([key, value]) => now[key] === value)
  );
}

export function useQuery(): Record<string, string | undefined> {
  return queryOf(address.value);
}

/** Changes a screen's own settings, with no new entry in the browser's history. */
export function setQuery(changes: Query): void {
  address.value = withQuery(path.value, { ...queryOf(address.value), ...changes });
  writeAddress();
}

/** Browsers refuse an address that changes too often, as under a slider. So the last change may come a moment later. */
function writeAddress(): void {
  // A link may have been followed, whose event is still to come.
  if (location.hash !== written || written === address.value || recentWrites === WRITES_A_SECOND) return;
  history.replaceState(history.state, '', address.value);
  written = location.hash;
  address.value = written;
  recentWrites++;
  setTimeout(() => {
    recentWrites--;
    writeAddress();
  }, 1_000);
}

/** A whole number in the query, held within its range. */
export function numberIn(text: string | undefined, least: number, most: number, usual = least): number {
  return /^\d+$/.test(text ?? '') ? Math.min(Math.max(Number(text), least), most) : usual;
}
