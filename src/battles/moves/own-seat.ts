import { Interrupted } from '../../db/due-loop.js';
import { botToPlay, readForBot } from '../../db/queries/bots.js';
import { giveUp } from '../../db/queries/endings.js';
import { addFaults, holdEntry } from '../../db/queries/faults.js';
import type { Side } from '../../games/game.js';
import { rulesOf } from '../../games/game-list.js';
import { mapPair, opposite } from '../../games/sides.js';
import { UnderWay } from '../../lib/under-way.js';
import type { BotJob } from '../../workers/bots/jobs.js';
import type { Turned } from '../../workers/tasks.js';
import type { Services } from '../services.js';
import { isServersTurn, type Situation } from './situation.js';
import type { Situations } from './situations.js';
import { takeTurn } from './turn.js';

/** The hash of the bot that plays the server's seat, unless the computer does. */
export function botOf({ battle, serverSeat }: Situation): string | undefined {
  return (battle.players[serverSeat as Side].entry as { Bot?: string }).Bot;
}

/** Whose share of the threads a bot's move comes out of. In practice that is the player who asked for it. */
export function payerOf({ battle, serverSeat }: Situation): number {
  return battle.players[battle.place ? (serverSeat as Side) : opposite(serverSeat as Side)].id;
}

/** Plays the server's seat against a player: as the computer, or with a bot. */
export class OwnSeat {
  /** By battle. */
  readonly #underWay = new UnderWay<void>();

  constructor(
    private readonly services: Services,
    private readonly situations: Situations,
  ) {}

  /** Makes moves until a player is to move. Two servers that do so at once make the same moves, and each counts once. */
  play(situation: Situation): Promise<void> {
    if (!isServersTurn(situation)) return Promise.resolve();
    const key = `${situation.battle.id} ${situation.position.number}`;
    return this.#underWay.share(key, () => this.#play(situation));
  }

  async #play(from: Situation): Promise<void> {
    const isBot = botOf(from) !== undefined;
    let situation: Situation | undefined = from;
    while (situation && isServersTurn(situation))
      situation = await (isBot ? this.#botsMoves(situation) : this.#store(situation, null));
  }

  async #store(situation: Situation, move: string | null): Promise<Situation | undefined> {
    const { battle, position } = situation;
    const turned = await takeTurn(this.services.pool, battle, { from: position, move, viewers: [0, 1] });
    return this.situations.store(situation, turned as Turned);
  }

  async #botsMoves(from: Situation): Promise<Situation | undefined> {
    const { db, pool } = this.services;
    const { battle, position } = from;
    const { id, seed, players, place } = battle;
    const seat = from.serverSeat as Side;
    const { number } = position;
    async function readJob(firstNumber: number): Promise<BotJob | undefined> {
      const running = await readForBot(db, id, firstNumber, number);
      const source = running && (await botToPlay(db, players[seat].id, botOf(from) as string));
      const sources = mapPair(players, (_, side) => (side === seat && source) || null);
      return (
        source && {
          ...running,
          rules: rulesOf(battle),
          seed,
          entries: mapPair(players, ({ entry }) => entry),
          sources,
        }
      );
    }
    async function goOn(): Promise<void> {
      // If the store cannot say, the work may as well go on.
      if (!(await readForBot(db, id, number, number).catch(() => true))) throw new Interrupted();
    }
    const played = await pool
      .keepingSecrets(pool.bots.answer({ owner: payerOf(from), battle: id, number, readJob }, goOn))
      .catch((error: unknown) => (error instanceof Interrupted ? undefined : Promise.reject(error)));
    if (!played) return undefined;
    const { moves: made, fault, outputs } = played;
    let situation: Situation | undefined = from;
    for (const [, move] of made) situation = situation && (await this.#store(situation, move));
    if (!fault || !situation) return situation;
    await db.transaction(async (sql) => {
      const player = players[seat].id;
      if (place) await holdEntry(sql, place.tournament, player);
      if ((await giveUp(sql, id, seat, 'forfeit')) && place)
        await addFaults(sql, place.tournament, [
          { player, Match: place.match as number, Reason: fault.reason, Output: outputs[seat] },
        ]);
    });
    return this.situations.read(id);
  }
}
