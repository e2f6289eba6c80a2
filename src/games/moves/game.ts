import { isDeepStrictEqual } from 'node:util';
import { notPure, type Pair, type Side } from '../game.js';
import type { SubmittedEntry } from '../plugins/entry.js';
import { checkedScores } from '../plugins/outcome.js';
import { checkShape } from '../plugins/shapes.js';
import type { PluginMoveGame } from '../plugins/types.js';
import { mapPair } from '../sides.js';
import { boardSchema } from './board.js';
import { jsonOf, MAX_LIST_BYTES, MAX_MOVE_BYTES, MAX_STATE_BYTES, notAsync, seatOrNull } from './checked.js';
import { secretRoll } from './dice.js';
import { replayCourse } from './replay.js';
import { MAX_MOVES, type MoveGame, type Position } from './types.js';

const DEFAULT_CLOCK = { seconds: 300, increment: 5 };
/** A refusal lists the legal moves if they fit in this many characters. */
const MAX_HINT_LENGTH = 200;

type Base = Omit<MoveGame, 'clock' | 'play' | keyof ReturnType<typeof playsOf> | 'replay'>;

/**
 * Makes a game, as its author has written it, one that the server can run. Each of its functions gets a fresh copy of
 * the state, so none can spoil another's.
 *
 * @param misfitOf Judges a move by the game's schema, if it has one.
 */
export function withMoves(
  base: Base,
  rules: PluginMoveGame,
  misfitOf?: (move: unknown) => string | undefined,
): MoveGame {
  const { seconds = DEFAULT_CLOCK.seconds, increment = DEFAULT_CLOCK.increment } = rules.clock ?? {};
  const game: MoveGame = {
    ...base,
    ...playsOf(rules, base.plugin !== undefined, misfitOf),
    clock: { seconds, increment },
    listsMoves: rules.moves !== undefined,
    opening: rules.opening,
    seats: rules.seats && mapPair(rules.seats, ({ name, colour }) => ({ name, colour })),
    play() {
      throw new Error(`${base.name} does not play itself: it needs its players' moves`);
    },
    replay: (seats, seed, course) => replayCourse(game, seats, seed, course),
  };
  return game;
}

function playsOf(rules: PluginMoveGame, isPlugin: boolean, misfitOf?: (move: unknown) => string | undefined) {
  const of = (member: string) => `${member}() of ${rules.name}`;
  const stateOf = (position: Pick<Position, 'state'>): unknown => JSON.parse(position.state);

  /** Only the moves are stored, so a state that a plugin does not give again must not count. */
  function positionOf(number: number, member: string, make: () => unknown): Position {
    const state = jsonOf(make(), MAX_STATE_BYTES, of(member));
    if (isPlugin && JSON.stringify(make()) !== state) throw notPure('state');
    const turn = seatOrNull(rules.turn(stateOf({ state })), of('turn'));
    return { number, state, toMove: number > MAX_MOVES ? null : turn };
  }

  function listOf(position: Position): string {
    if (!rules.moves) return 'null';
    const moves = rules.moves(stateOf(position));
    const list = jsonOf(moves, MAX_LIST_BYTES, of('moves'));
    if (Array.isArray(moves) && moves.length > 0) return list;
    throw new Error(
      `${of('moves')} must return a list of one or more moves, for as long as turn() names a seat`,
    );
  }

  function judge(position: Position, text: string): { move: string } | { refusal: string } {
    if (Buffer.byteLength(text) > MAX_MOVE_BYTES)
      return { refusal: `Move must have at most ${MAX_MOVE_BYTES} bytes as JSON.` };
    const given: unknown = JSON.parse(text);
    if (misfitOf) {
      const refusal =
        misfitOf(given) ?? rules.checkMove?.({ state: stateOf(position), move: given }) ?? undefined;
      if (refusal === undefined) return { move: text };
      if (typeof refusal === 'string' && refusal !== '') return { refusal };
      notAsync(refusal, of('checkMove'));
      throw new Error(`${of('checkMove')} must return a sentence or nothing`);
    }
    const list = listOf(position);
    const move = (JSON.parse(list) as unknown[]).find((legal) => isDeepStrictEqual(legal, given));
    if (move !== undefined) return { move: JSON.stringify(move) };
    return {
      refusal: `Move is not one of the legal moves${list.length > MAX_HINT_LENGTH ? '' : `, which are ${list}`}.`,
    };
  }

  function apply(position: Position, text: string, seed: string) {
    const verdict = judge(position, text);
    if ('refusal' in verdict) return verdict;
    const { move } = verdict;
    const { number } = position;
    const after = () =>
      rules.apply({
        state: stateOf(position),
        move: JSON.parse(move),
        roll: secretRoll(seed, `move ${number}`),
      });
    return { move, position: positionOf(number + 1, 'apply', after) };
  }

  function sight(position: Position, seat: Side | null) {
    return {
      view: jsonOf(rules.view({ state: stateOf(position), seat }), MAX_STATE_BYTES, of('view')),
      moves: seat !== null && seat === position.toMove ? listOf(position) : 'null',
    };
  }

  return {
    apply,
    sight,
    start(seats: Pair<Partial<SubmittedEntry>>, seed: string) {
      const entries = () => mapPair(seats, ({ Entry = null }) => structuredClone(Entry));
      return positionOf(1, 'start', () =>
        rules.start({ entries: entries(), roll: secretRoll(seed, 'start') }),
      );
    },
    boardOf(view: string) {
      if (!rules.board) return 'null';
      const board = jsonOf(rules.board(JSON.parse(view)), MAX_LIST_BYTES, of('board'));
      if (isPlugin) checkShape(boardSchema, JSON.parse(board), `in what ${of('board')} returned,`);
      return board;
    },
    computerMove(position: Position, seed: string) {
      const seen = sight(position, position.toMove);
      const [view, moves] = [JSON.parse(seen.view), JSON.parse(seen.moves)];
      const roll = secretRoll(seed, `computer ${position.number}`);
      const move = rules.computerMove ? rules.computerMove({ view, moves, roll }) : moves[roll(moves.length)];
      const step = apply(position, jsonOf(move, MAX_MOVE_BYTES, of('computerMove')), seed);
      if ('refusal' in step) throw new Error(`${of('computerMove')} gave an illegal move: ${step.refusal}`);
      return step;
    },
    endingOf: (position: Position) =>
      rules.turn(stateOf(position)) === null
        ? { winner: seatOrNull(rules.winner(stateOf(position)), of('winner')), reason: 'rules' as const }
        : { winner: null, reason: 'length' as const },
    scoresOf: ((position, { winner, reason }) => {
      if (!rules.scores || reason === 'void') return undefined;
      if (reason === 'rules')
        return checkedScores(
          notAsync(rules.scores(stateOf(position)), of('scores')),
          `the scores of ${rules.name}`,
        );
      const [lost, won] = rules.forfeitScores as [number, number];
      if (winner === null) return [(lost + won) / 2, (lost + won) / 2];
      return winner === 0 ? [won, lost] : [lost, won];
    }) as MoveGame['scoresOf'],
  };
}
