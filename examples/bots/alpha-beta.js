// Plays connect4 by alpha-beta search, one ply deeper each time, for as long as the fuel lasts.
const ROWS = 6;
const WIN = 10_000;
/** The share of the fuel that is kept back for leaving the search. */
const RESERVE = 0.02;
/** Good moves first cut off more of the search, and the middle is good. */
const ORDER = [3, 2, 4, 1, 5, 0, 6];

// The board is one list, column after column, with an empty rim so that no line runs over an edge.
const STRIDE = ROWS + 1;
const cellAt = (column, row) => (column + 1) * STRIDE + row + 1;
const board = new Int8Array(cellAt(8, ROWS));
const heights = new Int8Array(7);
/** How many lines of four pass through each cell. */
const worth = new Int8Array(board.length);
[
  [3, 4, 5, 5, 4, 3],
  [4, 6, 8, 8, 6, 4],
  [5, 8, 11, 11, 8, 5],
  [7, 10, 13, 13, 10, 7],
].forEach((cells, column) => {
  worth.set(cells, cellAt(column, 0));
  worth.set(cells, cellAt(6 - column, 0));
});

let fuelLeft;
let positions;

function makesFourAlong(cell, step, side) {
  let length = 1;
  for (let next = cell + step; board[next] === side; next += step) length++;
  for (let next = cell - step; board[next] === side; next -= step) length++;
  return length >= 4;
}

const makesFour = (cell, side) =>
  makesFourAlong(cell, 1, side) ||
  makesFourAlong(cell, STRIDE, side) ||
  makesFourAlong(cell, STRIDE + 1, side) ||
  makesFourAlong(cell, STRIDE - 1, side);

/** What a move is worth to `side`, 1 or -1, which is ahead by `lead`. Only values from `alpha` to `beta` are exact. */
function rate(column, side, lead, plies, alpha, beta) {
  positions++;
  const cell = cellAt(column, heights[column]);
  if (makesFour(cell, side)) return WIN + plies;
  const newLead = lead + worth[cell];
  if (plies === 1 || fuelLeft() < RESERVE) return newLead;

  board[cell] = side;
  heights[column]++;
  let value = Infinity;
  for (let i = 0; i < ORDER.length && value > alpha; i++) {
    if (heights[ORDER[i]] === ROWS) continue;
    value = Math.min(value, -rate(ORDER[i], -side, -newLead, plies - 1, -Math.min(beta, value), -alpha));
  }
  heights[column]--;
  board[cell] = 0;
  // With no reply, the board is full.
  return value === Infinity ? 0 : value;
}

export default function move({ view: { Columns }, moves, seat, fuel }) {
  fuelLeft = fuel;
  positions = 0;
  Columns.forEach((discs, column) => {
    heights[column] = discs.length;
    for (let row = 0; row < discs.length; row++) board[cellAt(column, row)] = discs[row] === seat ? 1 : -1;
  });

  const columns = ORDER.filter((column) => moves.includes(column + 1));
  const emptyCells = 7 * ROWS - Columns.flat().length;
  let best = { column: columns[0], value: 0, plies: 0 };
  for (let plies = 1; plies <= emptyCells && Math.abs(best.value) < WIN; plies++) {
    let found = { value: -Infinity };
    for (const column of columns) {
      const value = rate(column, 1, 0, plies, found.value, Infinity);
      if (value > found.value) found = { column, value, plies };
    }
    // A search that was cut short is not to be trusted.
    if (fuel() < RESERVE) break;
    best = found;
  }
  console.log(`column ${best.column + 1}: ${best.plies} plies, ${positions} positions`);
  return best.column + 1;
}
