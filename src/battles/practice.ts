import type { Database } from '../db/database.js';
import type { Battle } from '../db/queries/battles.js';
import { claimKey, type KeyedRequest, rememberAnswer } from '../db/queries/keys.js';
import { lockPlayers } from '../db/queries/players.js';
import { NEW_STANDING } from '../games/ratings.js';
import { COMPUTER } from '../games/record.js';
import { FairQueue } from '../lib/fair-queue.js';
import { newSeed } from '../lib/seed.js';
import type { BattlePool } from '../workers/pool.js';
import { jobOf } from './battles.js';
import type { Participant } from './participant.js';
import { type Format, type Report, reportOf } from './report.js';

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
  ) {}

  /** With a key, the battle is kept for as long as that is. Returns nothing if the key has been used meanwhile. */
  play(
    participant: Participant,
    format: Format,
    keyed: KeyedRequest | undefined,
  ): Promise<Report | undefined> {
    return this.#turns.take(participant.player, async () => {
      const report = await this.#play(participant, format);
      return !keyed || (await this.#keep(keyed, report.battle)) ? report : undefined;
    });
  }

  async #play({ player, name, game, entry, standing }: Participant, format: Format): Promise<Report> {
    const rules = this.pool.games.rulesOf(game);
    const { value, runsPlugins } = entry;
    const computers = await this.pool.computerEntry({ ...rules, rival: value, seed: newSeed(), runsPlugins });
    const seed = newSeed();
    const players = [
      { id: player, name, entry: value, eloBefore: standing.elo, eloAfter: standing.elo },
      { id: 0, name: COMPUTER, entry: computers, eloBefore: NEW_STANDING.elo, eloAfter: NEW_STANDING.elo },
    ] as const;
    const played = await this.pool.play({ ...jobOf({ ...rules, seed, players }, format), runsPlugins });
    const { plugins, checksum, winner } = played;
    const [id, playedAtMs] = [this.db.clock.newId(), this.db.clock.nowMs()];
    return reportOf(
      { ...rules, id, playedAtMs, seed, plugins, checksum, winner, isRated: false, players },
      played,
    );
  }

  #keep(keyed: KeyedRequest, battle: Battle): Promise<boolean> {
    return this.db.transaction(async (sql) => {
      if (await claimKey(sql, keyed)) return false;
      // The battle holds the player's name, which must not outlive a deletion.
      await lockPlayers(sql, keyed.playerId);
      await rememberAnswer(sql, keyed, battle);
      return true;
    });
  }
}
