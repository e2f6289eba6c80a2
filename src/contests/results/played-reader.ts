import { isDeepStrictEqual } from 'node:util';
import type { z } from 'zod';
import type { Seat } from '../../games/game.js';
import { drawOpening } from '../../games/moves/opening.js';
import type { MoveGame } from '../../games/moves/types.js';
import { mapPair } from '../../games/sides.js';
import { countCourse, type Match, type MatchRules, nextSetup } from '../rules/match.js';
import {
  countGroup,
  type Group,
  groupsLeft,
  PAIRS_SINCE,
  type PairedSetup,
  setupsOf,
} from '../rules/pairs.js';
import type { tournamentRecordSchema } from './record.js';

type Played = z.output<typeof tournamentRecordSchema>['Played'];

/** Takes the battles of a record in turn, checks each by its game's rules, and counts it as the server did. */
export class PlayedReader {
  read = 0;
  /** By a match's number, the ordinal of its next battle. Void ones count too. */
  readonly #ordinals = new Map<number, number>();

  constructor(
    private readonly played: Played,
    private readonly game: MoveGame,
    private readonly seatOf: (contender: number) => Seat,
  ) {}

  /** The number of the match whose battle comes next. */
  get nextMatch(): number | undefined {
    return this.played[this.read]?.Match;
  }

  /** One battle, or a pair. Throws if the record does not fit. */
  readNext(match: Match, rules: MatchRules): void {
    const { Repeats, Moves, Reason } = this.played[this.read] ?? {};
    const isOfBots =
      rules.formatVersion >= PAIRS_SINCE &&
      [match.first, match.second].every((contender) => 'Bot' in this.seatOf(contender));
    if (isOfBots && Repeats !== undefined) {
      this.#readGroup(match, rules, groupsLeft(match, rules)[0] as Group, Repeats);
      return;
    }
    // Only the battles that a bot forfeits by leaving are in no group.
    if (isOfBots && Moves && (Moves.length > 0 || Reason !== 'forfeit'))
      throw new Error(`Played[${this.read}] lacks Repeats`);
    const ordinal = this.#ordinals.get(match.number) ?? 0;
    const setup = nextSetup(match, rules, ordinal);
    countCourse(match, rules, setup, this.#replay(match, setup));
    this.#ordinals.set(match.number, ordinal + 1);
  }

  #readGroup(match: Match, rules: MatchRules, group: Group, repeats: number): void {
    const first = this.read;
    const results = setupsOf(match, rules, group).map((setup) => {
      const outcome = this.#replay(match, setup);
      const { seed, seats, opening } = setup;
      const drawn =
        opening && drawOpening(this.game, this.game.start(mapPair(seats, this.seatOf), seed), seed, opening);
      if (drawn?.moves.some((move, index) => !isDeepStrictEqual(JSON.parse(move), outcome.moves[index]?.[1])))
        throw new Error(`Played[${this.read - 1}] does not begin with its opening`);
      return { ...outcome, period: repeats > 0 ? drawn?.period : undefined };
    });
    if (countGroup(match, rules, group, results) !== repeats)
      throw new Error(`the opening of Played[${first}] does not come ${repeats} more times`);
  }

  #replay({ number }: Match, { seats, seed }: PairedSetup) {
    const played = this.played[this.read];
    if (played?.Match !== number) throw new Error('the record lacks one of its battles');
    const course = { moves: played.Moves, reason: played.Reason, winner: played.Winner };
    const outcome = this.game.replay(mapPair(seats, this.seatOf), seed, course);
    if (outcome.winner !== course.winner || outcome.reason !== course.reason)
      throw new Error(`the moves of Played[${this.read}] give another result`);
    this.read++;
    return outcome;
  }
}
