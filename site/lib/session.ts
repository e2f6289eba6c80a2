import { Store, useStore } from './store.js';

export interface Session {
  username: string;
  token: string;
}

const KEY = 'mtcg.session';
const stored = (): Session | null => JSON.parse(localStorage.getItem(KEY) ?? 'null');

/** All tabs share one login. */
export const session = new Store(stored());
addEventListener('storage', ({ key }) => (key === KEY || key === null) && session.set(stored()));

export function setSession(value: Session | null): void {
  localStorage.setItem(KEY, JSON.stringify(value));
  session.set(value);
}

/** The username of whoever is logged in. */
export function useMe(): string | undefined {
  return useStore(session)?.username;
}

export function isAdmin(username: string | undefined): boolean {
  return username?.toLowerCase() === 'admin';
}

/** What this player last chose under a name, such as a game's entry. */
export function remembered(name: string): string | undefined {
  return localStorage.getItem(`mtcg.${session.value?.username}.${name}`) ?? undefined;
}

export function remember(name: string, value: string): void {
  localStorage.setItem(`mtcg.${session.value?.username}.${name}`, value);
}
