// Plays any legal move. It fits every game that lists its moves.
export default function move({ moves, roll }) {
  return moves[roll(moves.length)];
}
