import { randomUUID } from 'node:crypto';
import { CHANNELS } from '../../db/backends/backend.js';
import type { Caller } from '../../db/queries/callers.js';
import { endOnTime } from '../../db/queries/endings.js';
import { type NewMove, storeMoves } from '../../db/queries/moves.js';
import { MAX_IN_NOTICE, type RunningRow, readNotice, readRunning } from '../../db/queries/running.js';
import type { Pair, Side } from '../../games/game.js';
import type { Sight } from '../../games/moves/types.js';
import { batched } from '../../lib/batch.js';
import type { Turned } from '../../workers/tasks.js';
import type { Services } from '../services.js';
import { SituationCache } from './cache.js';
import { FinishedBattles } from './finished.js';
import { settler } from './settle.js';
import { battleTopic, type Situation, SPECTATOR, turnsTopic } from './situation.js';
import { refuseUnloaded, takeTurn } from './turn.js';

interface Parts extends Services {
  /** Wakes the polls of a topic, or all of them. */
  wake(topic?: string): void;
  onNotice(): void;
  /** A tournament can go on. */
  onDue(): void;
}

/**
 * Reads and stores how battles stand, and caches that. A cached situation is never shown without a read, except to a
 * poll that a move has woken. A move needs no read at all: if it was made from a stale situation, the store refuses it.
 */
export class Situations {
  readonly finished: FinishedBattles;
  readonly settle: (id: string) => Promise<unknown>;
  /** Gives false if the battle's clock has not run out, or the battle has ended already. */
  readonly endOnTime: (id: string) => Promise<boolean>;
  readonly readRow: (id: string) => Promise<RunningRow | undefined>;
  readonly #storeMove: (move: NewMove) => Promise<Pair<number> | undefined>;
  readonly #cache = new SituationCache();
  /** Marks the notices of the moves that this server has stored, and has told its polls of. */
  #sender: string = randomUUID();

  constructor(private readonly parts: Parts) {
    const { db, monitor } = parts;
    const { metrics } = monitor;
    this.finished = new FinishedBattles(parts);
    this.settle = settler(db, monitor, parts.onDue);
    this.endOnTime = batched((ids: string[]) => endOnTime(db, ids), {
      kind: 'losses on time',
      maxSize: 512,
      keyOf: (id) => id,
      metrics,
    });
    this.readRow = batched((ids: string[]) => readRunning(db, ids), {
      kind: 'turn reads',
      maxSize: 256,
      keyOf: (id) => id,
      metrics,
    });
    this.#storeMove = batched(
      (moves: NewMove[]) =>
        db.commitStatement((sql) => storeMoves(sql, moves, db.backend.isShareable ? this.#sender : '')),
      { kind: 'move commits', maxSize: MAX_IN_NOTICE, metrics },
    );
    db.backend.listen(CHANNELS.moves, (text) => this.#hear(text));
  }

  /** What this server last knew of a battle, which may be stale. */
  cached(id: string): Situation | undefined {
    return this.#cache.get(id);
  }

  /** For a poll: the latest that this server has heard of. */
  heard(id: string): Situation | Promise<Situation | undefined> {
    return this.#cache.getIfFresh(id) ?? this.read(id);
  }

  /** Reads the store, and ends the battle if a clock has run out. Gives nothing if no battle with moves has this id. */
  async read(id: string): Promise<Situation | undefined> {
    const keep = this.#cache.expect(id);
    const row = await this.readRow(id);
    const atMs = performance.now();
    const known = this.#cache.get(id);
    const battle = (row && known?.battle) ?? (await this.parts.history.find(id));
    if (!battle?.reason) return undefined;
    if (!row) {
      // It has started since its row was looked for.
      if (battle.reason === 'running') return this.read(id);
      return keep(await this.finished.atEnd(battle, known));
    }
    if (row.ending) return this.settle(id).then(() => this.read(id));
    refuseUnloaded(this.parts.pool, battle);
    const { number, state, toMove, clocks, serverSeat } = row;
    if (clocks[toMove as Side] <= 0) return this.endOnTime(id).then(() => this.read(id));
    const sights = known?.position.number === number && known.position.state === state ? known.sights : [];
    return keep({
      battle,
      position: { number, state, toMove },
      ending: null,
      clocks,
      atMs,
      serverSeat,
      sights,
    });
  }

  /** Commits a move, and gives the situation after it. Gives nothing if `before` or the `recalled` token is stale. */
  async store(
    before: Situation,
    { position, move, ending, sights }: Turned,
    recalled?: Caller,
  ): Promise<Situation | undefined> {
    const { battle, serverSeat } = before;
    const { id } = battle;
    const keep = this.#cache.expect(id);
    const stored = { id, before: before.position, move: move as string, after: position, ending, recalled };
    const clocks = await this.#storeMove(stored).catch((error: unknown) => {
      // It may have landed, or may yet. So its notice must count, whether that has come or is still to come.
      this.#sender = randomUUID();
      this.#changed(
        id,
        battle.players.map((player) => player.id),
      );
      throw error;
    });
    if (!clocks) return undefined;
    this.parts.monitor.metrics?.move(battle.game);
    const after = { battle, position, ending, clocks, atMs: performance.now(), serverSeat, sights };
    // The move counts even if this fails, and the battle is then settled when it is next read or due.
    if (ending) await Promise.allSettled([this.settle(id)]);
    keep(after);
    this.#wake(id, position.toMove === null ? [] : [battle.players[position.toMove].id]);
    return after;
  }

  async sightOf(situation: Situation, seat: Side | null): Promise<Sight> {
    const { battle, position, sights } = situation;
    const index = seat ?? SPECTATOR;
    if (!sights[index]) {
      const turned = await takeTurn(this.parts.pool, battle, { from: position, viewers: [seat] });
      sights[index] = (turned as Turned).sights[0];
      this.#cache.measureAgain(battle.id);
    }
    return sights[index] as Sight;
  }

  /** An empty notice says that others may have been lost. */
  #hear(text: string): void {
    if (text.startsWith(this.#sender)) return;
    this.parts.onNotice();
    for (const { id, players } of readNotice(text)) this.#changed(id, players);
    if (text !== '') return;
    this.#cache.clear();
    this.parts.wake();
  }

  #changed(id: string, players: readonly number[]): void {
    this.#cache.markStale(id);
    this.#wake(id, players);
  }

  #wake(id: string, players: readonly number[]): void {
    this.parts.wake(battleTopic(id));
    for (const player of players) this.parts.wake(turnsTopic(player));
  }
}
