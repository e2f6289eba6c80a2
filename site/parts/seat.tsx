import { useGame } from './server.js';

const UNNAMED = ['First seat', 'Second seat'];

/** What a game with moves calls a seat, with a piece of its colour. */
export function SeatName({ game, seat }: { game: string; seat: number }) {
  const { Name = UNNAMED[seat], Colour } = useGame(game)?.Seats?.[seat] ?? {};
  return (
    <span class="seat-name">
      {Colour && <i class={`dot ${Colour}`} />}
      <bdi>{Name}</bdi>
    </span>
  );
}
