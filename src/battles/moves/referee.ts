import { setTimeout as sleep } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import type { Sql } from '../../db/backends/backend.js';
import type { Caller } from '../../db/queries/callers.js';
import { giveUp, makeVoid } from '../../db/queries/endings.js';
import { readMove } from '../../db/queries/moves.js';
import type { Side } from '../../games/game.js';
import { awakeMs } from '../../lib/awake-clock.js';
import { DatabaseUnavailable } from '../../lib/errors.js';
import { excerpt, Refusal } from '../../lib/refusal.js';
import type { Services } from '../services.js';
import type { OwnSeat } from './own-seat.js';
import { type Situation, seatOf, toMoveIn } from './situation.js';
import type { Situations } from './situations.js';
import { takeTurn } from './turn.js';

const LONGEST_PAUSE_MS = 100;

interface Parts extends Services {
  ownSeat: OwnSeat;
  situations: Situations;
}

export interface SentMove {
  /** The battle's id. */
  id: string;
  caller: Caller;
  number: number;
  /** As JSON. */
  text: string;
}

export function unknownBattle(id: string): Refusal {
  return new Refusal('unknown_battle', `No battle has the id ${excerpt(id)}.`);
}

/** Takes what players and the admin send to a running battle. */
export class Referee {
  constructor(private readonly parts: Parts) {}

  /** Resolves once the move is committed, or is found to be committed already. */
  async move({ id, caller, number, text }: SentMove, dueMs: number): Promise<Situation> {
    for (let pauseMs = 0; awakeMs() < dueMs; pauseMs = Math.min(2 * pauseMs + 1, LONGEST_PAUSE_MS)) {
      const situation = await this.read(id);
      if (!isTurn(situation, caller.id, number))
        return this.#repeatOrRefuse(situation, caller.id, number, text);
      const after = await this.#play(situation, text);
      if (after) return after;
      if (pauseMs > 0) await sleep(pauseMs);
    }
    throw new DatabaseUnavailable("the battle's row stays locked");
  }

  /** Needs no read, since the commit checks the cached situation and the token. If it gives nothing, call `move`. */
  async moveFromCache({ id, caller, number, text }: SentMove): Promise<Situation | undefined> {
    const known = this.parts.situations.cached(id);
    return known && isTurn(known, caller.id, number) ? this.#play(known, text, caller) : undefined;
  }

  /** Has the server make its move, if it is to move, without waiting. If that fails, the timekeeper tries again. */
  answer(situation: Situation): Situation {
    this.parts.ownSeat.play(situation).catch(() => {});
    return situation;
  }

  /** A player who resigns twice gets the same answer both times. */
  async resign(id: string, player: number): Promise<Situation> {
    const seat = playersSeat(await this.read(id), player);
    const after = await this.#end(id, (sql) => giveUp(sql, id, seat, 'resigned'));
    if (after.ending?.reason === 'resigned' && after.ending.winner !== seat) return after;
    throw battleOver();
  }

  async makeVoid(id: string): Promise<Situation> {
    const after = await this.#end(id, (sql) => makeVoid(sql, id));
    if (after.ending?.reason === 'void') return after;
    throw battleOver();
  }

  async read(id: string): Promise<Situation> {
    const situation = await this.parts.situations.read(id);
    if (situation) return situation;
    if (!(await this.parts.history.find(id))) throw unknownBattle(id);
    throw new Refusal(
      'no_moves',
      `Battle ${id} is of a game that plays itself. GET /battles/${id} shows it.`,
    );
  }

  async #play(before: Situation, move: string, recalled?: Caller): Promise<Situation | undefined> {
    const { pool, situations } = this.parts;
    const turned = await takeTurn(pool, before.battle, { from: before.position, move, viewers: [0, 1] });
    if ('refusal' in turned) throw new Refusal('illegal_move', turned.refusal);
    const after = await situations.store(before, turned, recalled);
    return after && this.answer(after);
  }

  async #end(id: string, end: (sql: Sql) => Promise<boolean>): Promise<Situation> {
    await this.parts.db.commitStatement(end);
    return this.read(id);
  }

  /** A player whose answer was lost sends the move again, and must not be told that it failed. */
  async #repeatOrRefuse(
    situation: Situation,
    player: number,
    number: number,
    text: string,
  ): Promise<Situation> {
    const seat = playersSeat(situation, player);
    const next = situation.position.number;
    const stored = number < next && (await readMove(this.parts.db.reads, situation.battle.id, number));
    if (isDeepStrictEqual(stored, [seat, JSON.parse(text)])) return situation;
    if (situation.ending && number >= next) throw battleOver();
    if (number !== next)
      throw new Refusal(
        'stale_move',
        `The next move is number ${next}, not ${number}. GET /battles/${situation.battle.id}/turn shows it.`,
      );
    throw new Refusal('not_your_turn', `Move ${next} is your rival's.`);
  }
}

function isTurn(situation: Situation, player: number, number: number): boolean {
  return situation.position.number === number && toMoveIn(situation) === (seatOf(situation, player) ?? -1);
}

function playersSeat(situation: Situation, player: number): Side {
  const seat = seatOf(situation, player);
  if (seat === null)
    throw new Refusal('not_your_battle', `You make no moves in battle ${situation.battle.id}.`);
  return seat;
}

function battleOver(): Refusal {
  return new Refusal('battle_over', 'This battle has ended.');
}
