import { to } from '../lib/address.js';
import { api, nullOn } from '../lib/api.js';
import { useMe } from '../lib/session.js';
import type { Battle } from '../lib/types.js';
import { useData } from '../lib/use-data.js';
import { isPracticeRival } from '../lib/words.js';

/** The way to another battle like this one, or nothing where a tournament or a ladder decides on that. */
async function nextAfter({ Id: id, Game, Rated, Moves }: Battle, rival: string) {
  const link = (text: string, query: Record<string, string | undefined>) => ({
    text,
    href: to(['play', Game], query),
  });
  if (isPracticeRival(rival))
    return rival === '(computer)' ? link('Play again', { rival: 'computer' }) : null;
  if (Moves && (await api('GET /battles/{id}/match', { path: { id } }).catch(nullOn('unknown_match'))))
    return null;
  const friends = await api('GET /friends');
  return friends.some(({ Username, Status }) => Username === rival && Status === 'friend')
    ? link('Rematch', { rival: 'friend', opponent: rival, rated: Rated === false ? 'no' : undefined })
    : link('Play again', { rival: 'anyone' });
}

export function PlayAgain({ battle }: { battle: Battle }) {
  const me = useMe();
  const rivals = battle.Players.map(({ Username }) => Username).filter((name) => name !== me);
  const next = useData(
    async () => (rivals.length === 1 ? nextAfter(battle, rivals[0] as string) : null),
    [],
    { isFixed: true },
  ).value;
  if (!next) return null;
  return (
    <a class="button primary" href={next.href}>
      {next.text}
    </a>
  );
}
