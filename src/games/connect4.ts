import { z } from 'zod';
import type { Side } from './game.js';
import { withMoves } from './moves/game.js';
import type { PluginMoveGame } from './plugins/types.js';
import { opposite } from './sides.js';

const COLUMNS = [1, 2, 3, 4, 5, 6, 7];
const ROWS_FROM_TOP = [5, 4, 3, 2, 1, 0];
const HEIGHT = ROWS_FROM_TOP.length;
const DIRECTIONS = [
  [1, 0],
  [0, 1],
  [1, 1],
  [1, -1],
] as const;
const SEATS = [
  { name: 'Red', colour: 'red' },
  { name: 'Yellow', colour: 'yellow' },
] as const;

/** Each column lists its discs' seats, from the bottom. */
type Columns = Side[][];

interface State {
  Columns: Columns;
  winner: Side | null;
}

const heightOf = (columns: Columns, column: number) => (columns[column - 1] as Side[]).length;
const openColumns = (columns: Columns) => COLUMNS.filter((column) => heightOf(columns, column) < HEIGHT);
const nextSeat = (columns: Columns) => (columns.reduce((discs, { length }) => discs + length, 0) % 2) as Side;

/** Whether a disc of `seat` in this cell is, or would be, one of four in a line. */
function isInLine(columns: Columns, column: number, row: number, seat: Side): boolean {
  function run(across: number, up: number): number {
    let length = 0;
    while (columns[column - 1 + across * (length + 1)]?.[row + up * (length + 1)] === seat) length++;
    return length;
  }
  return DIRECTIONS.some(([across, up]) => run(across, up) + run(-across, -up) >= 3);
}

/** Whether one more disc of `seat` in this column makes four in a line. */
function wins(columns: Columns, column: number, seat: Side): boolean {
  return isInLine(columns, column, heightOf(columns, column), seat);
}

/** Written just as a plugin's game is. */
const rules: PluginMoveGame<State, number, { Columns: Columns }> = {
  name: 'connect4',
  description: 'Connect Four: drop a disc into a column from 1 to 7, in turns. Four in a line win.',
  opening: 4,
  seats: SEATS,
  start: () => ({ Columns: COLUMNS.map(() => []), winner: null }),
  turn: ({ Columns, winner }) =>
    winner === null && openColumns(Columns).length > 0 ? nextSeat(Columns) : null,
  moves: ({ Columns }) => openColumns(Columns),
  apply({ state: { Columns }, move }) {
    const seat = nextSeat(Columns);
    const winner = wins(Columns, move, seat) ? seat : null;
    Columns[move - 1]?.push(seat);
    return { Columns, winner };
  },
  winner: ({ winner }) => winner,
  view: ({ state: { Columns } }) => ({ Columns }),
  board: ({ Columns }) => ({
    rows: [
      ...ROWS_FROM_TOP.map((row) =>
        COLUMNS.map((move) => {
          const seat = Columns[move - 1]?.[row];
          if (seat === undefined) return { move };
          const { colour } = SEATS[seat];
          return isInLine(Columns, move, row, seat) ? { colour, marked: true } : { colour };
        }),
      ),
      COLUMNS.map((move) => ({ text: String(move), move })),
    ],
    caption: 'Red begins.',
  }),
  computerMove({ view: { Columns }, moves, roll }) {
    const seat = nextSeat(Columns);
    return (
      moves.find((column) => wins(Columns, column, seat)) ??
      moves.find((column) => wins(Columns, column, opposite(seat))) ??
      (moves[roll(moves.length)] as number)
    );
  },
};

export const connect4 = withMoves(
  {
    name: rules.name,
    description: rules.description,
    rulesVersion: 1,
    hasComputer: true,
    seatSchema: z.object({}),
    computerEntry: (nothing) => nothing,
  },
  rules,
);
