import type { MoveGame } from '../games/moves/types.js';
import { asLine } from '../lib/printable.js';
import type { Turned, TurnJob } from './tasks.js';

/** Makes the job's move, if it has one, and then the sights. */
export function playTurn(game: MoveGame, job: TurnJob): Turned | { refusal: string } {
  const { seed, from, move, viewers } = job;
  const before = 'state' in from ? from : game.start(from, seed);
  const step =
    move === undefined
      ? { move, position: before }
      : move === null
        ? game.computerMove(before, seed)
        : game.apply(before, move, seed);
  if ('refusal' in step) return { refusal: asLine(step.refusal) };
  const { position } = step;
  const ending = position.toMove === null ? game.endingOf(position) : null;
  // A battle whose scores cannot be told must not end.
  if (ending) game.scoresOf(position, ending);
  const boards = new Map<string, string>();
  const sights = viewers.map((seat) => {
    const { view, moves } = game.sight(position, seat);
    if (!boards.has(view)) boards.set(view, game.boardOf(view));
    return { view, moves, board: boards.get(view) as string };
  });
  return { position, move: step.move, ending, sights };
}
