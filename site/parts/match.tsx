import { to } from '../lib/address.js';
import { api, nullOn } from '../lib/api.js';
import type { Answer, Match, Tournament } from '../lib/types.js';
import { useData } from '../lib/use-data.js';
import { counted, REASONS } from '../lib/words.js';
import { asLadder, hasEnded, isLadder, type OfTournament, stageOf } from './tournament.js';

const RUNNING_MS = 2_000;

/** A ladder's match may wait long for its other battles, and they may never come. */
export function isLive(tournament: Tournament, { Running }: Match): boolean {
  return Running && !isLadder(tournament) && !hasEnded(tournament);
}

/** A stored battle has an address that lasts, while a ladder's match changes with its entries. */
export function matchHref(tournament: Tournament, match: Match): string {
  const battle = match.BattleIds.at(isLive(tournament, match) ? -1 : 0);
  return battle ? to(['battles', battle]) : matchPage(tournament, match.Number);
}

export function matchPage(tournament: Tournament, number: number): string {
  return to(['tournaments', tournament.Id, 'matches', number], { stage: stageOf(tournament) });
}

export async function readMatch(tournament: Tournament, number: number): Promise<Match | undefined> {
  const [match] = await api('GET /tournaments/{id}/matches', {
    path: { id: tournament.Id },
    query: { stage: stageOf(tournament), cursor: String(number - 1), limit: 1 },
  });
  return match?.Number === number ? match : undefined;
}

/** What decided a match that its battles did not decide. */
export function causeOf({ Players, Wins, Winner, Forfeited }: Match): string | undefined {
  if (Players[1] === null) return undefined;
  if (Forfeited.length === 2) return Winner === null ? 'both forfeited' : 'by seed, as both forfeited';
  if (Forfeited.length === 1) return 'by forfeit';
  return Winner !== null && Wins[0] === Wins[1] ? 'by seed, as the battles were level' : undefined;
}

/** How a match has ended, as a heading and the words that follow it. */
export function verdictOf(match: Match): { verdict: string; how: string } {
  const { Players, Winner, Forfeited, Draws } = match;
  if (Players[1] === null) return { verdict: `${Players[0]} has a bye`, how: '' };
  if (Winner === null && Forfeited.length === 2) return { verdict: 'Both lose', how: 'as both forfeited' };
  const how = causeOf(match) ?? (Draws > 0 ? `with ${counted(Draws, 'battle')} drawn` : '');
  return { verdict: Winner === null ? 'Draw' : `${Winner} wins`, how };
}

/** Without any battle, there is no score to show. */
export function hasScore({ Wins, Draws, Running }: Match): boolean {
  return Running || Wins[0] + Wins[1] + Draws > 0;
}

async function readMatchOfBattle(id: string) {
  const found = await api('GET /battles/{id}/match', { path: { id } }).catch(nullOn('unknown_match'));
  if (!found) return null;
  const whole = await api('GET /tournaments/{id}', { path: { id: found.Tournament } });
  const tournament = found.Stage === 'ladder' ? asLadder(whole) : whole;
  const match = await readMatch(tournament, found.Number);
  return match ? { tournament, match, battles: found.Battles } : null;
}

/** Above a tournament's battle: how its match stands, and the way to the other battles. */
export function MatchOfBattle({ id }: { id: string }) {
  const { value } = useData(() => readMatchOfBattle(id), [id], {
    everyMs: RUNNING_MS,
    until: (found) => !found || !isLive(found.tournament, found.match),
  });
  if (!value) return null;
  const { tournament, match, battles } = value;
  const { verdict, how } = verdictOf(match);
  const live = battles.findLast(({ Reason }) => Reason === null);
  return (
    <section class="panel match" aria-label="Match">
      <div class="heading">
        <p>
          <b>
            <bdi>{match.Players[0]}</bdi> {match.Wins.join(' : ')} <bdi>{match.Players[1]}</bdi>
          </b>
          <small>
            <MatchPlace tournament={tournament} match={match} /> ·{' '}
            {match.Running ? 'The match is not over' : `Match: ${verdict} ${how}`}
          </small>
        </p>
        {live && live.Id !== id && (
          <a class="button primary" href={to(['battles', live.Id])}>
            Go to battle {battles.indexOf(live) + 1}
          </a>
        )}
      </div>
      {battles.length > 1 && (
        <BattleTabs
          battles={battles}
          current={battles.findIndex(({ Id }) => Id === id)}
          hrefOf={(index) => to(['battles', battles[index]?.Id ?? ''])}
        />
      )}
    </section>
  );
}

export function MatchPlace({ tournament, match }: OfTournament & { match: Match }) {
  return (
    <>
      <a href={to(['tournaments', tournament.Id, 'matches'], { stage: stageOf(tournament) })}>
        {tournament.Name}
      </a>
      , {isLadder(tournament) ? 'ladder' : `round ${match.Round}`}
    </>
  );
}

type Ending = Pick<Answer<'GET /battles/{id}/match'>['Battles'][number], 'Winner' | 'Reason'>;

function labelOf({ Winner, Reason }: Ending): string {
  if (Reason === null) return 'Live';
  if (Reason === 'void') return 'Ended by the admin';
  return Winner === null ? 'Draw' : `${Winner} won ${REASONS[Reason]}`.trim();
}

interface BattleTabsProps {
  battles: readonly Ending[];
  current: number;
  hrefOf(index: number): string;
}

/** They stay in one row, since a match can have over a hundred. */
export function BattleTabs({ battles, current, hrefOf }: BattleTabsProps) {
  return (
    <nav class="tabs battles" aria-label="Battles">
      {battles.map((battle, index) => (
        <a
          key={index}
          ref={index === current ? centre : undefined}
          href={hrefOf(index)}
          aria-current={index === current ? 'page' : undefined}
        >
          {index + 1}. {labelOf(battle)}
        </a>
      ))}
    </nav>
  );
}

function centre(tab: HTMLAnchorElement | null): void {
  const row = tab?.parentElement;
  if (tab && row) row.scrollLeft = tab.offsetLeft - (row.clientWidth - tab.offsetWidth) / 2;
}
