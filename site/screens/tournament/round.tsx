import { to } from '../../lib/address.js';
import { apiList } from '../../lib/api.js';
import { useMe } from '../../lib/session.js';
import type { Match, Tournament } from '../../lib/types.js';
import { MatchList } from '../../parts/match-list.js';
import { Panel } from '../../parts/page.js';
import { type OfTournament, usePartOf } from '../../parts/tournament.js';

const MOST_SHOWN = 6;

/** The matches of the round that is being played. A game that plays itself shows none before its round is over. */
export function useRoundUnderWay(tournament: Tournament): Match[] {
  const isUnderWay = tournament.Stage === 'rounds' && tournament.Clock !== null;
  const query = { round: tournament.Round + 1 };
  const read = async (path: { id: string }) =>
    isUnderWay ? apiList('GET /tournaments/{id}/matches', Number.POSITIVE_INFINITY, { path, query }) : null;
  return usePartOf(tournament, read).value?.items ?? [];
}

export function RoundUnderWay({ tournament }: OfTournament) {
  const me = useMe();
  const isMine = ({ Players }: Match) => Number(me !== undefined && Players.includes(me));
  const running = useRoundUnderWay(tournament)
    .filter(({ Running }) => Running)
    .sort((one, other) => isMine(other) - isMine(one));
  const round = running[0]?.Round;
  if (round === undefined) return null;
  return (
    <Panel
      title="Being played now"
      aside={<a href={to(['tournaments', tournament.Id, 'matches'], { round })}>All of round {round}</a>}
    >
      <MatchList
        tournament={tournament}
        matches={running.slice(0, MOST_SHOWN)}
        label="Running matches"
        hidesRound
      />
    </Panel>
  );
}
