// Players come and go. Each change is called in a transaction.

import type { Entry } from '../../battles/entries.js';
import { outsetOf } from '../../battles/moves/outset.js';
import { playOut } from '../../battles/play.js';
import type { Sql } from '../../db/backends/backend.js';
import { dropUnusedBots, putBot } from '../../db/queries/bots.js';
import { forfeitInTournament } from '../../db/queries/endings.js';
import type { StoredEntry } from '../../db/queries/entries.js';
import { readFaults } from '../../db/queries/faults.js';
import { lockPlayers } from '../../db/queries/players.js';
import { PlayFailed } from '../../lib/errors.js';
import { Refusal } from '../../lib/refusal.js';
import { newSeed } from '../../lib/seed.js';
import type { Language } from '../../sandbox/languages.js';
import type { BattlePool } from '../../workers/pool.js';
import type { Host } from '../host.js';
import { dropBotBattles } from '../queries/bot-battles.js';
import { deleteEntry, findEntry, markOut, putEntry, unendedTournamentsOf } from '../queries/entries.js';
import { readLines, writeLines } from '../queries/lines.js';
import { clearMatches } from '../queries/matches.js';
import { setPlaces } from '../queries/seasons.js';
import { saveTournament, type Tournament } from '../queries/tournaments.js';
import { OUT, type Out } from '../rules/crosstable.js';
import { orderOf } from '../rules/index.js';
import { limitPassedBy } from '../rules/limits.js';
import { ranked } from '../rules/lines.js';
import { joinLine, takeOff } from '../running/ladder-table.js';
import { isRoundSeen, locked, refuseUnlessOpen } from '../running/stages.js';

/** An entry that breaks its game would stop the tournament for everyone. Call it before the transaction. */
export async function refuseBreakingEntry(
  pool: BattlePool,
  game: string,
  name: string,
  entry: Entry,
): Promise<void> {
  if (!entry.runsPlugins) return;
  const seat = { id: 0, name, entry: entry.value };
  const start = { ...pool.games.rulesOf(game), seed: newSeed() };
  const trial = pool.games.hasMoves(game)
    ? outsetOf(pool, start, [seat, seat])
    : playOut(pool, start, [seat, seat], [], true);
  await trial.catch((error: unknown) => {
    if (!(error instanceof PlayFailed) || pool.pluginsDown.length > 0) throw error;
    throw new Refusal('invalid_entry', `${game} fails when this entry meets itself: ${error.shown}`);
  });
}

/** @param language That of the entry's bot, if it has one. */
export function refuseWrongKind(
  { id, game, bots, languages }: Tournament,
  language: Language | undefined,
): void {
  const isBot = language !== undefined;
  if (isBot && bots === null)
    throw new Refusal(
      'wrong_kind_of_entry',
      `${game} plays itself, so it has no bots. PUT /tournaments/${id}/entry enters you.`,
    );
  if (bots === (isBot ? 'forbidden' : 'required'))
    throw new Refusal(
      'wrong_kind_of_entry',
      `Bots are ${bots} in tournament ${id}. PUT /tournaments/${id}/${isBot ? 'entry' : 'bot'} enters you.`,
    );
  if (isBot && !languages.includes(language))
    throw new Refusal(
      'wrong_kind_of_entry',
      `Tournament ${id} takes bots in ${languages.join(' or ')}, and this one is in ${language}.`,
    );
}

export async function enter(
  sql: Sql,
  host: Host,
  id: string,
  player: number,
  entry: StoredEntry,
): Promise<Tournament> {
  await lockPlayers(sql, player);
  const tournament = await locked(sql, id);
  refuseUnlessOpen(tournament);
  const { bot } = entry;
  refuseWrongKind(tournament, bot?.language);
  if (bot && (await putBot(sql, player, bot)) !== bot.language)
    throw new Refusal(
      'invalid_bot',
      'You have sent this very file in another language. Change it, if only by a comment.',
    );
  const change = await putEntry(sql, tournament, player, entry);
  if (tournament.bots) await dropUnusedBots(sql, player);
  const mayRetry = tournament.isLadder && (await readFaults(sql, tournament.rowId, player)).length > 0;
  if (change === 'none' && !mayRetry) return tournament;
  const { top, source, awaitsSource, qualified } = tournament;
  if (change === 'entered' && top !== null && !awaitsSource) {
    if (!qualified?.includes(player))
      throw new Refusal(
        'tournament_closed',
        `Tournament ${tournament.id} is for the best ${top} of ${source}.`,
      );
    await setPlaces(sql, tournament.rowId, qualified);
  }
  const players = tournament.players + Number(change === 'entered');
  const limit = change === 'entered' && limitPassedBy(players, tournament);
  if (limit)
    throw new Refusal('tournament_full', `With you, tournament ${tournament.id} would have over ${limit}.`);
  const next = { ...tournament, players };
  return saveTournament(sql, next.isLadder ? await joinLine(sql, host, next, player) : next);
}

export async function leave(sql: Sql, id: string, player: number, out: Out): Promise<Tournament> {
  const tournament = await locked(sql, id);
  const obstacle = whyNobodyLeaves(tournament);
  if (obstacle) throw new Refusal('tournament_closed', `Tournament ${tournament.id} ${obstacle}.`);
  return without(sql, tournament, player, out);
}

/** For a ban. Lock the player first. */
export async function removeEverywhere(sql: Sql, player: number): Promise<void> {
  for (const id of await unendedTournamentsOf(sql, player)) {
    const tournament = await locked(sql, id);
    if (!whyNobodyLeaves(tournament)) await without(sql, tournament, player, 'removed');
  }
}

function whyNobodyLeaves(tournament: Tournament): string | undefined {
  const { status, formatVersion } = tournament;
  if (status === 'finished' || status === 'cancelled') return `is ${status}`;
  return tournament.stage === 'rounds' && formatVersion === 1
    ? 'began under earlier rules, by which nobody leaves'
    : undefined;
}

async function without(sql: Sql, tournament: Tournament, player: number, out: Out): Promise<Tournament> {
  const { rowId, players, round } = tournament;
  if (!(await findEntry(sql, rowId, player))) return tournament;
  if (tournament.stage === 'ladder') await takeOff(sql, tournament, player);
  if (tournament.stage !== 'rounds') {
    await deleteEntry(sql, rowId, player);
    return saveTournament(sql, { ...tournament, players: players - 1 });
  }
  const isSeen = await isRoundSeen(sql, tournament);
  const contender = await markOut(sql, rowId, player, out, round + Number(isSeen));
  if (contender === undefined) return tournament;
  if (tournament.hasMoves) await dropBotBattles(sql, rowId, { player });
  // A round that nobody has seen is paired anew.
  await (isSeen ? forfeitInTournament(sql, rowId, player) : clearMatches(sql, rowId));
  const { lines = [] } = await readLines(sql, tournament);
  const marked = lines.map((line) =>
    line.contender === contender ? { ...line, out: OUT.indexOf(out) } : line,
  );
  await writeLines(sql, tournament, ranked(marked, orderOf(tournament)));
  return saveTournament(sql, tournament);
}
