import { useMe } from '../lib/session.js';
import type { Match } from '../lib/types.js';
import { causeOf, hasScore, isLive, matchHref } from './match.js';
import { Badge } from './page.js';
import { Table } from './table.js';
import { isLadder, type OfTournament } from './tournament.js';

interface MatchListProps extends OfTournament {
  matches: readonly Match[];
  label?: string;
  /** For matches that are all of one round. */
  hidesRound?: boolean;
}

export function MatchList({ tournament, matches, label = 'Matches', hidesRound }: MatchListProps) {
  const me = useMe();
  const side =
    (seat: 0 | 1) =>
    ({ Players, Winner, Forfeited }: Match) => {
      const name = Players[seat];
      if (name === null) return <span class="muted">bye</span>;
      return (
        <>
          <bdi class={name === Winner ? 'winner' : undefined}>{name}</bdi>{' '}
          {Forfeited.includes(name) && <Badge>forfeited</Badge>}
        </>
      );
    };

  function score(match: Match) {
    if (match.Players[1] === null) return null;
    const live = isLive(tournament, match);
    const isBySeed = causeOf(match)?.startsWith('by seed');
    return (
      <a class={live ? 'score live' : 'score'} href={matchHref(tournament, match)}>
        {live && 'Live '}
        {hasScore(match) ? match.Wins.join(' : ') : 'not played'}
        {isBySeed && <small>by seed</small>}
        {match.Running && !live && <small>unfinished</small>}
      </a>
    );
  }

  return (
    <Table
      label={label}
      rows={matches}
      keyOf={(match) => match.Number}
      isMine={({ Players }) => me !== undefined && Players.includes(me)}
      columns={[
        !hidesRound && !isLadder(tournament) && ['Round', ({ Round }) => Round, 'muted'],
        ['Player', side(0), 'half right'],
        ['Battles', score, 'centre'],
        ['Against', side(1), 'half'],
      ]}
    />
  );
}
