import type { Battle } from '../../db/queries/battles.js';
import { checksumOfText } from '../../games/checksum.js';
import type { Side } from '../../games/game.js';
import type { Course, Position, Reason } from '../../games/moves/types.js';
import { mapPair } from '../../games/sides.js';
import { UnderWay } from '../../lib/under-way.js';
import type { Turned } from '../../workers/tasks.js';
import { inItsDialect } from '../dialects.js';
import { courseOf, OtherOutcome } from '../play.js';
import type { Services } from '../services.js';
import { type Situation, SPECTATOR } from './situation.js';
import { refuseUnloaded, takeTurn } from './turn.js';

/** A finished battle's last position, and the dialect in which its moves lead there. */
type End = Pick<Situation, 'position'> & Pick<Battle, 'dialect'>;

const endOf = ({ position, battle }: Situation): End => ({ position, dialect: battle.dialect });

/** The store keeps no position of a finished battle, so this finds them by playing its moves again. */
export class FinishedBattles {
  /** By battle. All who watch a battle ask as it ends, so they share one replay. */
  readonly #ends = new UnderWay<End>();

  constructor(private readonly services: Services) {}

  /** @param known What this server last knew of the battle, which may save the replay. */
  async atEnd(battle: Battle, known: Situation | undefined): Promise<Situation> {
    const { position, dialect } =
      known?.ending && isEndOf(battle, known.position)
        ? endOf(known)
        : await this.#ends.share(battle.id, () => this.#findEnd(battle, known));
    return {
      battle: { ...battle, dialect },
      position,
      ending: { winner: battle.winner, reason: battle.reason as Reason },
      clocks: battle.clocks ?? null,
      atMs: 0,
      serverSeat: battle.practiceSeat ?? null,
      sights: position === known?.position ? known.sights : [],
    };
  }

  /** How the battle stood before the move of this number. */
  async before(last: Situation, number: number): Promise<Situation> {
    const { battle } = last;
    const position = await this.#withMoves(battle, (moves) =>
      this.#replay(battle, moves.slice(0, number - 1)),
    );
    return { ...last, position, ending: null, clocks: null, sights: [] };
  }

  /** Visits the battle before each move from `first` on, and then at its end, for as long as `visit` says to go on. */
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
      (await this.#withMoves(battle, async (moves) => {
        let position = await this.#replay(battle, moves.slice(0, first - 1));
        const sights: Situation['sights'] = [];
        while (await visit({ ...last, position, ending: null, clocks: null, sights })) {
          if (position.number + 1 === end) return true;
          const job = { from: position, move: moves[position.number - 1], viewers: [seat] };
          const turned = (await takeTurn(this.services.pool, battle, job)) as Turned;
          position = turned.position;
          sights[seat ?? SPECTATOR] = turned.sights[0];
        }
        return false;
      }));
    if (reachesEnd && first <= end) await visit(last);
  }

  #findEnd(battle: Battle, known: Situation | undefined): Promise<End> {
    return this.#withMoves(battle, async (moves) => {
      if (known?.position.number === moves.length + 1 && isEndOf(battle, known.position)) return endOf(known);
      return inItsDialect(this.services.pool, battle, async (dialect) => {
        const position = await this.#replay({ ...battle, dialect }, moves);
        if (!isEndOf(battle, position)) throw new OtherOutcome();
        return { position, dialect };
      });
    });
  }

  async #withMoves<Result>(battle: Battle, work: (moves: readonly string[]) => Promise<Result>) {
    return this.services.history.withMoves(battle, 'turn', (whole) =>
      work((courseOf(whole) as Course<string>).moves),
    );
  }

  async #replay(battle: Battle, moves: readonly string[]): Promise<Position> {
    const { pool } = this.services;
    refuseUnloaded(pool, battle);
    const entries = mapPair(battle.players, ({ entry }) => entry);
    return (await pool.replay(battle, entries, moves, battle.players[0].id)).position;
  }
}

function isEndOf({ checksum }: Battle, { state }: Position): boolean {
  return checksumOfText(state) === checksum;
}
