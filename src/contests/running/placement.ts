// In a game that plays itself, a placement is one entry's matches against all in a ladder's table. The entry takes its place once they are all over.
import type { Sql } from '../../db/backends/backend.js';
import { Interrupted, mostLostTries } from '../../db/due-loop.js';
import type { StoredEntry } from '../../db/queries/entries.js';
import { clearFaults } from '../../db/queries/faults.js';
import { NEW_STANDING } from '../../games/ratings.js';
import { canPlay } from '../host.js';
import { findEntry } from '../queries/entries.js';
import { entriesAfter, putPlacement, readSlots, slotFor } from '../queries/ladder-entries.js';
import { writeLines } from '../queries/lines.js';
import { clearMatches, putMatches, readMatchesUnderWay } from '../queries/matches.js';
import { markBegun, type PendingEntry, queueUnlessPlayed } from '../queries/pending.js';
import { lockTournament, saveTournament, type Tournament } from '../queries/tournaments.js';
import {
  holdMatch,
  ladderLines,
  ladderRulesOf,
  matchBetween,
  type Placement,
  type Slot,
} from '../rules/ladder.js';
import { battlesIn, FORFEIT, isOver, type Match, newMatch } from '../rules/match.js';
import { digestOfEntry, tableAround } from './ladder-table.js';
import { playSelfPlaying } from './self-playing.js';
import { type Contestant, contestantOf, type Step } from './step.js';

const RIVALS_A_SLICE = 128;
const LAST_NUMBER = 2 ** 31 - 1;
const ENDS_SERVERS =
  'A server stopped each time it played this match. Send the entry again to have it played anew.';

type Placed = Slot & StoredEntry;

/** Takes a placement as far as it can go now, and stores that. Returns its matches once the entry has been placed. */
export async function advancePlacement(step: Step, entry: PendingEntry): Promise<Match[]> {
  const {
    host: { db },
    tournament: ladder,
  } = step;
  const { player } = entry;
  const own = {
    ...entry,
    slot: await slotFor(db, ladder.rowId, player),
    digest: digestOfEntry(player, entry),
  };
  const stored = new Map(
    (await readMatchesUnderWay(db, ladder.rowId)).map((match) => [`${match.number} ${match.dice}`, match]),
  );
  const rules = ladderRulesOf(ladder);
  const matches = new Map<number, Match>();
  let isWhole = true;
  step.suspectUpTo(LAST_NUMBER);
  for (let lastSlot = -1; isWhole; ) {
    const slice = await entriesAfter(db, ladder.rowId, lastSlot, RIVALS_A_SLICE);
    const rivals = slice.filter((rival) => rival.player !== player);
    const some = rivals.map((rival) => {
      const match = matchBetween(own, rival, ladder.seed);
      return stored.get(`${match.number} ${match.dice}`) ?? match;
    });
    if (!some.every((match) => isOver(match, rules))) await playSlice(step, [own, ...rivals], some);
    for (const [index, { slot }] of rivals.entries()) matches.set(slot, some[index] as Match);
    isWhole &&= some.every((match) => isOver(match, rules));
    if (slice.length < RIVALS_A_SLICE) break;
    lastSlot = slice.at(-1)?.slot as number;
  }

  return db.transaction(async (sql) => {
    const now = await lockTournament(sql, ladder.id);
    const sent = await findEntry(sql, ladder.rowId, player);
    if (
      now?.seed !== ladder.seed ||
      now.tableRevision !== ladder.tableRevision ||
      sent?.queued !== entry.queued
    )
      return [];
    if (!entry.hasBegun) await clearFaults(sql, ladder.rowId, player);
    if (!entry.hasBegun && !isWhole) await markBegun(sql, ladder.rowId, entry);
    if (isWhole) await place(sql, now, own, matches);
    else
      await putMatches(
        sql,
        ladder.rowId,
        [...matches.values()].filter((match) => battlesIn(match) + match.forfeit > 0),
      );
    await step.store(sql);
    if (!isWhole) return [];
    await clearMatches(sql, ladder.rowId);
    await queueUnlessPlayed(sql, now, player, digestOfEntry(player, sent), false);
    await saveTournament(sql, { ...now, carefulUntil: 0, failedMatch: null, failedContenders: null }, 0);
    return [...matches.values()];
  });
}

/** A match that the game fails gives neither player a point, and both get the reason. */
async function playSlice(step: Step, entries: readonly Placed[], matches: Match[]): Promise<void> {
  const { host, tournament: ladder, row } = step;
  const values = await host.entries(ladder.game).load(host.db, entries);
  const contestants = new Map(
    entries.map(({ player, deck, boost, text, botHash }, index) => {
      const [stored, entry] = [{ deck, boost, text, botHash }, values[index] as object];
      return [
        player,
        contestantOf({ contender: player, player, name: '', elo: NEW_STANDING.elo, stored, entry }),
      ];
    }),
  );
  const field = {
    rules: ladderRulesOf(ladder),
    contestantOf: (player: number) => contestants.get(player) as Contestant,
    isOut: () => false,
  };
  function fail(match: Match, Reason: string): void {
    const { number, first, second } = match;
    Object.assign(match, newMatch(number, [first, second], FORFEIT.both));
    step.faults.push(...[first, second].map((player) => ({ player, Match: number, Reason, Output: '' })));
  }
  const culprit =
    row.tries > mostLostTries(ladder) && matches.find(({ number }) => number === ladder.failedMatch);
  // The step ends here, so that this is stored before the next match can end the server.
  if (culprit && !isOver(culprit, field.rules)) return fail(culprit, ENDS_SERVERS);
  do {
    const failure = await playSelfPlaying(step, field, matches);
    if (!failure?.match) return;
    if (!canPlay(host.pool, ladder)) throw new Interrupted();
    fail(failure.match, failure.reason);
  } while (!step.isTimeUp);
}

async function place(
  sql: Sql,
  ladder: Tournament,
  own: Placed,
  matches: ReadonlyMap<number, Match>,
): Promise<void> {
  const { player } = own;
  const rivals = (await readSlots(sql, ladder.rowId)).filter((rival) => rival.player !== player);
  const { lines, gone } = await tableAround(sql, ladder, player);
  const placed: Placement = { ...own, turn: ladder.revision, outcomes: '', counts: {} };
  const rules = ladderRulesOf(ladder);
  for (const [slot, match] of matches) holdMatch(placed, slot, match, rules);
  await putPlacement(sql, ladder.rowId, placed, own);
  await writeLines(
    sql,
    ladder,
    ladderLines([...rivals, placed], lines, { gone, come: [...matches.values()] }, ladder.rankBy),
  );
}
