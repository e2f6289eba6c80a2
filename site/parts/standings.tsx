import type { ComponentChildren } from 'preact';
import { type Criterion, digitsToTell, type Ranking, rankingOf } from '../lib/ranking.js';
import { useMe } from '../lib/session.js';
import type { Standing, Tournament } from '../lib/types.js';
import { decimal } from '../lib/words.js';
import { Figures } from './figures.js';
import { Interval, percent, type Range, SHARES, WinRate } from './interval.js';
import { Badge } from './page.js';
import { type Column, Rank, Table } from './table.js';
import { EntrantLink, hasTable, isLadder, type OfTournament } from './tournament.js';

const TIE_BREAKS: Partial<Record<Criterion, { head: string; meaning: string }>> = {
  Points: { head: 'Points', meaning: 'points, which count matches' },
  Buchholz: { head: 'Buchholz', meaning: 'Buchholz, the points of all their opponents' },
  SonnebornBerger: {
    head: 'S-B',
    meaning: 'S-B, the points of the opponents they beat and half of those they drew with',
  },
};

interface StandingsProps extends OfTournament {
  /** All that were read, from the best. The columns and their scales follow from these. */
  table: readonly Standing[];
  /** Those of them to show, if not all. */
  rows?: readonly Standing[];
  label?: string;
  /** Leaves out the real names, and the columns that decide no rank. */
  isBrief?: boolean;
  further?: (Column<Standing> | false)[];
}

function hasRates({ Bots, RankBy }: Tournament, table: readonly Standing[]): boolean {
  return (Bots === 'required' || RankBy === 'battles') && table.some(({ WinRate }) => WinRate !== null);
}

export function Standings(props: StandingsProps) {
  const { tournament, table, rows = table, label = 'Standings', isBrief, further = [] } = props;
  const me = useMe();
  const isPlayed = hasTable(tournament);
  const ranking = rankingOf(tournament, isLadder(tournament), table);
  const tieBreaksOf = (row: Standing) =>
    ranking.tieBreaks.get(row)?.map((key) => `${TIE_BREAKS[key]?.head} ${decimal(row[key] ?? 0)}`);
  const player = (row: Standing) => (
    <>
      <EntrantLink tournament={tournament} name={row.Username} />{' '}
      {!isBrief && row.Name && <bdi class="muted">{row.Name}</bdi>} {row.Out && <Badge>{row.Out}</Badge>}
      {ranking.tieBreaks.has(row) && <small class="tie-break">{tieBreaksOf(row)?.join(' · ')}</small>}
    </>
  );
  return (
    <div class="standings">
      <Table
        label={label}
        rows={rows}
        keyOf={({ Username }) => Username}
        isMine={({ Username }) => Username === me}
        columns={[
          isPlayed && ['Rank', (row) => <Rank rank={row.Rank} />],
          ['Player', player, 'wide'],
          ...(isPlayed ? resultColumns(props, ranking) : []),
          ...further,
        ]}
      />
    </div>
  );
}

function resultColumns(
  { tournament, table, isBrief }: StandingsProps,
  { criteria, deciding }: Ranking,
): (Column<Standing> | false)[] {
  const minor = (head: string, cell: Column<Standing>[1], isNeeded = false): Column<Standing> | false =>
    (isNeeded || !isBrief) && [head, cell, 'number minor'];
  const column = (key: Criterion, head: string, cell: Column<Standing>[1]): Column<Standing> | false =>
    key === criteria[0] ? [head, cell, 'number key'] : minor(head, cell, deciding.has(key));
  const tieBreak = (key: 'Buchholz' | 'SonnebornBerger', head: string) =>
    criteria.includes(key) && column(key, head, (row) => decimal(row[key]));
  const scores = table.flatMap(({ Score }) => Score ?? []);
  const score = scores.length > 0 && column('Score', 'Score', scoreCell(table, criteria[0] === 'Score'));
  return [
    criteria[0] === 'Score' && score,
    hasRates(tournament, table) && column('WinRate', 'Win rate', rateCell(table, criteria[0] === 'WinRate')),
    column('Points', 'Points', ({ Points }) => decimal(Points)),
    minor('Won', ({ Wins }) => Wins),
    criteria.includes('SonnebornBerger') && minor('Drawn', ({ Draws }) => Draws),
    minor('Lost', ({ Losses }) => Losses),
    tieBreak('Buchholz', 'Buchholz'),
    tieBreak('SonnebornBerger', 'S-B'),
    criteria[0] !== 'Score' && score,
    ...tournament.References.map((name) => minor(`Against ${name}`, (row) => shareAgainst(name, row))),
  ];
}

