// What the routes that take an entry or a bot's file have in common.
import { z } from 'zod';
import { charsetIn } from '../../api/input/read.js';
import { type Access, type Call, type Reply, stopIfHungUp, type Wait } from '../../api/route.js';
import { ENTRY_REFUSALS, type EntryChoices } from '../../battles/entries.js';
import type { Caller } from '../../db/queries/callers.js';
import type { StoredEntry } from '../../db/queries/entries.js';
import { whyUnstorable } from '../../games/plugins/entry.js';
import { parseInput } from '../../lib/json.js';
import { Refusal } from '../../lib/refusal.js';
import { LANGUAGES, type Language, type Source, sourceOf } from '../../sandbox/languages.js';
import { refuseBreakingEntry } from '../entries/joining.js';
import type { Tournament } from '../queries/tournaments.js';
import { refuseUnloadedGame } from '../running/stages.js';

export const ENTRY_ERRORS = [
  ...ENTRY_REFUSALS,
  'tournament_closed',
  'wrong_kind_of_entry',
  'game_not_loaded',
] as const;

export const entryQuery = z.object({
  entry: z.string().optional().describe('As JSON, in a game that takes an entry.'),
});

/** The parts of a route whose body is a bot's file, and whose path ends in that file's name. */
export const FILE_ROUTE = {
  method: 'PUT',
  body: z.string(),
  bodyType: 'application/octet-stream',
  maxBodyBytes: LANGUAGES.wasm.maxBytes,
  takesBytes: true,
  parks: true,
  examples: {
    'A bot in Python, for the file bot.py':
      'def move(turn):\n    return turn.moves[turn.roll(len(turn.moves))]\n',
  },
} as const;

/** @param owner Whose entry it is to be. */
export async function checkedEntry(
  { app }: Call<Access>,
  tournament: Tournament,
  owner: Caller,
  given: Omit<EntryChoices, 'game'>,
): Promise<StoredEntry> {
  const { game } = tournament;
  const choices = { game, ...given };
  refuseUnloadedGame(tournament, app.pool);
  app.entries(game).refuseUnfit(choices, 'invalid_field');
  const entry = await app.entries(game).bring(owner, choices);
  await refuseBreakingEntry(app.pool, game, owner.username, entry);
  return entry.stored;
}

/**
 * Reads the bot in the request, with its entry, and calls `use` once it is known to load. A bot may spend its whole clock
 * on that, which is longer than a request may take otherwise.
 *
 * @param advice Is added to the reason why the file is no bot.
 */
export async function withSentBot(
  call: Call<'player' | 'admin', z.output<typeof entryQuery>>,
  { tournament, language, advice = '' }: { tournament: Tournament; language: Language; advice?: string },
  use: (stored: StoredEntry & { bot: Source }) => Promise<Reply>,
): Promise<Wait> {
  const { app, caller, request, query } = call;
  const Entry = query.entry === undefined ? undefined : parseInput(query.entry, 'entry');
  const why = whyUnstorable(Entry);
  if (why) throw new Refusal('invalid_entry', `entry ${why}.`);
  let bot: Source;
  try {
    bot = sourceOf(language, request.body, 'The file', charsetIn(request.headers.get('content-type') ?? ''));
  } catch (error) {
    throw error instanceof Refusal ? new Refusal(error.code, error.message + advice) : error;
  }
  const stored = await checkedEntry(call, tournament, caller, { Entry });
  return async () => {
    const fault = await app.pool.bots.check(caller.id, bot, tournament.botClock, () => stopIfHungUp(call));
    if (fault) throw new Refusal('invalid_bot', fault + advice);
    stopIfHungUp(call);
    return use({ ...stored, bot, botHash: bot.hash });
  };
}
