import { useEffect, useRef, useState } from 'preact/hooks';
import { go, isAt, path } from '../lib/address.js';
import { api, isCutOff } from '../lib/api.js';
import { dismiss, type Notice } from '../lib/news.js';
import { isUnwatched, role } from '../lib/tabs.js';
import { closeToast, shownToast, toast } from '../lib/toast.js';
import { useData } from '../lib/use-data.js';
import { type Parent, screenTitle } from './page.js';

const MAX_NOTICES = 3;

/** Whether the screen itself shows what this notice says: its battle, or its challenge. */
function isOnScreen({ href }: Notice): boolean {
  return /^#\/(battles|play)\//.test(href) && isAt(href);
}

/** These float, so that nothing moves under a click. */
export function Alerts({ notices }: { notices: Notice[] }) {
  const [closed, setClosed] = useState<string[]>([]);
  const ids = notices.map(({ id }) => id);
  const isHidden = role.value === 'rests';
  const shown = shownToast.value;
  useTitle(notices.at(-1)?.call);
  useNotifications(notices);
  // A friend's next challenge has the same id.
  useEffect(() => setClosed(closed.filter((id) => ids.includes(id))), [ids.join()]);
  useEffect(() => {
    for (const notice of notices) if (!isHidden && !notice.call && isOnScreen(notice)) dismiss(notice.id);
  });

  const close = ({ id, call }: Notice) => (call ? setClosed([...closed, id]) : dismiss(id));
  // A projector is for the room, not for whoever is logged in there.
  const open = path.value.endsWith('/projector')
    ? []
    : notices.filter((notice) => !closed.includes(notice.id) && !isOnScreen(notice));
  return (
    <div class="alerts" role="status">
      {open.slice(-MAX_NOTICES).map((notice) => (
        <Closable key={notice.id} kind="notice" onClose={() => close(notice)}>
          <a href={notice.href} onClick={() => notice.call || dismiss(notice.id)}>
            {notice.text}
          </a>
        </Closable>
      ))}
      {isCutOff.value && <CutOff />}
      {shown && (
        <Closable kind={shown.isError ? 'error' : ''} onClose={closeToast}>
          {shown.text}
        </Closable>
      )}
    </div>
  );
}

function Closable({ kind, onClose, children }: Parent & { kind: string; onClose(): void }) {
  return (
    <p class={`toast ${kind}`}>
      {children}
      <button type="button" aria-label="Close" onClick={onClose}>
        ×
      </button>
    </p>
  );
}

/** Its own read keeps trying, whatever the screen does. The first answer takes it away. */
function CutOff() {
  const [isClosed, setClosed] = useState(false);
  useData(() => api('GET /'));
  if (isClosed) return null;
  return (
    <Closable kind="error" onClose={() => setClosed(true)}>
      Cut off from the server. Trying again…
    </Closable>
  );
}

function useTitle(call: string | undefined): void {
  const { title, news = call } = screenTitle.value;
  useEffect(() => {
    document.title = [news, title, 'mtcg'].filter(Boolean).join(' · ');
  }, [title, news]);
}

/** Browsers have them only for HTTPS and for their own machine. */
function mayNotify(): NotificationPermission {
  return isSecureContext && 'Notification' in window ? Notification.permission : 'denied';
}

function useNotifications(notices: Notice[]): void {
  const told = useRef<string[]>([]);
  useEffect(() => {
    const fresh = notices.filter(({ id }) => !told.current.includes(id));
    told.current = notices.map(({ id }) => id);
    if (isUnwatched() && mayNotify() === 'granted') fresh.forEach(notify);
  });
}

function notify({ id, text, href }: Notice): void {
  try {
    // With a tag, several hidden tabs give one notification.
    new Notification(text, { tag: id }).onclick = () => {
      focus();
      go(href);
    };
  } catch {
    // Android allows them only to a service worker. The title still tells.
  }
}

/** It is there until the browser has an answer. */
export function NotifyButton() {
  const [permission, setPermission] = useState(mayNotify);
  async function ask() {
    const answer = await Notification.requestPermission();
    if (answer === 'granted') toast('A hidden tab will now notify you.');
    setPermission(answer);
  }
  if (permission !== 'default') return null;
  return (
    <button type="button" onClick={ask}>
      Notify me of my moves
    </button>
  );
}
