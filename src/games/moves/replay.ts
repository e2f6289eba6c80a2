import { printableLine } from '../../lib/printable.js';
import { checksumOfText } from '../checksum.js';
import type { Pair, Seat } from '../game.js';
import { mapPair, opposite } from '../sides.js';
import { pictureText } from './board.js';
import {
  type Course,
  type Ending,
  MAX_MOVES,
  type MoveGame,
  type Reached,
  type SeatedMove,
} from './types.js';

/** Throws at the first move that the rules do not allow. Each is JSON text. */
export function playMoves(
  game: MoveGame,
  from: Reached,
  moves: readonly string[],
  seed: string,
  mustPause = () => false,
): Reached {
  let { position } = from;
  const seats = [...from.seats];
  for (const move of moves) {
    const { number, toMove } = position;
    if (toMove === null) throw new Error(`move ${number} comes after the end`);
    const step = game.apply(position, move, seed);
    if ('refusal' in step) throw new Error(`move ${number} is illegal: ${step.refusal}`);
    position = step.position;
    seats.push(toMove);
    if (mustPause()) break;
  }
  return { position, seats };
}

/** The rules decide an ending of their own. Any other is taken as the course tells it. */
export function replayCourse(game: MoveGame, seats: Pair<Seat>, seed: string, course: Course) {
  const from = course.reached ?? { position: game.start(seats, seed), seats: [] };
  const left = course.moves.slice(from.seats.length).map((move) => JSON.stringify(move));
  const { position, seats: movers } = playMoves(game, from, left, seed);
  const seated = movers.map((seat, index): SeatedMove => [seat, course.moves[index]]);
  const { winner, reason } = position.toMove === null ? game.endingOf(position) : course;
  if (position.toMove !== null && (reason === 'rules' || reason === 'length'))
    throw new Error(`the battle is not over after move ${seated.length}`);
  if (reason === 'time' && winner !== opposite(position.toMove ?? 0))
    throw new Error('only the player who is to move can lose on time');
  if (reason === 'void' ? winner !== null : reason === 'resigned' && winner === null)
    throw new Error(`a battle that is ${reason} ${winner === null ? 'must have a' : 'has no'} winner`);
  return {
    winner,
    reason,
    moves: seated,
    scores: game.scoresOf(position, { winner, reason }),
    checksum: checksumOfText(position.state),
    plugins: game.plugin ? [game.plugin] : [],
    rounds: () => [],
    log() {
      const names = mapPair(seats, ({ Username }) => Username);
      const { view } = game.sight(position, null);
      const lines = seated.map(
        ([seat, move], index) =>
          `${String(index + 1).padStart(3)}. ${names[seat]}: ${printableLine(JSON.stringify(move))}\n`,
      );
      const parts = [
        `${game.name}: ${names[0]} vs ${names[1]}\n`,
        lines.join(''),
        pictureText({ view, board: game.boardOf(view) }),
        `${endingText(names, { winner, reason })}\n`,
      ];
      return parts.filter(Boolean).join('\n');
    },
  };
}

export function endingText(names: Pair<string>, { winner, reason }: Ending): string {
  if (reason === 'void') return 'The battle is void.';
  if (reason === 'length') return `Draw, after ${MAX_MOVES} moves.`;
  if (winner === null) return reason === 'forfeit' ? 'Both players forfeited.' : 'Draw.';
  const how = { rules: '', resigned: 'resigned', time: 'ran out of time', forfeit: 'forfeited' }[reason];
  return `${names[winner]} wins${how && `: ${names[opposite(winner)]} ${how}`}.`;
}
