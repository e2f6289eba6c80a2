import type { Database } from '../db/database.js';
import type { IdempotencyKeys } from '../db/idempotency.js';
import type { KeyedRequest } from '../db/queries/keys.js';
import { lockPlayers } from '../db/queries/players.js';
import { NEW_STANDING } from '../games/ratings.js';
import { COMPUTER } from '../games/record.js';
import { FairQueue } from '../lib/fair-queue.js';
import { newSeed } from '../lib/seed.js';
import type { BattlePool } from '../workers/pool.js';
import { playerOf } from './finish.js';
import type { Participant } from './participant.js';
import { playAndReport } from './play.js';
import type { Format, Report } from './report.js';
import { newStart } from './start.js';

/** Battles against the computer. They change no standing, and are not stored. */
export class Practice {
  /** Choosing the computer's entry can cost as much as a thousand battles. */
  readonly #turns = new FairQueue({
    kind: 'practice battles',
    atOnce: 2,
    atOnceForKey: 1,
    maxWaiting: 2_000,
  });

  constructor(
    private readonly db: Database,
    private readonly pool: BattlePool,
    private readonly keys: IdempotencyKeys,
  ) {}

  /** With a key, the battle is kept for as long as that is. Returns nothing if the key has been used meanwhile. */
  play(
    participant: Participant,
    format: Format,
    keyed: KeyedRequest | undefined,
  ): Promise<Report | undefined> {
    return this.#turns.take(participant.player, async () => {
      const report = await this.#play(participant, format);
      if (!keyed) return report;
      // The battle holds the player's name, which must not outlive a deletion.
      const kept = await this.keys.once(keyed, (sql) =>
        lockPlayers(sql, keyed.playerId).then(() => report.battle),
      );
      return kept === report.battle ? report : undefined;
    });
  }

  async #play(participant: Participant, format: Format): Promise<Report> {
    const rules = this.pool.games.rulesOf(participant.game);
    const { value: rival, runsPlugins } = participant.entry;
    const entry = await this.pool.computerEntry({ ...rules, rival, seed: newSeed(), runsPlugins });
    const computer = {
      id: 0,
      name: COMPUTER,
      entry,
      eloBefore: NEW_STANDING.elo,
      eloAfter: NEW_STANDING.elo,
    };
    const start = newStart(this.db.clock, rules, false);
    return playAndReport(this.pool, start, [playerOf(participant), computer], format, runsPlugins);
  }
}
