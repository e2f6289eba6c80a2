import { computed } from '@preact/signals';
import { keep, kept } from './storage.js';

export interface Session {
  username: string;
  token: string;
}

const KEY = 'mtcg.session';

/** All tabs share one login. */
export const session = computed((): Session | null => JSON.parse(kept(KEY).value ?? 'null'));

export function setSession(value: Session | null): void {
  keep(KEY, JSON.stringify(value));
}

/** The username of whoever is logged in. */
export function useMe(): string | undefined {
  return session.value?.username;
}

export function isAdmin(username: string | undefined): boolean {
  return username?.toLowerCase() === 'admin';
}

/** Players who share a browser each have their own keys. A username's dots must not pass for the separator. */
export function ownKey(name: string): string {
  return `mtcg.${session.value?.username.replaceAll('.', '/')}.${name}`;
}

/** What this player last chose under a name, such as a game's entry. */
export function remembered(name: string): string | undefined {
  return kept(ownKey(name)).peek();
}

export function remember(name: string, value: string): void {
  keep(ownKey(name), value);
}
