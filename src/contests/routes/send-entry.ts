import { z } from 'zod';
import * as field from '../../api/input/fields.js';
import { accountNamed, tournamentOf } from '../../api/lookups.js';
import { entryExamples } from '../../api/openapi-games.js';
import { type Call, logChange, Reply, route, type Wait } from '../../api/route.js';
import type { Sql } from '../../db/backends/backend.js';
import type { Caller } from '../../db/queries/callers.js';
import { entryChoices } from '../../economy/routes/cards.js';
import type { GameList } from '../../games/game-list.js';
import { printableLine } from '../../lib/printable.js';
import { Refusal } from '../../lib/refusal.js';
import { LANGUAGES, type Language, languageOfFile } from '../../sandbox/languages.js';
import { enter, refuseWrongKind } from '../entries/joining.js';
import { computerAgainst } from '../entries/sparring.js';
import { submit } from '../entries/submissions.js';
import { readOwner } from '../queries/entries.js';
import type { Tournament } from '../queries/tournaments.js';
import { refuseUnlessOpen } from '../running/stages.js';
import { shown, tournamentSchema } from './shape.js';
import { checkedEntry, ENTRY_ERRORS, entryQuery, FILE_ROUTE, withSentBot } from './uploads.js';

const ERRORS = [...ENTRY_ERRORS, 'tournament_full', 'unknown_player', 'not_your_account'] as const;
const MAX_FILE_NAME_BYTES = 200;

const OTHER_LANGUAGES =
  ' This address takes JavaScript. For Python or WebAssembly, end it with the name of the file, as in /bot/bot.py.';

const forPlayer = z.object({
  player: field.anyUsername
    .optional()
    .describe('For the admin: the player for whom it is sent, even past ClosesAt.'),
});
type ForPlayer = z.output<typeof forPlayer>;

const BOT_ROUTE = {
  ...FILE_ROUTE,
  access: 'player',
  query: entryQuery.extend(forPlayer.shape),
  answer: tournamentSchema,
  errors: [...ERRORS, 'invalid_bot'],
  lookAt: 'GET /tournaments/{id}/submissions',
} as const;

export const enteringRoutes = (games: GameList) => [
  route({
    method: 'PUT',
    path: '/tournaments/{id}/entry',
    name: 'enterTournament',
    summary:
      'Enter a tournament, or change your entry. The card game takes your deck as it is now, and a game with moves has you play live',
    access: 'player',
    query: forPlayer,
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
      const { app, body, param } = call;
      const { tournament, owner } = await admitted(call, undefined);
      const stored = await checkedEntry(call, tournament, owner, {
        boost: body.Boost ?? undefined,
        Entry: body.Entry,
      });
      return store(call, owner, (sql) => enter(sql, app, param, owner.id, stored));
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
    handle: (call) => sendBot(call, 'bot.js', OTHER_LANGUAGES),
  }),
  route({
    ...BOT_ROUTE,
    path: '/tournaments/{id}/bot/{file}',
    name: 'sendBotFile',
    summary: "The same in any language, which the file's ending names: .js, .mjs, .py or .wasm",
    handle: (call) => sendBot(call, call.subParam),
  }),
];

async function sendBot(
  call: Call<'player', z.output<typeof BOT_ROUTE.query>>,
  file: string,
  advice = '',
): Promise<Wait> {
  const { app, caller, param, request } = call;
  const sentAt = new Date(app.db.clock.nowMs());
  const language = languageOfFile(file);
  if (Buffer.byteLength(file) > MAX_FILE_NAME_BYTES || printableLine(file) !== file)
    throw new Refusal(
      'invalid_bot',
      `The name of a bot's file may have ${MAX_FILE_NAME_BYTES} bytes at most, and no control characters.`,
    );
  const { tournament, owner } = await admitted(call, language);
  return withSentBot(call, { tournament, language, advice }, async (stored) => {
    const original = request.body.equals(stored.bot.bytes) ? undefined : request.body;
    const sent = { player: owner.id, sentBy: caller.id, sentAt, file, original, stored };
    const computer = await computerAgainst(app, tournament, stored);
    const storing = () => store(call, owner, (sql) => submit(sql, app, param, sent, computer));
    return Reply.json(await app.tournaments.uploads.take(caller.id, storing));
  });
}

/** The deadline is judged here, as the request arrives. So a bot is not late for having waited to be checked. */
async function admitted(call: Call<'player', ForPlayer>, language: Language | undefined) {
  const { app, caller, query } = call;
  const tournament = await tournamentOf(call);
  const { id } = await accountNamed(call, query.player);
  refuseUnlessOpen(tournament);
  if (tournament.isPastClose && !caller.isAdmin)
    throw new Refusal(
      'tournament_closed',
      `The deadline of tournament ${tournament.id} has passed. Only the admin can still send an entry for you.`,
    );
  refuseWrongKind(tournament, language);
  const owner: Caller = id === caller.id ? caller : { ...caller, ...(await readOwner(app.db, id)) };
  if (owner.ban !== null) throw new Refusal('banned', `${owner.username} is banned. Lift that ban first.`);
  return { tournament, owner };
}

async function store(call: Call, owner: Caller, change: (sql: Sql) => Promise<Tournament>) {
  const { app, caller } = call;
  const entered = await app.db.transaction(change);
  if (owner.id !== caller.id)
    logChange(call, 'entry sent', { tournament: entered.id, player: owner.username });
  if (entered.unsettled > 0) app.dueWork.wake();
  return shown(entered);
}
