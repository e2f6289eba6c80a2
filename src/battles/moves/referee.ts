import { setTimeout as sleep } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import type { Sql } from '../../db/backends/backend.js';
import type { Database } from '../../db/database.js';
import { type DueRow, type DueWork, MOST_TRIES } from '../../db/due-loop.js';
import { giveUp, makeVoid } from '../../db/queries/endings.js';
import { readMove } from '../../db/queries/moves.js';
import { postpone, readRunning } from '../../db/queries/running.js';
import type { Side } from '../../games/game.js';
import { awakeMs } from '../../lib/awake-clock.js';
import { DatabaseUnavailable } from '../../lib/errors.js';
import { excerpt, Refusal } from '../../lib/refusal.js';
import type { BattlePool } from '../../workers/pool.js';
import type { History } from '../history.js';
import { OwnSeat } from './own-seat.js';
import { isServersTurn, type Situation, seatOf, toMoveIn } from './situation.js';
import type { Situations } from './situations.js';

const LONGEST_PAUSE_MS = 100;
const HOLD_EVERY_MS = 500;
const BOTH = [0, 1] as const;

interface Parts {
  db: Database;
  pool: BattlePool;
  history: History;
  situations: Situations;
}

export function unknownBattle(id: string): Refusal {
  return new Refusal('unknown_battle', `No battle has the id ${excerpt(id)}.`);
}

/** Takes the players' moves, plays the server's own seat, and sees to it that every battle ends. */
export class Referee implements DueWork {
  readonly subject = 'running a battle';
  readonly table = 'running_battles';
  readonly atOnce = 128;

  readonly #ownSeat: OwnSeat;

  constructor(private readonly parts: Parts) {
    this.#ownSeat = new OwnSeat(parts.db, parts.pool, parts.situations);
  }

  /** Resolves once the move is committed, or is found to be committed already. */
  async move(id: string, player: number, number: number, move: unknown, dueMs: number): Promise<Situation> {
    const { situations } = this.parts;
    const text = JSON.stringify(move);
    let known = situations.cached(id);
    for (let pauseMs = 0; awakeMs() < dueMs; pauseMs = Math.min(2 * pauseMs + 1, LONGEST_PAUSE_MS)) {
      const isTurn = (found: Situation) =>
        found.position.number === number && toMoveIn(found) === (seatOf(found, player) ?? -1);
      const situation = known && isTurn(known) ? known : await this.read(id);
      if (!isTurn(situation)) return this.#repeatOrRefuse(situation, player, number, text);
      const turned = await situations.turn(situation.battle, {
        from: situation.position,
        move: text,
        viewers: BOTH,
      });
      if ('refusal' in turned) {
        if (situation !== known) throw new Refusal('illegal_move', turned.refusal);
      } else {
        const after = await situations.store(situation, turned);
        if (after) return this.answer(after);
      }
      known = undefined;
      if (pauseMs > 0) await sleep(pauseMs);
    }
    throw new DatabaseUnavailable("the battle's row stays locked");
  }

  /** Has the server make its move, if it is to move, without waiting for that. If it fails, it is due again soon. */
  answer(situation: Situation): Situation {
    this.#ownSeat.play(situation).catch(() => {});
    return situation;
  }

  /** A repeat gets the same answer. */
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

  async work({ id, tries, keepAlive }: DueRow): Promise<void> {
    const { db, pool, history, situations } = this.parts;
    const [[row], battle] = await Promise.all([readRunning(db.reads, [id]), history.find(id)]);
    if (!row || !battle) return;
    if (row.ending) return void (await situations.settle(id));
    const isStuck =
      row.toMove === row.serverSeat
        ? tries > MOST_TRIES
        : row.clocks[row.toMove as Side] <= 0 && !pool.isUp(battle);
    // Nobody is to blame if no server can play the game any more.
    if (isStuck) return void (await makeVoid(db, id));
    const situation = (row.toMove === row.serverSeat || pool.isUp(battle)) && (await situations.read(id));
    if (situation && isServersTurn(situation)) {
      // A bot may have to wait long for its thread, and that is no failed try.
      const playing = this.#ownSeat.play(situation).then(() => true);
      while (!(await Promise.race([playing, sleep(HOLD_EVERY_MS, false, { ref: false })]))) await keepAlive();
    }
    await postpone(db, id);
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

function playersSeat(situation: Situation, player: number): Side {
  const seat = seatOf(situation, player);
  if (seat === null)
    throw new Refusal('not_your_battle', `You make no moves in battle ${situation.battle.id}.`);
  return seat;
}

function battleOver(): Refusal {
  return new Refusal('battle_over', 'This battle has ended.');
}
