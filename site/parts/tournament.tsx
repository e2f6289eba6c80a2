import { to } from '../lib/address.js';
import { api } from '../lib/api.js';
import type { Match, Tournament } from '../lib/types.js';
import { useData } from '../lib/use-data.js';
import { capitalised, counted, FORMATS, gameTitle, when } from '../lib/words.js';
import { Badge } from './page.js';

/** A tournament can change many times a second, and each change has its table read again. */
const REDRAW_MS = 700;

/** The tournament, kept up to date. */
export function useTournament(id: string) {
  return useData<Tournament>(
    ({ last, wait, signal }) =>
      api('GET /tournaments/{id}', { path: { id }, query: { after: last?.Revision, wait }, signal }),
    [id],
    { everyMs: REDRAW_MS, parks: true, until: hasEnded },
  );
}

/** What a tournament's screen shows of it, read again whenever it has changed. */
export function usePartOf<Value>(
  tournament: Tournament,
  read: (path: { id: string }) => Promise<Value>,
  inputs: unknown[] = [],
) {
  return useData(() => read({ id: tournament.Id }), [JSON.stringify(tournament), ...inputs]);
}

export function hasEnded({ Stage }: Tournament): boolean {
  return Stage === 'over';
}

/** Until its rounds begin, when it becomes a tournament like any other. */
export function isLadder({ Stage }: Tournament): boolean {
  return Stage === 'ladder';
}

export function hasTable(tournament: Tournament): boolean {
  return isLadder(tournament) || tournament.Round > 0;
}

export function hasBracket({ Format, Status, Rounds }: Tournament): boolean {
  return Format === 'knockout' && Status !== 'open' && Rounds !== null;
}

export function Status({ tournament }: { tournament: Tournament }) {
  const status = isLadder(tournament) && tournament.Status === 'open' ? 'ladder' : tournament.Status;
  return <Badge kind={status}>{capitalised(status)}</Badge>;
}

export function summaryOf(tournament: Tournament): string {
  const { Game, Format, Players, Round, Rounds, StartsAt, Pending, Status } = tournament;
  const format = isLadder(tournament) ? StartsAt && `${FORMATS[Format]} final` : FORMATS[Format];
  return [
    gameTitle(Game),
    format,
    counted(Players, 'player'),
    Status === 'open' && StartsAt && `starts ${when(StartsAt)}`,
    Status !== 'open' && Rounds && `${Round} of ${counted(Rounds, 'round')} played`,
    Pending > 0 && `${counted(Pending, 'entry', 'entries')} being played`,
  ]
    .filter(Boolean)
    .join(' · ');
}

export function TournamentList({ tournaments }: { tournaments: readonly Tournament[] }) {
  return (
    <ul class="links">
      {tournaments.map((tournament) => (
        <li key={tournament.Id}>
          <a href={to(['tournaments', tournament.Id])}>
            <span>
              <b>{tournament.Name}</b>
              <small>{summaryOf(tournament)}</small>
            </span>
            <Status tournament={tournament} />
          </a>
        </li>
      ))}
    </ul>
  );
}

/** A match that is running leads straight to its present battle. */
export function matchHref({ Id }: Tournament, { Number: number, Running, BattleIds }: Match): string {
  const live = Running && BattleIds.at(-1);
  return live ? to(['battles', live]) : to(['tournaments', Id, 'matches', number]);
}
