// A browser has six connections to a host, for all its tabs. So only the tab that was used last parks a
// request for news, and only one waits for a rival. Other visible tabs ask now and then, and hidden ones rest.
import { signal } from '@preact/signals';
import { keep, kept } from './storage.js';

export type Role = 'parks' | 'polls' | 'rests';

const WATCHED = 'mtcg.watched';
const thisTab = String(Math.random());
const others = new BroadcastChannel('mtcg');

export const role = signal<Role>('rests');
/** Counts the waits for a rival that other tabs have begun. */
export const waitsElsewhere = signal(0);

/** Whether the player has no tab of the site before their eyes. */
export function isUnwatched(): boolean {
  return document.hidden && kept(WATCHED).peek() === undefined;
}

function stopWatching(): void {
  if (kept(WATCHED).peek() === thisTab) keep(WATCHED, undefined);
}

function claimParking(): void {
  if (document.hidden) stopWatching();
  else if (kept(WATCHED).peek() !== thisTab) keep(WATCHED, thisTab);
  if (!document.hidden && role.value !== 'parks') others.postMessage('parks');
  role.value = document.hidden ? 'rests' : 'parks';
}

export function claimWaiting(): void {
  others.postMessage('waits');
}

others.onmessage = ({ data }) => {
  if (data === 'waits') waitsElsewhere.value++;
  else if (role.value === 'parks') role.value = 'polls';
};
for (const event of ['visibilitychange', 'focus', 'pointerdown', 'keydown'])
  addEventListener(event, claimParking);
addEventListener('pagehide', stopWatching);
claimParking();
