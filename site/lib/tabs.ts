// A browser has six connections to a host, for all its tabs. So only the tab that was used last parks a
// request for news, and only one waits for a rival. Other visible tabs ask now and then, and hidden ones rest.
import { Store } from './store.js';

export type Role = 'parks' | 'polls' | 'rests';

const others = new BroadcastChannel('mtcg');

export const role = new Store<Role>('rests');
/** Counts the waits for a rival that other tabs have begun. */
export const waitsElsewhere = new Store(0);

function claimParking(): void {
  if (!document.hidden && role.value !== 'parks') others.postMessage('parks');
  role.set(document.hidden ? 'rests' : 'parks');
}

export function claimWaiting(): void {
  others.postMessage('waits');
}

others.onmessage = ({ data }) => {
  if (data === 'waits') waitsElsewhere.set(waitsElsewhere.value + 1);
  else if (role.value === 'parks') role.set('polls');
};
for (const event of ['visibilitychange', 'focus', 'pointerdown', 'keydown'])
  addEventListener(event, claimParking);
claimParking();
