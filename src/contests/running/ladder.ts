import type { Logger } from 'pino';
import type { DueRow } from '../../db/due-loop.js';
import { Unavailable } from '../../lib/errors.js';
import { canPlay, type Host } from '../host.js';
import { readPending } from '../queries/pending.js';
import { letSleep, saveTournament, type Tournament } from '../queries/tournaments.js';
import type { Match } from '../rules/match.js';
import { playAnew } from './ladder-table.js';
import { advancePlacement } from './placement.js';
import { failIfUnchanged, locked } from './stages.js';
import { Step } from './step.js';

const RETRY_SECONDS = 3;
/** So many bots are placed side by side, and share the threads, so that a slow one holds up no other. */
const BOTS_AT_ONCE = 8;

/** One step of a ladder that has pending entries. Returns the matches of the entry that it has placed, if any. */
export async function stepLadder(host: Host, ladder: Tournament, row: DueRow, log: Logger): Promise<Match[]> {
  const { db, pool } = host;
  try {
    if (!canPlay(pool, ladder)) return await goOnWithoutPlugin(host, ladder, log).then(() => []);
    for (const entry of await readPending(db, ladder.rowId, ladder.hasMoves ? BOTS_AT_ONCE : 1)) {
      // One that has joined the line since the ladder was read may have to be played by other settings.
      if (entry.isBusy || entry.queued >= ladder.revision) continue;
      const matches = await advancePlacement(new Step(host, ladder, row), entry);
      if (matches) return matches;
    }
    await letSleep(db, ladder, ladder.hasMoves ? undefined : 0);
  } catch (error) {
    // A busy server is no fault of an entry's, so it must not count as a try.
    if (!(error instanceof Unavailable)) throw error;
    log.warn({ tournament: ladder.id, reason: error.message }, "a ladder's step is put off");
    await letSleep(db, ladder, RETRY_SECONDS);
  }
  return [];
}

/** A server that has the ladder's versions would have taken it by now. */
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
      if (now.pending > 0 && now.stage === 'ladder' && !canPlay(pool, now))
        await saveTournament(sql, await playAnew(sql, host, now), 0);
    });
  }
  const reason = `The ladder needs the plugins ${names.join(', ')}, and no server can play with them.`;
  log.error({ tournament: id, reason }, 'a ladder cannot go on');
  if (status === 'open' || isDown) await letSleep(db, ladder, RETRY_SECONDS);
  else await db.transaction((sql) => failIfUnchanged(sql, ladder, { reason }));
}
