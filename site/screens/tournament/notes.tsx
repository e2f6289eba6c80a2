// What a tournament's table leaves unsaid: who has won, who may enter, and why it has stopped.
import { to } from '../../lib/address.js';
import { api } from '../../lib/api.js';
import { useMe } from '../../lib/session.js';
import type { Tournament } from '../../lib/types.js';
import { useData } from '../../lib/use-data.js';
import { counted } from '../../lib/words.js';
import { causeOf } from '../../parts/match.js';
import {
  hasBracket,
  type OfTournament,
  readStandings,
  takesEntries,
  usePartOf,
} from '../../parts/tournament.js';

const MOST_NAMED = 4;
const LIST = new Intl.ListFormat('en');

async function readWinners(tournament: Tournament): Promise<string | null> {
  const { Id: id, Status, Round: round } = tournament;
  if (Status !== 'finished') return null;
  const { items } = await readStandings(tournament, MOST_NAMED + 1);
  const names = items.filter(({ Rank }) => Rank === 1).map(({ Username }) => Username);
  if (names.length > MOST_NAMED) return `More than ${MOST_NAMED} players share first place`;
  if (names.length > 1) return `${LIST.format(names)} share first place`;
  const [final] = hasBracket(tournament)
    ? await api('GET /tournaments/{id}/matches', { path: { id }, query: { round } })
    : [];
  const cause = final && final.Winner === names[0] && causeOf(final);
  return `${names[0]} wins${tournament.Ladder ? ' the final' : ''}${cause ? ` ${cause}` : ''}`;
}

export function Winners({ tournament }: OfTournament) {
  const { value } = usePartOf(tournament, () => readWinners(tournament));
  if (!value) return null;
  return (
    <p class="champion" role="status">
      {value}
    </p>
  );
}

export function WhyStopped({ tournament: { Status, Failure, Players, StartsAt } }: OfTournament) {
  if (Failure)
    return (
      <p class="problem">
        It has stopped{Failure.Match !== null && ` at the match of ${Failure.Players.join(' against ')}`}:{' '}
        {Failure.Reason}
      </p>
    );
  if (Status !== 'cancelled' || Players >= 2 || !StartsAt || new Date(StartsAt) > new Date()) return null;
  return (
    <p class="warning">
      It is cancelled. It needed two players to start, and had {Players === 0 ? 'none' : 'only one'}.
    </p>
  );
}

/** Whether the player can enter. Until an earlier tournament has named its best, anyone can. It is missing while that is read. */
export function useMayEnter(tournament: Tournament): boolean | undefined {
  const me = useMe();
  const { Top } = tournament;
  const read = async (path: { id: string }): Promise<string[]> =>
    Top ? api('GET /tournaments/{id}/qualified', { path }) : [];
  const qualified = usePartOf(tournament, read).value;
  if (!takesEntries(tournament)) return false;
  return Top === null || (qualified && (qualified.length === 0 || qualified.includes(me ?? '')));
}

/** Where its players come from, if that is an earlier tournament. */
export function Origin({ tournament }: OfTournament) {
  const { From: id, Top, TieBreak, Status } = tournament;
  const source = useData(
    async () => id && api('GET /tournaments/{id}', { path: { id } }),
    [id, tournament.Players],
  ).value;
  if (!source || (Status !== 'open' && !Top)) return null;
  // The server's sentence names the setting, a key and the tournament's id.
  const tieBreak = TieBreak?.replace(` in ${id}. Top has`, ' there. There is').replace(
    'Seeding there',
    'seeds',
  );
  return (
    <p class="muted">
      {Top ? `It is only for the best ${counted(Top, 'player')} of ` : 'It takes over the entries of '}
      <a href={to(['tournaments', source.Id])}>{source.Name}</a>
      {Top && Status === 'open' && ', who are entered without doing anything'}. {tieBreak}
    </p>
  );
}
