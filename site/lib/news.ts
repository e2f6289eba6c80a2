// What concerns a player on any screen: who waits for them, and what has happened to them.
import { to } from './address.js';
import { api, nullOn } from './api.js';
import { noteTurn } from './seen-turns.js';
import { ownKey, useMe } from './session.js';
import { keep, kept } from './storage.js';
import type { Answer, Friend, Turn } from './types.js';
import { useData } from './use-data.js';
import { counted, gameTitle, REASONS } from './words.js';

const NEWS_MS = 4_000;
const MOST_EVENTS = 1_000;
const KEPT_NOTICES = 5;

export interface Notice {
  id: string;
  text: string;
  href: string;
  /** For somebody who is waiting: a few words for the title of the tab. */
  call?: string;
}

/** It is stored, so that all tabs agree, and so that what happened in the meantime is told at the next visit. */
interface Inbox {
  /** That of the last event that is told. A browser's first visit tells none. */
  lastId?: number;
  running: string[];
  notices: Notice[];
}

function inboxAt(key: string): Inbox {
  return JSON.parse(kept(key).value ?? '{"running":[],"notices":[]}');
}

function changeInbox(key: string, change: (inbox: Inbox) => Partial<Inbox>): void {
  const inbox = inboxAt(key);
  keep(key, JSON.stringify({ ...inbox, ...change(inbox) }));
}

export function dismiss(id: string): void {
  changeInbox(ownKey('inbox'), ({ notices }) => ({ notices: notices.filter((notice) => notice.id !== id) }));
}

/** The player is looking at this battle's result, and so needs no notice of it. */
export function noteEnded(battle: string): void {
  const key = ownKey('inbox');
  if (inboxAt(key).running.includes(battle))
    changeInbox(key, ({ running }) => ({ running: running.filter((id) => id !== battle) }));
}

/** The kind of battle for which this friend is waiting, if they are. */
export function termsOf({ Challenges, Friendly }: Friend, game: string): 'rated' | 'friendly' | undefined {
  if (Challenges.includes(game)) return Friendly?.includes(game) ? 'friendly' : 'rated';
}

function against({ Players, Seat, Game }: Turn): string {
  return `against ${Players[Seat === 0 ? 1 : 0]} in ${gameTitle(Game)}`;
}

async function noticeOfEnding(id: string): Promise<Notice | null> {
  const turn = await api('GET /battles/{id}/turn', { path: { id } }).catch(
    nullOn('unknown_battle', 'game_not_loaded', 'play_failed'),
  );
  if (!turn?.Result) return null;
  const { Winner, Reason } = turn.Result;
  const verb = Winner === null ? 'drew' : Winner === turn.Players[turn.Seat ?? 0] ? 'won' : 'lost';
  const start = Reason === 'void' ? 'The admin ended your battle' : `You ${verb} ${REASONS[Reason]}`.trim();
  return { id, text: `${start} ${against(turn)}`, href: to(['battles', id]) };
}

async function noticeOfEvent({
  Id,
  Kind,
  From,
  Amount = 0,
  Tournament = '',
  Status,
}: Answer<'GET /events'>[number]): Promise<Notice | null> {
  const notice = (text: string, ...steps: string[]) => ({ id: `event ${Id}`, text, href: to(steps) });
  if (Kind === 'deal_taken') return notice(`${From} has taken your offer`, 'shop');
  if (Kind === 'friendship') return notice(`${From} is now your friend`, 'friends');
  if (Kind === 'coins')
    return notice(
      `The admin has ${Amount > 0 ? 'given you' : 'taken back'} ${counted(Math.abs(Amount), 'coin')}`,
      'shop',
    );
  if (Kind !== 'tournament') return null;
  const found = await api('GET /tournaments/{id}', { path: { id: Tournament } }).catch(
    nullOn('unknown_tournament'),
  );
  const what = Status === 'running' ? 'has started' : Status === 'cancelled' ? 'is cancelled' : 'has ended';
  return found && notice(`${found.Name} ${what}`, 'tournaments', Tournament);
}

async function readNews(key: string) {
  const { lastId, running: known } = inboxAt(key);
  const [turns, friends, events] = await Promise.all([
    api('GET /battles', { query: { status: 'running' } }) as Promise<Turn[]>,
    api('GET /friends'),
    // With the last one that is told. If that is gone, the store may be a new one, whose ids begin again.
    api('GET /events', { query: { after: Math.max((lastId ?? 0) - 1, 0), limit: MOST_EVENTS } }),
  ]);
  turns.forEach(noteTurn);
  const running = turns.map(({ Battle }) => Battle);
  const fresh = events.filter(({ Id }) => lastId !== undefined && Id > lastId).slice(-KEPT_NOTICES);
  const [endings, happenings] = await Promise.all([
    Promise.all(
      known
        .filter((id) => !running.includes(id))
        .slice(0, KEPT_NOTICES)
        .map(noticeOfEnding),
    ),
    Promise.all(fresh.map(noticeOfEvent)),
  ]);
  // Another tab may have told of them meanwhile, or this one may have shown the result.
  changeInbox(key, (now) => {
    const untold = [
      ...endings.filter((notice) => notice && now.running.includes(notice.id)),
      ...(now.lastId === lastId ? happenings : []),
    ];
    return {
      running,
      lastId: now.lastId === lastId ? (events.at(-1)?.Id ?? 0) : now.lastId,
      notices: [...now.notices, ...untold.filter((notice) => notice !== null)].slice(-KEPT_NOTICES),
    };
  });
  return { key, turns, friends };
}

/** The notices, with the most pressing last, and the number of invitations. */
export function useNews(): { notices: Notice[]; invitations: number } {
  const me = useMe();
  const key = ownKey('inbox');
  const { value } = useData(async () => (me ? readNews(key) : null), [me], {
    everyMs: NEWS_MS,
    whileHidden: true,
    until: (found) => found === null,
  });
  const { turns = [], friends = [] } = value?.key === key ? value : {};
  const challenges = friends.flatMap((friend) =>
    friend.Challenges.map((game) => ({
      id: `challenge ${friend.Username} ${game}`,
      text: `${friend.Username} challenges you to ${gameTitle(game)}`,
      href: to(['play', game], { rival: 'friend', opponent: friend.Username }),
      call: 'A challenge',
    })),
  );
  const moves = turns
    .filter(({ Seat, ToMove }) => Seat === ToMove)
    .toSorted((one, other) => secondsLeft(other) - secondsLeft(one))
    .map((turn) => ({
      id: `move ${turn.Battle} ${turn.Number}`,
      text: `Your move ${against(turn)}`,
      href: to(['battles', turn.Battle]),
      call: 'Your move',
    }));
  return {
    notices: [...(me ? inboxAt(key).notices : []), ...challenges, ...moves],
    invitations: friends.filter(({ Status }) => Status === 'received').length,
  };
}

function secondsLeft({ Clocks, Seat }: Turn): number {
  return Clocks?.[Seat ?? 0] ?? 0;
}
