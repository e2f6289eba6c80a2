import { randomInt } from 'node:crypto';
import type { Database } from '../db/database.js';
import type { IdempotencyKeys } from '../db/idempotency.js';
import type { Battle, BattlePlayer, BattleStart } from '../db/queries/battles.js';
import { putBot } from '../db/queries/bots.js';
import type { StoredEntry } from '../db/queries/entries.js';
import type { KeyedRequest } from '../db/queries/keys.js';
import { isBanned } from '../db/queries/moderation.js';
import { lockPlayers, namesById } from '../db/queries/players.js';
import { insertBattles } from '../db/queries/results.js';
import { countRunning } from '../db/queries/running.js';
import type { Clock, Pair, Side } from '../games/game.js';
import type { Rules } from '../games/game-list.js';
import type { SubmittedEntry } from '../games/plugins/entry.js';
import { NEW_STANDING } from '../games/ratings.js';
import { COMPUTER, practiceRivalName } from '../games/record.js';
import { swapped } from '../games/sides.js';
import { FairQueue } from '../lib/fair-queue.js';
import { Refusal } from '../lib/refusal.js';
import { newSeed } from '../lib/seed.js';
import type { BattlePool } from '../workers/pool.js';
import type { Entry } from './entries.js';
import { playerOf } from './finish.js';
import { outsetOf } from './moves/outset.js';
import type { Participant } from './participant.js';
import { playAndReport } from './play.js';
import { type Format, type Report, startOnly } from './report.js';
import { newStart, RUNNING, unratedPlayer } from './start.js';

/** A ladder's entry, which the server plays in the computer's place. Its player has its owner's id. */
export interface PracticeRival {
  player: BattlePlayer;
  runsPlugins: boolean;
  /** With its bot's source, in a game with moves. */
  stored: StoredEntry;
  botClock: Clock;
  /** The ladder's rules, which may be older than those of a new battle. */
  rules: Rules;
}

/** Battles against the computer. They change no standing, and only those with moves are stored, for a while. */
export class Practice {
  /** Choosing the computer's entry can cost as much as a thousand battles. */
  readonly #queue = new FairQueue({
    kind: 'practice battles',
    atOnce: 2,
    atOnceForKey: 1,
    maxWaiting: 2_000,
  });

  constructor(
    private readonly db: Database,
    private readonly pool: BattlePool,
    private readonly keys: IdempotencyKeys,
    private readonly maxRunning: number,
  ) {}

  /** With a key, the battle is kept for as long as the key. Gives nothing if the key has been used meanwhile. */
  play(
    participant: Participant,
    format: Format,
    keyed: KeyedRequest | undefined,
    rival?: PracticeRival,
  ): Promise<Report | undefined> {
    return this.#queue.take(participant.player, async () => {
      const { pool } = this;
      const { game, entry } = participant;
      const start = newStart(this.db.clock, rival?.rules ?? pool.games.rulesOf(game), false);
      const players = [
        playerOf(participant),
        rival?.player ?? (await this.#computerFor(participant)),
      ] as const;
      if (pool.games.hasMoves(game)) return this.#startToRun(start, players, entry, keyed, rival);
      const runsPlugins = entry.runsPlugins || rival?.runsPlugins === true;
      const report = await playAndReport(pool, start, players, format, runsPlugins);
      if (!keyed) return report;
      // No name may outlive its account. The player's is deleted with their keys, and the rival's is never stored.
      const battle = withRival(report.battle, COMPUTER);
      const kept = await this.keys.once(keyed, (sql) => lockPlayers(sql, keyed.playerId).then(() => battle));
      return kept === battle ? report : undefined;
    });
  }

  /** Puts the rival's name back into a battle that was kept for a key. */
  async withRivalsName(kept: Battle | string): Promise<Battle | string> {
    if (typeof kept === 'string' || kept.players[1].id === 0) return kept;
    const { id } = kept.players[1];
    return withRival(kept, practiceRivalName((await namesById(this.db.reads, [id]))(id)));
  }

  async #startToRun(
    start: BattleStart,
    [own, rival]: Pair<BattlePlayer>,
    entry: Entry,
    keyed: KeyedRequest | undefined,
    onLadder: PracticeRival | undefined,
  ): Promise<Report | undefined> {
    const serverSeat = randomInt(2) as Side;
    const seated = <T>(pair: Pair<T>) => (serverSeat === 1 ? pair : swapped(pair));
    const players = seated([own, rival]);
    const battle = { ...start, ...RUNNING, players, practiceSeat: serverSeat };
    const outset = {
      ...(await outsetOf(this.pool, start, players)),
      serverSeat,
      botClock: onLadder?.botClock,
    };
    const rivalsEntry = onLadder?.stored ?? {
      deck: [],
      boost: null,
      text: JSON.stringify((rival.entry as SubmittedEntry).Entry),
    };
    const id = await this.keys.once(keyed, async (sql) => {
      // A ban that came first must refuse the battle, and one that comes later must find it.
      await lockPlayers(sql, own.id, onLadder?.player.id);
      if (onLadder && (await isBanned(sql, rival.id)))
        throw new Refusal('not_entered', 'That entry has just left the ladder.');
      if ((await countRunning(sql, own.id)) >= this.maxRunning)
        throw new Refusal(
          'too_many_waiting',
          `You have ${this.maxRunning} battles running. End one before you practise again.`,
        );
      // The bot's owner may have replaced it just now, so it is stored again.
      if (onLadder?.stored.bot) await putBot(sql, rival.id, onLadder.stored.bot);
      await insertBattles(sql, [{ battle, entries: seated([entry.stored, rivalsEntry]), outset }]);
      return battle.id;
    });
    return id === battle.id ? startOnly(battle) : undefined;
  }

  async #computerFor({ game, entry }: Participant): Promise<BattlePlayer> {
    const task = {
      ...this.pool.games.rulesOf(game),
      rival: entry.value,
      seed: newSeed(),
      runsPlugins: entry.runsPlugins,
    };
    return unratedPlayer(0, COMPUTER, await this.pool.computerEntry(task), NEW_STANDING.elo);
  }
}

function withRival({ players: [own, rival], ...battle }: Battle, name: string): Battle {
  return { ...battle, players: [own, { ...rival, name }] };
}
