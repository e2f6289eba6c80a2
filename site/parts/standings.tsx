import type { ComponentChildren } from 'preact';
import { useMe } from '../lib/session.js';
import type { Standing, Tournament } from '../lib/types.js';
import { decimal } from '../lib/words.js';
import { Badge, PlayerLink } from './page.js';
import { Rank, Table } from './table.js';
import { hasTable, isLadder } from './tournament.js';

interface StandingsProps {
  tournament: Tournament;
  rows: readonly Standing[];
  label?: string;
  /** Leaves out the tie-breaks. */
  isBrief?: boolean;
  actions?: (row: Standing) => ComponentChildren;
}

const percent = (share: number) => Math.round(100 * share);

const winRate = ({ WinRate, WinRateRange }: Standing) =>
  WinRate !== null && (
    <>
      {percent(WinRate)}%{' '}
      <small class="muted">{WinRateRange?.map((end) => percent(Number(end))).join('–')}</small>
    </>
  );

export function Standings({ tournament, rows, label = 'Standings', isBrief, actions }: StandingsProps) {
  const me = useMe();
  const isPlayed = hasTable(tournament);
  const format = isLadder(tournament) ? 'round-robin' : tournament.Format;
  const isByScore = tournament.RankBy === 'score';
  const hasRates =
    isPlayed &&
    (tournament.Bots === 'required' || tournament.RankBy === 'battles') &&
    rows.some(({ WinRate }) => WinRate !== null);
  const isByRate = hasRates && tournament.RankBy === 'battles' && format !== 'knockout';
  const hasDetail = isPlayed && !isBrief;
  const player = ({ Username, Name, Out }: Standing) => (
    <>
      <PlayerLink name={Username} game={tournament.Game} />{' '}
      {!isBrief && Name && <bdi class="muted">{Name}</bdi>} {Out && <Badge>{Out}</Badge>}
    </>
  );
  const score = ({ Score }: Standing) => Score?.toFixed(2);
  return (
    <Table
      label={label}
      rows={rows}
      keyOf={({ Username }) => Username}
      isMine={({ Username }) => Username === me}
      columns={[
        isPlayed && ['Rank', (row) => <Rank rank={row.Rank} />],
        ['Player', player, 'wide'],
        isPlayed && isByScore && ['Score', score, 'number key'],
        hasRates && ['Win rate', winRate, isByRate ? 'number key' : 'number'],
        isPlayed && [
          'Points',
          ({ Points }) => decimal(Points),
          isByScore || isByRate ? 'number' : 'number key',
        ],
        isPlayed && ['Won', ({ Wins }) => Wins, 'number minor'],
        isPlayed && format !== 'knockout' && ['Drawn', ({ Draws }) => Draws, 'number minor'],
        isPlayed && ['Lost', ({ Losses }) => Losses, 'number minor'],
        hasDetail && format === 'swiss' && ['Buchholz', ({ Buchholz }) => decimal(Buchholz), 'number minor'],
        hasDetail && format !== 'knockout' && ['S-B', (row) => decimal(row.SonnebornBerger), 'number minor'],
        hasDetail &&
          !isByScore &&
          rows.some(({ Score }) => Score !== null) && ['Score', score, 'number minor'],
        actions !== undefined && ['Actions', actions, 'actions'],
      ]}
    />
  );
}
