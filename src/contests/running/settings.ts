// Making a tournament, and changing its settings. Each is called in a transaction.
import { isDeepStrictEqual } from 'node:util';
import { defaultOpening } from '../../battles/moves/default-opening.js';
import type { Sql } from '../../db/backends/backend.js';
import { countBots } from '../../db/queries/bots.js';
import { Refusal } from '../../lib/refusal.js';
import { inherit, lockSource, type Predecessor } from '../entries/seasons.js';
import type { Host } from '../host.js';
import { readLines } from '../queries/lines.js';
import {
  insertTournament,
  type NewTournament,
  saveTournament,
  type Tournament,
  type TournamentSettings,
} from '../queries/tournaments.js';
import { limitPassedBy } from '../rules/limits.js';
import { PAIRS_SINCE } from '../rules/pairs.js';
import { playAnew, rankAnew, takeDown } from './ladder-table.js';
import { dropReferenceMatches, meetReferences } from './reference-matches.js';
import { locked, refuseUnlessOpen } from './stages.js';

export async function createTournament(sql: Sql, host: Host, asked: NewTournament): Promise<Tournament> {
  const source = asked.source === null ? undefined : await lockSource(sql, asked.source);
  const plain = await insertTournament(sql, { ...asked, isLadder: false, source: null, top: null });
  if (!plain) throw new Refusal('tournament_exists', `A tournament has the id ${asked.id} already.`);
  return apply(sql, host, plain, { ...plain, ...asked }, source);
}

/** `sourceId` is the source that the request names, if any. */
export async function changeTournament(
  sql: Sql,
  host: Host,
  id: string,
  sourceId: string | undefined,
  settingsFor: (now: Tournament) => TournamentSettings,
): Promise<Tournament> {
  const source = sourceId === undefined ? undefined : await lockSource(sql, sourceId);
  const before = await locked(sql, id);
  refuseUnlessOpen(before);
  const after = { ...before, ...settingsFor(before) };
  await refuseUnwantedEntries(sql, after);
  const limit = limitPassedBy(after.players, after);
  if (limit)
    throw new Refusal(
      'tournament_full',
      `With its ${after.players} players, it would then have over ${limit}.`,
    );
  return apply(sql, host, before, after, source);
}

/** A tournament from an earlier release plays by today's rules, and so needs an opening, unless its rounds have begun. */
export const lacksOpening = ({ hasMoves, opening, stage, formatVersion }: Tournament) =>
  hasMoves && opening === null && (stage !== 'rounds' || formatVersion >= PAIRS_SINCE);

/** Unlike the other functions here, this one makes its own transaction. */
export async function settleOpening({ db, pool }: Host, { id, game }: Tournament): Promise<void> {
  const opening = await defaultOpening(pool, game);
  await db.transaction(async (sql) => {
    const now = await locked(sql, id);
    await saveTournament(sql, { ...now, opening: now.opening ?? opening });
  });
}

async function apply(
  sql: Sql,
  host: Host,
  before: Tournament,
  asked: Tournament,
  source: Predecessor | undefined,
): Promise<Tournament> {
  const after = await fitLadder(sql, host, before, withSource(before, asked, source));
  return saveTournament(
    sql,
    source?.isOver && after.awaitsSource ? await inherit(sql, host, after, source) : after,
  );
}

function withSource(before: Tournament, asked: Tournament, source: Predecessor | undefined): Tournament {
  const after = { ...asked, source: source?.id ?? asked.source };
  if (after.source === before.source && after.top === before.top) return after;
  const unfit = (detail: string) => new Refusal('invalid_field', detail);
  if (before.source !== null && !before.awaitsSource)
    throw unfit(`From and Top are fixed, as the entries of ${before.source} have been taken.`);
  if (source && source.game !== after.game)
    throw unfit(`From must be a tournament in ${after.game}, and ${source.id} is in ${source.game}.`);
  if (source && source.rowId >= after.rowId)
    throw unfit(`From must be a tournament that was made before this one, and ${source.id} was not.`);
  return { ...after, awaitsSource: after.source !== null };
}

async function fitLadder(sql: Sql, host: Host, before: Tournament, after: Tournament): Promise<Tournament> {
  if (!after.isLadder) {
    if (before.isLadder) await takeDown(sql, before);
    return { ...after, stage: 'entries', ladderVersion: null, plugins: null };
  }
  const playsAlike =
    before.battles === after.battles &&
    (before.opening ?? after.opening) === after.opening &&
    isDeepStrictEqual(before.botClock, after.botClock);
  if (!before.isLadder || !playsAlike) return playAnew(sql, host, after);
  if (before.referenceBattles !== after.referenceBattles) {
    await dropReferenceMatches(sql, after);
    await meetReferences(sql, after);
  }
  if (before.rankBy !== after.rankBy)
    await rankAnew(sql, after, { lines: (await readLines(sql, after)).lines ?? [], gone: [] });
  return after;
}

async function refuseUnwantedEntries(
  sql: Sql,
  { rowId, players, bots, languages }: Tournament,
): Promise<void> {
  if (bots === null) return;
  const counts = await countBots(sql, rowId);
  const unwanted = counts.find(({ language }) => !languages.includes(language));
  if (unwanted)
    throw new Refusal(
      'wrong_kind_of_entry',
      `Languages must keep ${unwanted.language}, as ${unwanted.count} of its players have sent a bot in it.`,
    );
  const count = counts.reduce((sum, { count }) => sum + count, 0);
  if (bots !== 'allowed' && count !== (bots === 'required' ? players : 0))
    throw new Refusal(
      'wrong_kind_of_entry',
      `Bots cannot be ${bots}, as ${count} of its ${players} players have sent one.`,
    );
}
