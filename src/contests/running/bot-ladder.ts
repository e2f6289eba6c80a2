// Reads a ladder of bots, has a thread work out its next step, and stores that.
import type { Sql } from '../../db/backends/backend.js';
import { clearFaults } from '../../db/queries/faults.js';
import { mapPair } from '../../games/sides.js';
import { TASKS } from '../host.js';
import { botSeatOf, readQueue } from '../queries/bot-battles.js';
import { findEntries, type SentEntry } from '../queries/entries.js';
import { putPlacement, readPlacements, updatePlacements } from '../queries/ladder-entries.js';
import { writeLines } from '../queries/lines.js';
import { leaveLine, markPlaced, readLine } from '../queries/pending.js';
import { letSleep } from '../queries/stepping.js';
import { lockTournament, saveTournament, type Tournament } from '../queries/tournaments.js';
import type { LadderChanges } from '../rules/bot-ladder.js';
import { ladderRulesOf } from '../rules/ladder.js';
import { battleFor, MOST_WAITING } from './bot-matches.js';
import { digestOfEntry } from './ladder-table.js';
import { dropReferenceMatches, meetReferences } from './reference-matches.js';
import { GAME_FAILED, type Step } from './step.js';
import type { LadderTask } from './tasks.js';

/** The queue is to hold about this much work, which outlasts the pause between two steps. */
const QUEUED_MS = 2_000;
const LEAST_QUEUED = 32;

/** Returns how many battles the step has counted. */
export async function advanceBotLadder(step: Step): Promise<number> {
  const { host, tournament: ladder } = step;
  const { db, pool } = host;
  const line = await readLine(db, ladder.rowId);
  const newcomers = await findEntries(
    db,
    ladder.rowId,
    line.flatMap(({ player, isPlaced }) => (isPlaced ? [] : player)),
  );
  const task: LadderTask = {
    rules: ladderRulesOf(ladder),
    rankBy: ladder.rankBy,
    placements: await readPlacements(db, ladder.rowId),
    waiters: line.map(({ player }) => {
      const entry = newcomers.get(player);
      return { player, digest: entry && digestOfEntry(player, entry) };
    }),
    rows: await readQueue(db, ladder.rowId),
    queueLength: Math.min(Math.max(QUEUED_MS / (ladder.paceMs ?? QUEUED_MS), LEAST_QUEUED), MOST_WAITING),
  };
  const changes = await pool.runLong<LadderChanges>('ladder', task, false, TASKS);
  const { counted, needless, failed, wishes, placed, done, lines } = changes;
  if (!lines && needless.length + wishes.length + done.length === 0)
    return letSleep(db, ladder).then(() => 0);

  const entries = await findEntries(db, ladder.rowId, [...new Set(wishes.flatMap(({ seats }) => seats))]);
  const seatOf = (player: number) => botSeatOf(player, entries.get(player) as SentEntry);
  step.counted.push(...counted);
  step.needless.push(...needless);
  for (const { number, first, second } of failed)
    step.faults.push(
      ...[first, second].map((player) => ({ player, Match: number, Reason: GAME_FAILED, Output: '' })),
    );

  return db.transaction(async (sql) => {
    const now = await lockTournament(sql, ladder.id);
    if (now?.seed !== ladder.seed || now.tableRevision !== ladder.tableRevision || now.pending === 0)
      return 0;
    // Uploads go on meanwhile. Leaving their players out keeps one who sends without a pause from undoing every step.
    const before = new Map(line.map(({ player, queued }) => [player, queued]));
    const resent = new Set(
      (await readLine(sql, ladder.rowId)).flatMap(({ player, queued }) =>
        before.get(player) === queued ? [] : player,
      ),
    );
    if (placed.some(({ player }) => resent.has(player))) return 0;
    const isCurrent = (player: number) => !resent.has(player) && entries.has(player);
    for (const wish of wishes)
      if (wish.seats.every(isCurrent)) step.queued.push(battleFor(ladder, wish, mapPair(wish.seats, seatOf)));
    await storeTable(sql, now, changes, newcomers);
    await step.store(sql);
    await leaveLine(
      sql,
      ladder.rowId,
      done.filter((player) => !resent.has(player)),
    );
    const next =
      lines || done.length > 0 ? await saveTournament(sql, { ...now, played: changes.played }, 0) : now;
    if (now.revision === ladder.revision) await letSleep(sql, { ...next, wakes: ladder.wakes });
    return counted.length;
  });
}

async function storeTable(
  sql: Sql,
  ladder: Tournament,
  { changed, placed, lines }: LadderChanges,
  newcomers: ReadonlyMap<number, SentEntry>,
): Promise<void> {
  await updatePlacements(sql, ladder.rowId, changed);
  for (const placement of placed) {
    const { player } = placement;
    await putPlacement(sql, ladder.rowId, placement, newcomers.get(player) as SentEntry);
    await clearFaults(sql, ladder.rowId, player);
    await markPlaced(sql, ladder.rowId, player);
    await dropReferenceMatches(sql, ladder, { player });
  }
  await meetReferences(
    sql,
    ladder,
    placed.map(({ player }) => player),
  );
  if (lines) await writeLines(sql, ladder, lines);
}
