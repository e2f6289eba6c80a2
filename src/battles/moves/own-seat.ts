import type { Database } from '../../db/database.js';
import { readRunningBot } from '../../db/queries/bots.js';
import { giveUp } from '../../db/queries/endings.js';
import { readMoves } from '../../db/queries/moves.js';
import { addFaults, holdEntry } from '../../db/queries/tournament-faults.js';
import type { Side } from '../../games/game.js';
import { mapPair, opposite } from '../../games/sides.js';
import type { BattlePool } from '../../workers/pool.js';
import type { Turned } from '../../workers/tasks.js';
import { isServersTurn, rulesOf, type Situation } from './situation.js';
import type { Situations } from './situations.js';

/** Plays the server's seat against a player: as the computer, or with a bot. */
export class OwnSeat {
  /** By battle. */
  readonly #underWay = new Map<string, Promise<void>>();

  constructor(
    private readonly db: Database,
    private readonly pool: BattlePool,
    private readonly situations: Situations,
  ) {}

  /** Until a player is to move. Two servers that do so at once make the same moves, of which each counts once. */
  play(situation: Situation): Promise<void> {
    if (!isServersTurn(situation)) return Promise.resolve();
    const key = `${situation.battle.id} ${situation.position.number}`;
    const playing =
      this.#underWay.get(key) ?? this.#play(situation).finally(() => this.#underWay.delete(key));
    this.#underWay.set(key, playing);
    return playing;
  }

  async #play(from: Situation): Promise<void> {
    const isBot = 'Bot' in from.battle.players[from.serverSeat as Side].entry;
    let situation: Situation | undefined = from;
    while (situation && isServersTurn(situation))
      situation = await (isBot ? this.#botsMoves(situation) : this.#store(situation, null));
  }

  async #store(situation: Situation, move: string | null): Promise<Situation | undefined> {
    const turned = await this.situations.turn(situation.battle, {
      from: situation.position,
      move,
      viewers: [0, 1],
    });
    return this.situations.store(situation, turned as Turned);
  }

  async #botsMoves(from: Situation): Promise<Situation | undefined> {
    const { db } = this;
    const { battle, position } = from;
    const { id, seed, players, place } = battle;
    const seat = from.serverSeat as Side;
    const [source, moves] = await Promise.all([readRunningBot(db, id), readMoves(db, id)]);
    if (source === undefined || moves.length !== position.number - 1) return undefined;
    const job = {
      key: id,
      rules: rulesOf(battle),
      seed,
      entries: mapPair(players, ({ entry }) => entry),
      sources: mapPair(players, (_, side) => (side === seat ? source : null)),
      moves,
    };
    // In practice it is the player who asks for the work.
    const owners = mapPair(players, (player, side) => (place ? player : players[opposite(side)]).id);
    const { moves: made, fault, outputs } = await this.pool.keepingSecrets(this.pool.bots.play(job, owners));
    let situation: Situation | undefined = from;
    for (const [, move] of made)
      situation = situation && (await this.#store(situation, JSON.stringify(move)));
    if (!fault || !situation) return situation;
    await db.transaction(async (sql) => {
      const player = players[seat].id;
      if (place) await holdEntry(sql, place.tournament, player);
      if ((await giveUp(sql, id, seat, 'forfeit')) && place)
        await addFaults(sql, place.tournament, [
          { player, Match: place.match, Reason: fault.reason, Output: outputs[seat] },
        ]);
    });
    return this.situations.read(id);
  }
}
