import { LRUCache } from 'lru-cache';
import { type DueRow, type DueWork, Interrupted, MOST_TRIES, mostLostTries } from '../../db/due-loop.js';
import { batched } from '../../lib/batch.js';
import { messageOf, Unavailable } from '../../lib/errors.js';
import { FairQueue } from '../../lib/fair-queue.js';
import type { Monitor } from '../../lib/monitor.js';
import { inheritIfDue } from '../entries/seasons.js';
import { canPlay, type Host } from '../host.js';
import { arePending, type EntryKey, type Pending } from '../queries/pending.js';
import { letSleep } from '../queries/stepping.js';
import { findTournaments, readTournament, type Tournament } from '../queries/tournaments.js';
import { stepLadder } from './ladder.js';
import { Rounds } from './rounds.js';
import { lacksOpening, settleOpening } from './settings.js';
import { advance, failIfUnchanged, finishIfDue, isDueToStart, startByItself } from './stages.js';
import { Step, type TournamentFailure } from './step.js';

const MAX_KEPT_BYTES = 64 * 1024 * 1024;

/**
 * Takes the tournaments that are due forward, a step at a time. Any server can, and two that take the same
 * step come to the same result, of which the row's lock lets one count.
 */
export class Stepper implements DueWork {
  readonly subject = 'running a tournament';
  readonly table = 'tournaments';
  readonly atOnce = 16;
  /** The tournaments of which this server is playing a step. */
  running = 0;
  /** By an id in lower case. */
  readonly find: (id: string) => Promise<Tournament | undefined>;
  readonly findPending: (entry: EntryKey) => Promise<Pending>;
  /** For the transactions that store a bot. Each waits for its tournament's lock, and must not take every connection meanwhile. */
  readonly uploads = new FairQueue({
    kind: 'uploads of bots',
    atOnce: 2,
    atOnceForKey: 1,
    maxWaiting: 2_000,
    patienceMs: Number.POSITIVE_INFINITY,
  });
  /** By the tournament's seed, which no other has even after a restore. */
  readonly #kept = new LRUCache<string, Rounds>({
    maxSize: MAX_KEPT_BYTES,
    sizeCalculation: ({ bytes }) => bytes,
    ttl: 60_000,
    ttlAutopurge: true,
  });

  constructor(
    private readonly host: Host,
    private readonly monitor: Monitor,
  ) {
    this.find = batched((ids: string[]) => findTournaments(host.db, ids), {
      kind: 'tournament reads',
      maxSize: 256,
      keyOf: (id) => id,
      metrics: monitor.metrics,
    });
    this.findPending = batched((entries: EntryKey[]) => arePending(host.db, entries), {
      kind: 'entry reads',
      maxSize: 1_024,
      metrics: monitor.metrics,
    });
  }

  async work(row: DueRow): Promise<void> {
    const { host, monitor } = this;
    const tournament = await readTournament(host.db, row.id);
    if (!tournament) return;
    const { id, game, status, stage, pending, unsettled, isSourceOver } = tournament;
    if (status !== 'open' && status !== 'running') return letSleep(host.db, tournament);
    const hasLadderWork =
      pending > 0 || (stage === 'ladder' && unsettled > 0 && !canPlay(host.pool, tournament));
    // On a ladder a match may fail, but never the ladder.
    const isPlacing = hasLadderWork && !isSourceOver && !isDueToStart(tournament);
    if (!isPlacing && row.tries > mostLostTries(tournament))
      return this.#giveUp(tournament, row.tries - 1, 'a server stopped or hung while it was at work on it');
    this.running++;
    try {
      if (lacksOpening(tournament) && host.pool.games.names.includes(game))
        await settleOpening(host, tournament);
      else if (isPlacing) {
        const battles = await stepLadder(host, tournament, row, monitor.log);
        monitor.metrics?.tournamentBattles(game, battles);
      } else if (stage === 'rounds' && tournament.round === tournament.rounds)
        await host.db.transaction((sql) => finishIfDue(sql, id, host));
      else if (stage === 'rounds') await this.#stepRounds(new Step(host, tournament, row));
      else if (isSourceOver) await host.db.transaction((sql) => inheritIfDue(sql, host, id));
      else if (isDueToStart(tournament)) await host.db.transaction((sql) => startByItself(sql, id, host));
      else await letSleep(host.db, tournament);
    } catch (error) {
      const mostTries = error instanceof Unavailable ? mostLostTries(tournament) : MOST_TRIES;
      if (isPlacing || row.tries < mostTries || error instanceof Interrupted) throw error;
      await this.#giveUp(tournament, row.tries, messageOf(error));
    } finally {
      this.running--;
    }
  }

  async #stepRounds(step: Step): Promise<void> {
    const { db, pool } = this.host;
    const { tournament } = step;
    const { id, seed, game } = tournament;
    const kept = this.#kept.get(seed);
    // Until their step is stored, the rounds in memory are ahead of the store.
    this.#kept.delete(seed);
    const rounds = kept && kept.table.rounds <= tournament.round ? kept : new Rounds(tournament);
    const played = await rounds.play(step);
    if (played.isWaiting && !canPlay(pool, tournament))
      played.failure ??= { reason: `The plugin of ${game} is not loaded.` };
    if (
      played.isWaiting &&
      !played.failure &&
      !step.hasWrites &&
      played.rounds.length + played.underWay.length === 0
    )
      await letSleep(db, tournament);
    else if (await db.transaction((sql) => advance(sql, step, played))) {
      this.monitor.metrics?.tournamentBattles(game, played.battles);
      if (played.failure) this.#logFailure(tournament, played.failure);
      else if (played.isFinished) this.monitor.log.info({ tournament: id }, 'tournament finished');
    } else return;
    if (!played.isFinished) this.#kept.set(seed, rounds);
  }

  async #giveUp(tournament: Tournament, tries: number, cause: string): Promise<void> {
    const failure = { reason: `${tries} tries made no progress, and the server's log says why.`, cause };
    if (await this.host.db.transaction((sql) => failIfUnchanged(sql, tournament, failure)))
      this.#logFailure(tournament, failure);
  }

  #logFailure({ id }: Tournament, { cause, reason, match }: TournamentFailure): void {
    this.monitor.log.error(
      { tournament: id, reason: cause ?? reason, match: match?.number },
      'tournament failed',
    );
  }
}
