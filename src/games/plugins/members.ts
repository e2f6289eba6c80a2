import { z } from 'zod';
import { MAX_CLOCK_SECONDS } from '../game.js';
import { colourSchema } from '../moves/board.js';
import { MAX_OPENING } from '../moves/opening.js';
import { MAX_SCORE } from './outcome.js';
import { aFunction, oneLine, textLike } from './shapes.js';

const aSchema = z.record(z.string(), z.unknown(), 'must be a JSON Schema, as an object');
const secondsFrom = (least: number) =>
  z
    .number(`must be a number from ${least} to ${MAX_CLOCK_SECONDS}`)
    .min(least)
    .max(MAX_CLOCK_SECONDS)
    .optional();
const score = z.number(`must be a number from -${MAX_SCORE} to ${MAX_SCORE}`).min(-MAX_SCORE).max(MAX_SCORE);

const seat = z.strictObject(
  {
    name: textLike(/^[^\p{Cc}\p{Cs}]{1,32}$/u, 'must be one line of 1 to 32 characters'),
    colour: colourSchema.optional(),
  },
  'must be { name, colour }',
);

const common = {
  name: textLike(
    /^[a-z][a-z\d_-]{0,31}$/,
    'must be 1 to 32 lower-case letters, digits, _ or -, and start with a letter',
  ),
  description: oneLine,
  entry: aSchema.optional(),
  check: aFunction.optional(),
  computerEntry: aFunction.optional(),
};
const rankBy = z.enum(['points', 'score'], 'must be points or score').optional();

/** The members of a game that plays itself. */
export const PLAY_MEMBERS = z.object({ ...common, play: aFunction, log: aFunction.optional(), rankBy });

export const MOVE_MEMBERS = z
  .object({
    ...common,
    start: aFunction,
    turn: aFunction,
    moves: aFunction.optional(),
    move: aSchema.optional(),
    checkMove: aFunction.optional(),
    apply: aFunction,
    winner: aFunction,
    view: aFunction,
    board: aFunction.optional(),
    computerMove: aFunction.optional(),
    scores: aFunction.optional(),
    forfeitScores: z.tuple([score, score], 'must be [loser, winner]').optional(),
    clock: z
      .strictObject({ seconds: secondsFrom(1), increment: secondsFrom(0) }, 'must be { seconds, increment }')
      .optional(),
    opening: z.int(`must be a whole number from 0 to ${MAX_OPENING}`).min(0).max(MAX_OPENING).optional(),
    seats: z.tuple([seat, seat], 'must be a list of two, each { name, colour }').optional(),
    rankBy,
  })
  .refine(({ moves, move }) => !moves !== !move, {
    path: ['moves'],
    error: 'must be there, or else "move", but not both',
  })
  .refine(({ move, checkMove }) => move || !checkMove, { path: ['checkMove'], error: 'goes with "move"' })
  .refine(({ moves, opening }) => moves || !opening, { path: ['opening'], error: 'goes with "moves"' })
  .refine(({ scores, forfeitScores }) => !scores === !forfeitScores, {
    path: ['forfeitScores'],
    error: 'and "scores" go together',
  });

/** A game without `play` is taken to have moves if it has any member that only those have. */
export function isMeantForMoves(game: object): boolean {
  return (
    !('play' in game) &&
    Object.keys(MOVE_MEMBERS.shape).some((key) => key in game && !(key in PLAY_MEMBERS.shape))
  );
}
