import { useState } from 'preact/hooks';
import type { Turn } from '../lib/types.js';
import { plainly } from '../lib/words.js';
import { Scroller } from './page.js';

type Cell = NonNullable<Turn['Board']>['rows'][number][number];

/** More letters than this do not fit a square. */
const MAX_SIGN_LENGTH = 3;

const partsOf = (cell: Cell) => (typeof cell === 'string' ? { text: cell } : (cell ?? {}));

/** A game's picture of a Turn, or else its view. With `onMove`, a cell that has a move is a button. */
export function Board({ turn, onMove }: { turn: Turn; onMove?: (move: unknown) => void }) {
  const [pointedAt, pointAt] = useState<string>();
  if (!turn.Board) return <pre>{JSON.stringify(turn.View, null, 2)}</pre>;
  const rows = turn.Board.rows.map((row) => row.map(partsOf));
  const columns = Math.max(1, ...rows.map(({ length }) => length));
  const hasWords = rows.flat().some(({ text = '' }) => [...text].length > MAX_SIGN_LENGTH);
  const offered = new Set<string>();

  function draw({ text, colour, move }: ReturnType<typeof partsOf>) {
    const face = (
      <span key={colour} class={colour ? `piece ${colour}` : text ? 'sign' : 'hole'}>
        {text}
        {colour && <span class="unseen"> {colour}</span>}
      </span>
    );
    if (!onMove || move === undefined) return face;
    const name = plainly(move);
    // A move that several cells play is one stop for the Tab key.
    const isRepeat = offered.has(name);
    offered.add(name);
    const point = () => pointAt(name);
    const leave = () => pointAt(undefined);
    return (
      <button
        type="button"
        data-move={name}
        class={name === pointedAt ? 'pointed' : undefined}
        tabIndex={isRepeat ? -1 : 0}
        aria-label={`${[text, colour].filter(Boolean).join(' ') || 'empty'}: play ${name}`}
        onClick={() => {
          leave();
          onMove(move);
        }}
        onPointerEnter={point}
        onPointerLeave={leave}
        onFocus={point}
        onBlur={leave}
      >
        {face}
      </button>
    );
  }

  return (
    <Scroller label="Board">
      <table
        class={hasWords ? 'board wordy' : 'board'}
        style={{ '--columns': columns, '--rows': rows.length }}
      >
        {turn.Board.caption && <caption>{turn.Board.caption}</caption>}
        <tbody>
          {rows.map((row, y) => (
            <tr key={y}>
              {row.map((cell, x) => (
                <td key={x}>{draw(cell)}</td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </Scroller>
  );
}
