import { to, useQuery } from '../lib/address.js';
import { api, apiList, nullOn } from '../lib/api.js';
import type { Answer, Tournament } from '../lib/types.js';
import { useData } from '../lib/use-data.js';
import { capitalised, counted, FORMATS, gameTitle, when } from '../lib/words.js';
import { Badge } from './page.js';
import { Progress } from './progress.js';

/** A tournament can change many times a second, and each change has its table read again. */
const REDRAW_MS = 700;

export interface OfTournament {
  tournament: Tournament;
}

export type OwnEntry = Answer<'GET /tournaments/{id}/entry'>;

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

export function readStandings(tournament: Tournament, count = Number.POSITIVE_INFINITY) {
  const [path, query] = [{ id: tournament.Id }, { stage: stageOf(tournament) }];
  return apiList('GET /tournaments/{id}/standings', count, { path, query });
}

/** Null for a player who has not entered. */
export function readEntry({ Id: id }: Tournament, player?: string) {
  return api('GET /tournaments/{id}/entry', { path: { id }, query: { player } }).catch(nullOn('not_entered'));
}

export function hasEnded({ Stage }: Tournament): boolean {
  return Stage === 'over';
}

/** Until the deadline. After it, only the admin can send an entry. */
export function takesEntries({ Status, Stage }: Tournament): boolean {
  return Status === 'open' && Stage !== 'closed';
}

export function takesBots({ Bots }: Tournament): boolean {
  return Bots === 'allowed' || Bots === 'required';
}

/** Until its rounds begin, when it becomes a tournament like any other. A Swiss may know its `Rounds` before that. */
export function isLadder({ Ladder, Stage, Round, Rounds, Format }: Tournament): boolean {
  if (Stage === 'over') return Ladder && Round === 0 && (Rounds === null || Format === 'swiss');
  return Ladder && Stage !== 'rounds';
}

export function hasPastLadder(tournament: Tournament): boolean {
  return tournament.Ladder && !isLadder(tournament);
}

/** For the parts that are to show a ladder as it stood when its final began. */
export function asLadder(tournament: Tournament): Tournament {
  return { ...tournament, Stage: 'ladder' };
}

/** The tournament, or its past ladder if the address asks for that. */
export function useChosenStage(tournament: Tournament): Tournament {
  return useQuery().stage === 'ladder' && hasPastLadder(tournament) ? asLadder(tournament) : tournament;
}

/** For an address or a request, which then means the ladder even once its final has begun. */
export function stageOf(tournament: Tournament): 'ladder' | undefined {
  return isLadder(tournament) ? 'ladder' : undefined;
}

export function hasTable(tournament: Tournament): boolean {
  return isLadder(tournament) || tournament.Round > 0;
}

export function hasBracket({ Format, Rounds }: Tournament): boolean {
  return Format === 'knockout' && Rounds !== null;
}

export function Status({ tournament }: OfTournament) {
  const { Status: status, Stage } = tournament;
  const kind = status === 'open' && Stage !== 'entries' ? Stage : status;
  return <Badge kind={kind}>{capitalised(kind)}</Badge>;
}

function datesOf(tournament: Tournament): (string | null)[] {
  const { Ladder, ClosesAt, StartsAt } = tournament;
  const start = Ladder ? 'final' : 'start';
  if (tournament.Status !== 'open') return [];
  if (!ClosesAt || ClosesAt === StartsAt) return [StartsAt && `deadline and ${start} ${when(StartsAt)}`];
  return [
    `deadline ${takesEntries(tournament) ? '' : 'was '}${when(ClosesAt)}`,
    StartsAt && `${start} ${when(StartsAt)}`,
  ];
}

export function summaryOf(tournament: Tournament): string {
  const { Game, Format, Players, Round, Rounds, StartsAt, Pending, Stage, Ladder } = tournament;
  const format = Ladder ? (StartsAt || !isLadder(tournament)) && `${FORMATS[Format]} final` : FORMATS[Format];
  const hasRounds = Stage === 'rounds' || Round > 0;
  return [
    gameTitle(Game),
    format,
    counted(Players, 'player'),
    ...datesOf(tournament),
    hasRounds && Rounds && `${Round} of ${counted(Rounds, 'round')} played`,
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
              <Progress tournament={tournament} />
            </span>
            <Status tournament={tournament} />
          </a>
        </li>
      ))}
    </ul>
  );
}

/** It leads to what the player has done in this tournament, not to their profile. */
export function EntrantLink({ tournament, name }: OfTournament & { name: string }) {
  return (
    <a
      class="player"
      href={to(['tournaments', tournament.Id, 'players', name], { stage: stageOf(tournament) })}
    >
      <bdi>{name}</bdi>
    </a>
  );
}
