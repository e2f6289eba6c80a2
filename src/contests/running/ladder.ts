import type { Logger } from 'pino';
import type { DueRow } from '../../db/due-loop.js';
import { Unavailable } from '../../lib/errors.js';
import { canPlay, type Host } from '../host.js';
import { firstPending } from '../queries/pending.js';
import { letSleep } from '../queries/stepping.js';
import { saveTournament, type Tournament } from '../queries/tournaments.js';
import { battlesOf } from '../rules/match.js';
import { advanceBotLadder } from './bot-ladder.js';
import { playAnew } from './ladder-table.js';
import { advancePlacement } from './placement.js';
import { failIfUnchanged, locked } from './stages.js';
import { Step } from './step.js';

const RETRY_SECONDS = 3;

/** One step of a ladder that has pending entries. Returns how many battles it has counted. */
export async function stepLadder(host: Host, ladder: Tournament, row: DueRow, log: Logger): Promise<number> {
  const { db, pool } = host;
  const step = new Step(host, ladder, row);
  try {
    if (!canPlay(pool, ladder)) return await goOnWithoutPlugin(host, ladder, log).then(() => 0);
    if (ladder.hasMoves) return await advanceBotLadder(step);
    const entry = await firstPending(db, ladder.rowId);
    // An entry that has joined the line since the ladder was read may have to be played by other settings.
    if (entry && entry.queued < ladder.revision) return battlesOf(await advancePlacement(step, entry));
  } catch (error) {
    // A busy server is no fault of an entry's, so it must not count as a try.
    if (!(error instanceof Unavailable)) throw error;
    log.warn({ tournament: ladder.id, reason: error.message }, "a ladder's step is put off");
    await letSleep(db, ladder, RETRY_SECONDS);
  }
  return 0;
}

/** For a ladder whose versions are not loaded here. A server that has them would have taken the ladder by now. */
async function goOnWithoutPlugin(host: Host, ladder: Tournament, log: Logger): Promise<void> {
  const { db, pool } = host;
  const { id, status, plugins } = ladder;
  const names = (plugins ?? []).map(({ Name }) => Name);
  const missing = names.filter((name) => !pool.games.plugins.some(({ Name }) => Name === name));
  const isDown = pool.fault !== undefined || names.some((name) => pool.pluginsDown.includes(name));
  if (missing.length === 0 && !isDown && pool.games.names.includes(ladder.game)) {
    log.warn({ tournament: id }, 'a ladder is played anew, as its versions are not loaded');
    return db.transaction(async (sql) => {
      const now = await locked(sql, id);
      if (now.unsettled > 0 && now.stage === 'ladder' && !canPlay(pool, now))
        await saveTournament(sql, await playAnew(sql, host, now), 0);
    });
  }
  const reason = `The ladder needs the plugins ${names.join(', ')}, and no server can play with them.`;
  log.error({ tournament: id, reason }, 'a ladder cannot go on');
  if (status === 'open' || isDown) await letSleep(db, ladder, RETRY_SECONDS);
  else await db.transaction((sql) => failIfUnchanged(sql, ladder, { reason }));
}
