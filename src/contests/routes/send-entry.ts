import { z } from 'zod';
import * as field from '../../api/input/fields.js';
import { charsetIn } from '../../api/input/read.js';
import { tournamentOf } from '../../api/lookups.js';
import { entryExamples } from '../../api/openapi-games.js';
import { type Call, Reply, route, stopIfHungUp, type Wait } from '../../api/route.js';
import { ENTRY_REFUSALS, type EntryChoices } from '../../battles/entries.js';
import type { StoredEntry } from '../../db/queries/entries.js';
import { entryChoices } from '../../economy/routes/cards.js';
import type { GameList } from '../../games/game-list.js';
import { whyUnstorable } from '../../games/plugins/entry.js';
import { parseInput } from '../../lib/json.js';
import { Refusal } from '../../lib/refusal.js';
import { LANGUAGES, type Language, languageOfFile, type Source, sourceOf } from '../../sandbox/languages.js';
import { enter, refuseBreakingEntry, refuseWrongKind } from '../entries/joining.js';
import { refuseUnlessOpen, refuseUnloadedGame } from '../running/stages.js';
import { shown, tournamentSchema } from './shape.js';

const ERRORS = [
  ...ENTRY_REFUSALS,
  'tournament_closed',
  'tournament_full',
  'wrong_kind_of_entry',
  'game_not_loaded',
] as const;

const OTHER_LANGUAGES =
  ' This address takes JavaScript. For Python or WebAssembly, end it with the name of the file, as in /bot/bot.py.';

const BOT_ROUTE = {
  method: 'PUT',
  access: 'player',
  query: z.object({ entry: z.string().optional().describe('As JSON, in a game that takes an entry.') }),
  body: z.string(),
  takesBytes: true,
  parks: true,
  answer: tournamentSchema,
  errors: [...ERRORS, 'invalid_bot'],
  lookAt: 'GET /tournaments/{id}/entry',
} as const;

export const enteringRoutes = (games: GameList) => [
  route({
    method: 'PUT',
    path: '/tournaments/{id}/entry',
    name: 'enterTournament',
    summary:
      'Enter a tournament, or change your entry. The card game takes your deck as it is now, and a game with moves has you play live',
    access: 'player',
    body: z.object({ Entry: field.entry.optional(), Boost: entryChoices.boost.nullable() }),
    examples: {
      'WAR, or your deck as it is': {},
      'Your deck with a booster': { Boost: 'dragon-1' },
      ...entryExamples(games, () => ({})),
    },
    answer: tournamentSchema,
    errors: ERRORS,
    lookAt: 'GET /tournaments/{id}/entry',
    async handle(call) {
      const { stored } = await checkedEntry(call, {
        boost: call.body.Boost ?? undefined,
        Entry: call.body.Entry,
      });
      return store(call, stored);
    },
  }),
  route({
    ...BOT_ROUTE,
    path: '/tournaments/{id}/bot',
    name: 'sendBot',
    summary: 'Enter a tournament with a bot in JavaScript, which the server plays for you',
    bodyType: 'text/javascript',
    maxBodyBytes: LANGUAGES.javascript.maxBytes,
    examples: {
      'A bot that moves by chance': 'export default ({ moves, roll }) => moves[roll(moves.length)];\n',
    },
    handle: (call) => sendBot(call, 'javascript', OTHER_LANGUAGES),
  }),
  route({
    ...BOT_ROUTE,
    path: '/tournaments/{id}/bot/{file}',
    name: 'sendBotFile',
    summary: "The same in any language, which the file's ending names: .js, .mjs, .py or .wasm",
    bodyType: 'application/octet-stream',
    maxBodyBytes: LANGUAGES.wasm.maxBytes,
    examples: {
      'A bot in Python, for the file bot.py':
        'def move(turn):\n    return turn.moves[turn.roll(len(turn.moves))]\n',
    },
    handle: (call) => sendBot(call, languageOfFile(call.subParam)),
  }),
];

/** @param advice Is added to the reason why the file is no bot. */
async function sendBot(
  call: Call<'player', { entry?: string }>,
  language: Language,
  advice = '',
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
  const { tournament, stored } = await checkedEntry(call, { Entry }, language);
  // A bot may spend its whole clock as it loads, which is longer than a request may take otherwise.
  return async () => {
    const fault = await app.pool.bots.check(caller.id, bot, tournament.botClock, () => stopIfHungUp(call));
    if (fault) throw new Refusal('invalid_bot', fault + advice);
    stopIfHungUp(call);
    return Reply.json(await store(call, { ...stored, bot, botHash: bot.hash }));
  };
}

async function checkedEntry(call: Call, given: Omit<EntryChoices, 'game'>, language?: Language) {
  const { app, caller } = call;
  const tournament = await tournamentOf(call);
  const { game } = tournament;
  const choices = { game, ...given };
  refuseUnlessOpen(tournament);
  refuseUnloadedGame(tournament, app.pool);
  refuseWrongKind(tournament, language);
  app.entries(game).refuseUnfit(choices, 'invalid_field');
  const entry = await app.entries(game).bring(caller, choices);
  await refuseBreakingEntry(app.pool, game, caller.username, entry);
  return { tournament, stored: entry.stored };
}

async function store({ app, caller, param }: Call, stored: StoredEntry) {
  const entered = await app.db.transaction((sql) => enter(sql, app, param, caller.id, stored));
  if (entered.pending > 0) app.dueWork.wake();
  return shown(entered);
}
