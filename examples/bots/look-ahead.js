// Plays connect4 one move ahead: it wins if it can, blocks if it must, and sets up no win for its rival.
const DIRECTIONS = [
  [1, 0],
  [0, 1],
  [1, 1],
  [1, -1],
];

/** Whether a disc of `seat` at this place would make four in a row. Both count from 0. */
function makesFour(columns, seat, column, row) {
  function run(right, up) {
    let length = 0;
    while (columns[column + right * (length + 1)]?.[row + up * (length + 1)] === seat) length++;
    return length;
  }
  return row < 6 && DIRECTIONS.some(([right, up]) => run(right, up) + run(-right, -up) >= 3);
}

export default function move({ view: { Columns }, moves, seat, roll }) {
  const wins = (who, move, above = 0) => makesFour(Columns, who, move - 1, Columns[move - 1].length + above);
  const urgent = moves.find((move) => wins(seat, move)) ?? moves.find((move) => wins(1 - seat, move));
  const safe = moves.filter((move) => !wins(1 - seat, move, 1));
  const choices = safe.length > 0 ? safe : moves;
  return urgent ?? choices[roll(choices.length)];
}