function rateCell(table: readonly Standing[], isKey: boolean) {
  const digits = isKey
    ? digitsToTell(
        table.map(({ WinRate }) => 100 * (WinRate ?? 0)),
        0,
      )
    : 0;
  const write = (share: number, isEnd: boolean) => percent(share, isEnd ? 0 : digits);
  return ({ WinRate: rate, WinRateRange }: Standing) =>
    rate !== null && <Interval value={rate} range={WinRateRange} scale={SHARES} write={write} />;
}

function scoreCell(table: readonly Standing[], isKey: boolean) {
  const digits = isKey
    ? digitsToTell(
        table.map(({ Score }) => Score ?? 0),
        2,
      )
    : 2;
  const ends = table.flatMap(({ ScoreRange }) => ScoreRange ?? []);
  const scale: Range = [Math.min(...ends), Math.max(...ends)];
  const write = (score: number, isEnd: boolean) => score.toFixed(isEnd ? 2 : digits);
  return ({ Score, ScoreRange }: Standing) =>
    Score !== null && (
      <Interval value={Score} range={isKey ? ScoreRange : null} scale={scale} write={write} />
    );
}

/** A dash, until that match is whole. */
export function shareAgainst(reference: string, { References }: Pick<Standing, 'References'>): string {
  const share = References[reference];
  return typeof share === 'number' ? percent(share) : '–';
}

/** Says how a table is to be read, as far as its rows raise the question. */
export function Legend({ tournament, table }: Pick<StandingsProps, 'tournament' | 'table'>) {
  const { criteria, deciding, isEstimate } = rankingOf(tournament, isLadder(tournament), table);
  const tieBreaks = criteria
    .slice(1)
    .flatMap((key) => (deciding.has(key) ? (TIE_BREAKS[key]?.meaning ?? []) : []));
  const sentences = [
    isEstimate && 'Some matches are not played, so the order is an estimate.',
    hasRates(tournament, table) && 'A bar shows where the true value lies, 95 times in 100.',
    tieBreaks.length > 0 && `Players who are level are ordered by ${tieBreaks.join(', and then by ')}.`,
  ].filter(Boolean);
  return hasTable(tournament) && sentences.length > 0 ? <p class="legend">{sentences.join(' ')}</p> : null;
}

/** One player's line of the table. */
export function StandingFigures({ tournament, standing }: OfTournament & { standing: Standing }) {
  const { Rank: rank, Points, Wins, Draws, Losses, Score, ScoreRange, Battles } = standing;
  const figures: Record<string, ComponentChildren> = {
    Rank: `${rank} of ${tournament.Players}`,
    ...(standing.WinRate !== null && { 'Win rate': <WinRate {...standing} />, Battles }),
    ...(Score !== null && {
      Score: (
        <>
          {Score.toFixed(2)} <small>{ScoreRange?.map((end) => end.toFixed(2)).join(' to ')}</small>
        </>
      ),
    }),
    Points: decimal(Points),
    'Won, drawn, lost': `${Wins} · ${Draws} · ${Losses}`,
  };
  for (const name of tournament.References) figures[`Against ${name}`] = shareAgainst(name, standing);
  return (
    <div class="standing">
      <Figures figures={figures} />
    </div>
  );
}
