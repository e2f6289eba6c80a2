import { randomUUID } from 'node:crypto';
import { CHANNELS } from '../../db/backends/backend.js';
import type { Battle } from '../../db/queries/battles.js';
import type { Caller } from '../../db/queries/callers.js';
import { endOnTime } from '../../db/queries/endings.js';
import { type NewMove, storeMoves } from '../../db/queries/moves.js';
import { MAX_IN_NOTICE, type RunningRow, readNotice, readRunning } from '../../db/queries/running.js';
import { checksumOfText } from '../../games/checksum.js';
import type { Pair, Side } from '../../games/game.js';
import { rulesOf } from '../../games/game-list.js';
import type { Course, Position, Reason, Sight } from '../../games/moves/types.js';
import { mapPair } from '../../games/sides.js';
import { batched } from '../../lib/batch.js';
import { Refusal } from '../../lib/refusal.js';
import { UnderWay } from '../../lib/under-way.js';
import type { Turned, TurnJob } from '../../workers/tasks.js';
import { inItsDialect } from '../dialects.js';
import { courseOf, OtherOutcome } from '../play.js';
import type { Services } from '../services.js';
import { SituationCache } from './cache.js';
import { settler } from './settle.js';
import { battleTopic, type Situation, SPECTATOR, turnsTopic } from './situation.js';

/** A finished battle's last position, and the dialect in which its moves lead there. */
type End = Pick<Situation, 'position'> & Pick<Battle, 'dialect'>;

const endOf = ({ position, battle }: Situation): End => ({ position, dialect: battle.dialect });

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
  readonly settle: (id: string) => Promise<unknown>;
  /** False if its clock has not run out, or it has ended already. */
  readonly endOnTime: (id: string) => Promise<boolean>;
  readonly readRow: (id: string) => Promise<RunningRow | undefined>;
  readonly #storeMove: (move: NewMove) => Promise<Pair<number> | undefined>;
  readonly #cache = new SituationCache();
  /** Those that are being found, by the battle's id. */
  readonly #ends = new UnderWay<End>();
  /** Marks the notices of the moves that this server has stored, and has told its polls of. */
  #sender: string = randomUUID();

  constructor(private readonly parts: Parts) {
    const { db, monitor } = parts;
    const { metrics } = monitor;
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

  /** It may be stale. */
  cached(id: string): Situation | undefined {
    return this.#cache.get(id);
  }

  /** For a poll: the latest that this server has heard of. */
  heard(id: string): Situation | Promise<Situation | undefined> {
    return this.#cache.getIfFresh(id) ?? this.read(id);
  }

  /** As the store has it now, with a clock that has run out taken into account. Nothing if no battle with moves has this id. */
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
      return keep(await this.#finished(battle, known));
    }
    if (row.ending) return this.settle(id).then(() => this.read(id));
    this.#refuseUnloaded(battle);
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

  /** Commits a move, and gives the situation after it. Nothing if `before` is stale, or the `recalled` mover's token. */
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
      sights[index] = ((await this.turn(battle, { from: position, viewers: [seat] })) as Turned).sights[0];
      this.#cache.measureAgain(battle.id);
    }
    return sights[index] as Sight;
  }

  /** A finished battle, before the move of this number. */
  async earlier(last: Situation, number: number): Promise<Situation> {
    const position = await this.parts.history.withMoves(last.battle, 'turn', (whole) =>
      this.#replay(last.battle, (courseOf(whole) as Course<string>).moves.slice(0, number - 1)),
    );
    return { ...last, position, ending: null, clocks: null, sights: [] };
  }

  /** Visits a finished battle before each move from `first` on, and then at its end, for as long as `visit` says to go on. */
  async walk(
    last: Situation,
    first: number,
    seat: Side | null,
    visit: (situation: Situation) => Promise<boolean>,
  ): Promise<void> {
    const { battle } = last;
    const { number: end } = last.position;
    const reachesEnd =
      first >= end ||
      (await this.parts.history.withMoves(battle, 'turn', async (whole) => {
        const { moves } = courseOf(whole) as Course<string>;
        let position = await this.#replay(battle, moves.slice(0, first - 1));
        const sights: Situation['sights'] = [];
        while (await visit({ ...last, position, ending: null, clocks: null, sights })) {
          if (position.number + 1 === end) return true;
          const move = moves[position.number - 1];
          const turned = (await this.turn(battle, { from: position, move, viewers: [seat] })) as Turned;
          position = turned.position;
          sights[seat ?? SPECTATOR] = turned.sights[0];
        }
        return false;
      }));
    if (reachesEnd && first <= end) await visit(last);
  }

  /** Has a thread run the battle's game. */
  turn(battle: Battle, job: Omit<TurnJob, 'rules' | 'seed'>) {
    this.#refuseUnloaded(battle);
    return this.parts.pool.turn({ rules: rulesOf(battle), seed: battle.seed, ...job }, battle.players[0].id);
  }

  async #finished(battle: Battle, known: Situation | undefined): Promise<Situation> {
    const isKnown = known?.ending && checksumOfText(known.position.state) === battle.checksum;
    const { position, dialect } = isKnown ? endOf(known) : await this.#findEnd(battle, known);
    const [clocks, serverSeat] = [battle.clocks ?? null, battle.practiceSeat ?? null];
    return {
      battle: { ...battle, dialect },
      position,
      ending: { winner: battle.winner, reason: battle.reason as Reason },
      clocks,
      atMs: 0,
      serverSeat,
      sights: position === known?.position ? known.sights : [],
    };
  }

  /** All who watch a battle ask as it ends, so they share one replay. */
  #findEnd(battle: Battle, known: Situation | undefined): Promise<End> {
    const { id, checksum } = battle;
    const fits = ({ state }: Position) => checksumOfText(state) === checksum;
    const find = async () =>
      this.parts.history.withMoves(battle, 'turn', async (whole) => {
        const { moves } = courseOf(whole) as Course<string>;
        if (known?.position.number === moves.length + 1 && fits(known.position)) return endOf(known);
        return inItsDialect(this.parts.pool, battle, async (dialect) => {
          const position = await this.#replay({ ...battle, dialect }, moves);
          if (!fits(position)) throw new OtherOutcome();
          return { position, dialect };
        });
      });
    return this.#ends.share(id, find);
  }

  async #replay(battle: Battle, moves: readonly string[]): Promise<Position> {
    this.#refuseUnloaded(battle);
    const entries = mapPair(battle.players, ({ entry }) => entry);
    return (await this.parts.pool.replay(battle, entries, moves, battle.players[0].id)).position;
  }

  #refuseUnloaded(battle: Battle): void {
    if (this.parts.pool.canPlay(battle)) return;
    const needed = battle.plugins.map(({ Name, Version }) => `${Name} ${Version}`);
    throw new Refusal(
      'game_not_loaded',
      `This battle needs the plugin ${needed}, which this server has not loaded.`,
    );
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
