import { hash } from 'node:crypto';
import { z } from 'zod';
import type { EntryChoices } from '../../../battles/entries.js';
import type { GameList } from '../../../games/game-list.js';
import { whyUnstorable } from '../../../games/plugins/entry.js';
import { parseInput } from '../../../lib/json.js';
import { Refusal } from '../../../lib/refusal.js';
import { enter, refuseBreakingEntry, refuseWrongKind } from '../../../tournaments/entering.js';
import { refuseUnlessOpen, refuseUnloadedGame } from '../../../tournaments/lifecycle.js';
import { MAX_SOURCE_BYTES } from '../../../workers/sandbox/limits.js';
import * as field from '../../api/input/fields.js';
import { entryExamples } from '../../api/openapi-games.js';
import { type Call, route, stopIfUnwanted } from '../../api/route.js';
import { ENTRY_REFUSALS } from '../battles/choices.js';
import { entryChoices } from '../economy/cards.js';
import { tournamentOf } from '../lookups.js';
import { shown, tournamentSchema } from './shape.js';

const ERRORS = [
  'unknown_tournament',
  ...ENTRY_REFUSALS,
  'tournament_closed',
  'tournament_full',
  'wrong_kind_of_entry',
  'game_not_loaded',
] as const;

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
    handle: (call) => enterWith(call, { boost: call.body.Boost ?? undefined, Entry: call.body.Entry }),
  }),
  route({
    method: 'PUT',
    path: '/tournaments/{id}/bot',
    name: 'sendBot',
    summary: 'Enter a tournament with a bot, which the server plays for you',
    access: 'player',
    query: z.object({ entry: z.string().optional().describe('As JSON, in a game that takes an entry.') }),
    bodyType: 'text/javascript',
    body: z.string(),
    maxBodyBytes: MAX_SOURCE_BYTES,
    examples: {
      'A bot that moves by chance': 'export default ({ moves, roll }) => moves[roll(moves.length)];\n',
    },
    cost: () => 'bots',
    answer: tournamentSchema,
    errors: [...ERRORS, 'invalid_bot'],
    lookAt: 'GET /tournaments/{id}/entry',
    handle(call) {
      const Entry = call.query.entry === undefined ? undefined : parseInput(call.query.entry, 'entry');
      const why = whyUnstorable(Entry);
      if (why) throw new Refusal('invalid_entry', `entry ${why}.`);
      return enterWith(call, { Entry }, call.body);
    },
  }),
];

async function enterWith(call: Call, given: Omit<EntryChoices, 'game'>, bot?: string) {
  const { app, caller, param } = call;
  const tournament = await tournamentOf(call);
  const { game } = tournament;
  const choices = { game, ...given };
  refuseUnlessOpen(tournament);
  refuseUnloadedGame(tournament, app.pool);
  refuseWrongKind(tournament, bot !== undefined);
  app.entries(game).refuseUnfit(choices, 'invalid_field');
  const entry = await app.entries(game).bring(caller, choices);
  await refuseBreakingEntry(app.pool, game, caller.username, entry);
  if (bot !== undefined) {
    const fault = await app.pool.bots.check(bot, caller.id);
    if (fault) throw new Refusal('invalid_bot', fault);
    stopIfUnwanted(call);
  }
  const stored = { ...entry.stored, bot, botHash: bot && hash('sha256', bot) };
  const entered = await app.db.transaction((sql) => enter(sql, app, param, caller.id, stored));
  if (entered.pending > 0) app.dueWork.wake();
  return shown(entered);
}
