import type { ComponentChildren } from 'preact';
import { Scroller } from './page.js';

/** A column's kind is its class: `number` aligns right, `wide` takes the spare room, and a phone drops `minor`. */
export type Column<Row> = [head: string, cell: (row: Row) => ComponentChildren, kind?: string];

interface TableProps<Row> {
  label: string;
  rows: readonly Row[];
  columns: (Column<Row> | false)[];
  keyOf(row: Row): string | number;
  isMine?(row: Row): boolean;
}

export function Table<Row>({ label, rows, columns, keyOf, isMine }: TableProps<Row>) {
  const shown = columns.filter((column) => column !== false);
  return (
    <Scroller label={label}>
      <table class="list">
        <thead>
          <tr>
            {shown.map(([head, , kind]) => (
              <th key={head} scope="col" class={kind}>
                {kind === 'actions' ? <span class="unseen">{head}</span> : head}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((row) => (
            <tr key={keyOf(row)} class={isMine?.(row) ? 'mine' : undefined}>
              {shown.map(([head, cell, kind]) => (
                <td key={head} class={kind}>
                  {cell(row)}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </Scroller>
  );
}

/** With `hasMedal`, the first three places stand out. */
export function Rank({ rank, hasMedal = true }: { rank: number; hasMedal?: boolean }) {
  return <span class={hasMedal && rank <= 3 ? `rank place-${rank}` : 'rank'}>{rank}</span>;
}
