/** The players take turns to add 1, 2 or 3. After `length` moves, an even sum wins for the first seat. */
function race(name, length, clock) {
  return {
    name,
    description: `Add 1, 2 or 3, for ${length} moves. An even sum wins for the first seat.`,
    start: () => ({ made: 0, sum: 0 }),
    turn: ({ made }) => (made < length ? made % 2 : null),
    moves: () => [1, 2, 3],
    apply: ({ state, move }) => ({ made: state.made + 1, sum: state.sum + move }),
    winner: ({ sum }) => sum % 2,
    view: ({ state }) => state,
    clock,
  };
}

// Rules that cost next to nothing, so that a figure is the server's own.
export default {
  name: 'race',
  version: '1.0.0',
  games: [
    race('race', 40, { seconds: 3_600, increment: 0 }),
    race('marathon', 2_000, { seconds: 3_600, increment: 0 }),
    race('sprint', 40, { seconds: 5, increment: 0.25 }),
  ],
};
