import { useState } from 'preact/hooks';
import type { Turn } from '../lib/types.js';
import { plainly } from '../lib/words.js';
import { Scroller } from './page.js';
import { Value } from './value.js';

type Cell = NonNullable<Turn['Board']>['rows'][number][number];

/** More letters than this do not fit a square. */
const MAX_SIGN_LENGTH = 3;

const partsOf = (cell: Cell) => (typeof cell === 'string' ? { text: cell } : (cell ?? {}));

interface BoardProps {
  turn: Turn;
  /** The Turn one move earlier. The cells that have changed since are marked. */
  before?: Turn;
  /** With it, a cell that has a move is a button. */
  onMove?(move: unknown): void;
}

/** A game's picture of a Turn, or else its view. */
export function Board({ turn, before, onMove }: BoardProps) {
  const [pointedAt, pointAt] = useState<string>();
  if (!turn.Board) return <Value value={turn.View} />;
  const rows = turn.Board.rows.map((row) => row.map(partsOf));
  const columns = Math.max(1, ...rows.map(({ length }) => length));
  const hasWords = rows.flat().some(({ text = '' }) => [...text].length > MAX_SIGN_LENGTH);
  const offered = new Set<string>();

  function draw({ text, colour, move, marked }: ReturnType<typeof partsOf>, x: number, y: number) {
    const earlier = before?.Board && partsOf(before.Board.rows[y]?.[x] ?? null);
    const isChanged = earlier && (earlier.text !== text || earlier.colour !== colour);
    const kinds = [
      colour ? `piece ${colour}` : text ? 'sign' : 'hole',
      text && 'lettered',
      marked && 'marked',
      isChanged && 'changed',
    ];
    const face = (
      <>
        <span key={colour} class={kinds.filter(Boolean).join(' ')}>
          {text}
          {colour && <span class="unseen"> {colour}</span>}
        </span>
        {marked && <span class="unseen">, marked</span>}
        {isChanged && <span class="unseen">, last move</span>}
      </>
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
                <td key={x}>{draw(cell, x, y)}</td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </Scroller>
  );
}
