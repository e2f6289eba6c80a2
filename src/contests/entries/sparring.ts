// What trials and tries have in common: a bot plays one pair of battles, with dice that serve nothing else.
import type { StoredEntry } from '../../db/queries/entries.js';
import type { Rules } from '../../games/game-list.js';
import type { SubmittedEntry } from '../../games/plugins/entry.js';
import { newSeed } from '../../lib/seed.js';
import { gameRulesOf, type Host } from '../host.js';
import { type BotSeat, botSeatOf } from '../queries/bot-battles.js';
import type { SideSetup } from '../queries/side-matches.js';
import type { Tournament } from '../queries/tournaments.js';
import { HEAD_START } from '../rules/next-battles.js';
import { sideRulesOf } from '../rules/references.js';

/** A ladder is held to its versions for as long as they are loaded. */
function sparringRulesOf({ pool }: Host, tournament: Tournament): Rules {
  const own = gameRulesOf(tournament);
  return tournament.stage !== 'entries' && pool.canPlay(own) ? own : pool.games.rulesOf(tournament.game);
}

export function sparringOf(host: Host, tournament: Tournament, own: BotSeat, rival: BotSeat): SideSetup {
  return {
    rules: sparringRulesOf(host, tournament),
    botClock: tournament.botClock,
    headStart: HEAD_START.newcomer,
    match: { number: 0, dice: newSeed() },
    matchRules: sideRulesOf({ ...tournament, seed: newSeed() }, 2),
    seats: [own, rival],
  };
}

/** Gives nothing if the game has no computer. Call it before the transaction, as the game may have to choose an entry. */
export async function computerAgainst(
  host: Host,
  tournament: Tournament,
  { text }: StoredEntry,
): Promise<BotSeat | undefined> {
  const { pool } = host;
  const { hasComputer, entrySchema } = pool.games.current(tournament.game);
  if (!hasComputer) return undefined;
  const nothing = { deck: [], boost: null };
  if (!entrySchema || !text) return botSeatOf(0, { ...nothing, text: text && 'null' });
  const rival = { Entry: JSON.parse(text) };
  const task = { ...sparringRulesOf(host, tournament), rival, seed: newSeed(), runsPlugins: true };
  const { Entry } = (await pool.computerEntry(task)) as SubmittedEntry;
  return botSeatOf(0, { ...nothing, text: JSON.stringify(Entry) });
}
