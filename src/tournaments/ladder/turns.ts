import { LRUCache } from 'lru-cache';
import { type DueRow, mostLostTries } from '../../db/due-loop.js';
import { botToPlay } from '../../db/queries/bots.js';
import { slotFor } from '../../db/queries/ladder-entries.js';
import { countLostTry, firstInLine, postponeTurn, type QueuedEntry } from '../../db/queries/ladder-line.js';
import { saveTournament, type Tournament } from '../../db/queries/tournaments.js';
import { Unavailable } from '../../lib/errors.js';
import type { Monitor } from '../../lib/monitor.js';
import { battlesIn } from '../formats/match.js';
import type { Host } from '../host.js';
import { advance, locked } from '../lifecycle.js';
import { emptyHarvest } from '../moves/bout.js';
import { LONGEST_STEP_MS } from '../run.js';
import { canPlay, failMatch, playLadderMatches } from './play.js';
import { playAnew, standsAsLadder } from './table.js';
import { type Play, Turn } from './turn.js';

const RETRY_SECONDS = 3;
const NO_PROGRESS =
  "Several tries at this match's turn made no progress, as when a game ends its server. Send the entry again to have it played anew.";

/** Gives a ladder's pending entries their turns, a step at a time. A server that takes a turn over plays it anew. */
export class LadderTurns {
  /** Those that need another step, by the ladder's seed. */
  readonly #begun = new LRUCache<string, Turn>({ max: 256, ttl: 60_000, ttlAutopurge: true });

  constructor(
    private readonly host: Host,
    private readonly monitor: Monitor,
  ) {}

  async step(ladder: Tournament, row: DueRow): Promise<void> {
    const { db, pool } = this.host;
    try {
      await (canPlay(pool, ladder) ? this.#play(ladder, row) : this.#withoutPlugin(ladder));
    } catch (error) {
      // A busy server is no fault of the entry's, so it must not count as a try.
      if (!(error instanceof Unavailable)) throw error;
      this.monitor.log.warn({ tournament: ladder.id, reason: error.message }, "a ladder's turn is put off");
      await postponeTurn(db, ladder.rowId, RETRY_SECONDS);
    }
  }

  async #play(ladder: Tournament, { tries, goOn }: DueRow): Promise<void> {
    const { host } = this;
    const { db } = host;
    const { rowId, revision } = ladder;
    const first = await firstInLine(db, rowId);
    // One that has joined the line since the ladder was read may have to be played by other settings.
    if (!first || first.queued >= revision) return;
    // The row's own count will not do: a turn begins anew after a crash, and its first steps would pass for progress.
    const lostTries = tries > 1 ? await countLostTry(db, rowId, first.player) : first.lostTries;
    const turn = await this.#turnOf(ladder, first);
    if (!turn) return;
    const endMs = performance.now() + LONGEST_STEP_MS;
    const pace = {
      isTimeUp: () => performance.now() > endMs,
      before: async () => {
        goOn();
        return false;
      },
    };
    const givesUp = lostTries >= mostLostTries(ladder);
    const play: Play = givesUp
      ? async (matches) => ({
          ...emptyHarvest(),
          faults: matches.flatMap((match) => failMatch(match, NO_PROGRESS)),
        })
      : (matches, entries) => playLadderMatches(host, ladder, matches, entries, pace);
    while (!(await turn.playSlice(db, ladder, play))) {
      if (givesUp || !pace.isTimeUp()) continue;
      this.#begun.set(ladder.seed, turn);
      return postponeTurn(db, ladder.rowId, 0);
    }
    const matches = await db.transaction((sql) => turn.commit(sql, ladder));
    if (givesUp) this.monitor.log.error({ tournament: ladder.id }, "a ladder's turn was given up");
    this.monitor.metrics?.tournamentBattles(
      ladder.game,
      matches.reduce((sum, match) => sum + battlesIn(match), 0),
    );
  }

  /** Nothing if the entry has been replaced since it was read. */
  async #turnOf({ rowId, seed }: Tournament, first: QueuedEntry): Promise<Turn | undefined> {
    const begun = this.#begun.get(seed);
    this.#begun.delete(seed);
    if (begun?.isOf(first)) return begun;
    const { db } = this.host;
    const bot = first.botHash ? await botToPlay(db, first.player, first.botHash) : undefined;
    if (first.botHash && !bot) return undefined;
    return new Turn({ ...first, bot }, await slotFor(db, rowId, first.player));
  }

  /** A server that has the ladder's versions would have taken it by now. */
  async #withoutPlugin(ladder: Tournament): Promise<void> {
    const { host } = this;
    const { db, pool } = host;
    const { id, rowId, status, plugins } = ladder;
    const names = (plugins ?? []).map(({ Name }) => Name);
    const missing = names.filter((name) => !pool.games.plugins.some(({ Name }) => Name === name));
    const isDown = pool.fault !== undefined || names.some((name) => pool.pluginsDown.includes(name));
    if (missing.length === 0 && !isDown && pool.games.names.includes(ladder.game)) {
      this.monitor.log.warn({ tournament: id }, 'a ladder is played anew, as its versions are not loaded');
      return db.transaction(async (sql) => {
        const now = await locked(sql, id);
        if (now.pending > 0 && standsAsLadder(now) && !canPlay(pool, now))
          await saveTournament(sql, await playAnew(sql, host, now), 0);
      });
    }
    const reason = `The ladder needs the plugins ${names.join(', ')}, and no server can play with them.`;
    this.monitor.log.error({ tournament: id, reason }, 'a ladder cannot go on');
    if (status === 'open' || isDown) await postponeTurn(db, rowId, RETRY_SECONDS);
    else await db.transaction((sql) => advance(sql, ladder, { rounds: [], failure: { reason } }));
  }
}
