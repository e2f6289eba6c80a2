import stringWidth from 'string-width';
import { printableLine } from '../../lib/printable.js';
import type { TournamentStanding } from '../rules/lines.js';
import type { ShownMatch } from './record.js';

/** A column that is empty in every row is left out. */
export type Column<Row> = [title: string, cell: (row: Row) => string | number, align?: 'left'];

export const percent = (share: number) => `${(100 * share).toFixed(1)}%`;

const STANDINGS: Column<TournamentStanding & { Name?: string | null }>[] = [
  ['Rank', (row) => row.Rank],
  ['Player', (row) => row.Username, 'left'],
  ['Name', (row) => row.Name ?? '', 'left'],
  ['Win rate', (row) => (row.WinRate === null ? '' : percent(row.WinRate))],
  ['Range', (row) => row.WinRateRange?.map(percent).join(' to ') ?? ''],
  ['Battles', (row) => row.Battles ?? ''],
  ['Points', (row) => row.Points.toFixed(1)],
  ['Won', (row) => row.Wins],
  ['Drawn', (row) => row.Draws],
  ['Lost', (row) => row.Losses],
  ['Byes', (row) => row.Byes],
  ['Buchholz', (row) => row.Buchholz.toFixed(1)],
  ['S-B', (row) => row.SonnebornBerger.toFixed(2)],
  ['Score', (row) => row.Score?.toFixed(2) ?? ''],
  ['Score range', (row) => row.ScoreRange?.map((end) => end.toFixed(2)).join(' to ') ?? ''],
  ['Out', (row) => row.Out ?? '', 'left'],
];

const MATCHES: Column<ShownMatch>[] = [
  ['Match', (row) => row.Number],
  ['Round', (row) => row.Round],
  ['Player', (row) => row.Players[0], 'left'],
  ['Against', (row) => row.Players[1] ?? '(bye)', 'left'],
  ['Score', (row) => (row.Players[1] === null ? '' : row.Wins.join(':'))],
  ['Drawn', (row) => (row.Players[1] === null ? '' : row.Draws)],
  [
    'Winner',
    (row) => row.Winner ?? (row.Running ? '(running)' : row.Forfeited.length > 0 ? '' : '(draw)'),
    'left',
  ],
  ['Forfeited', (row) => row.Forfeited.join(', '), 'left'],
];

export function standingsText(title: string, rows: readonly TournamentStanding[]): string {
  const references = Object.keys(rows[0]?.References ?? {}).map(
    (name): Column<TournamentStanding> => [
      `v ${name}`,
      ({ References: { [name]: share = null } }) => (share === null ? '' : percent(share)),
    ],
  );
  return tableText(title, [...STANDINGS, ...references], rows);
}

export const matchesText = (title: string, rows: readonly ShownMatch[]) => tableText(title, MATCHES, rows);

export function tableText<Row>(title: string, columns: readonly Column<Row>[], rows: readonly Row[]): string {
  const filled = columns.filter(([, cell]) => rows.length === 0 || rows.some((row) => cell(row) !== ''));
  const padded = filled.map(([head, cell, align]) => {
    const texts = [head, ...rows.map((row) => printableLine(String(cell(row))))];
    const widths = texts.map(widthOf);
    const widest = Math.max(...widths);
    return texts.map((text, index) => {
      const gap = ' '.repeat(widest - (widths[index] as number));
      return align === 'left' ? text + gap : gap + text;
    });
  });
  const lines = Array.from({ length: rows.length + 1 }, (_, index) =>
    padded
      .map((cells) => cells[index])
      .join('  ')
      .trimEnd(),
  );
  return `${printableLine(title)}\n\n${lines.join('\n')}\n`;
}

/** In a terminal's columns. Measuring is slow, and ASCII needs none. */
function widthOf(text: string): number {
  return /^[ -~]*$/.test(text) ? text.length : stringWidth(text);
}
