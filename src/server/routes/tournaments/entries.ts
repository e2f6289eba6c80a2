import { z } from 'zod';
import { findEntry } from '../../../db/queries/tournament-entries.js';
import type { GameList } from '../../../games/game-list.js';
import { Refusal } from '../../../lib/refusal.js';
import { enter, leave, refuseBreakingEntry } from '../../../tournaments/entering.js';
import { refuseUnlessOpen, refuseUnloadedGame } from '../../../tournaments/lifecycle.js';
import * as field from '../../api/input/fields.js';
import { entryExamples } from '../../api/openapi-games.js';
import { logChange, route } from '../../api/route.js';
import { ENTRY_REFUSALS } from '../battles/choices.js';
import { entryChoices } from '../economy/cards.js';
import { accountNamed, tournamentOf } from '../lookups.js';
import { shown, tournamentSchema } from './shape.js';

const whose = z.object({ player: field.anyUsername.optional().describe("For the admin: another player's.") });

export const tournamentEntryRoutes = (games: GameList) => [
  route({
    method: 'PUT',
    path: '/tournaments/{id}/entry',
    name: 'enterTournament',
    summary: 'Enter a tournament, or change your entry. The card game takes your deck as it is now',
    access: 'player',
    body: z.object({ Entry: field.entry.optional(), Boost: entryChoices.boost.nullable() }),
    examples: {
      'WAR, or your deck as it is': {},
      'Your deck with a booster': { Boost: 'dragon-1' },
      ...entryExamples(games, () => ({})),
    },
    answer: tournamentSchema,
    errors: [
      'unknown_tournament',
      ...ENTRY_REFUSALS,
      'tournament_closed',
      'tournament_full',
      'game_not_loaded',
    ],
    lookAt: 'GET /tournaments/{id}/entry',
    async handle(call) {
      const { app, caller, param, body } = call;
      const tournament = await tournamentOf(call);
      const { game } = tournament;
      const choices = { game, boost: body.Boost ?? undefined, Entry: body.Entry };
      refuseUnlessOpen(tournament);
      refuseUnloadedGame(tournament, app.pool);
      app.entries(game).refuseUnfit(choices, 'invalid_field');
      const entry = await app.entries(game).bring(caller, choices);
      await refuseBreakingEntry(app.pool, game, caller.username, entry);
      return shown(await app.db.transaction((sql) => enter(sql, param, caller.id, entry.stored)));
    },
  }),

  route({
    method: 'GET',
    path: '/tournaments/{id}/entry',
    name: 'getEntry',
    summary: 'Your entry in a tournament',
    access: 'player',
    query: whose,
    answer: z.object({
      Username: z.string(),
      Entry: z.unknown().describe('What you sent; in the card game, `{Deck, Boost}`; otherwise null.'),
    }),
    errors: ['unknown_tournament', 'unknown_player', 'not_your_account', 'not_entered'],
    async handle(call) {
      const { app, query } = call;
      const { rowId, id, game } = await tournamentOf(call);
      const player = await accountNamed(call, query.player);
      const stored = await findEntry(app.db, rowId, player.id);
      if (!stored) throw new Refusal('not_entered', `${player.username} has not entered tournament ${id}.`);
      const [value = {}] = await app.entries(game).load(app.db, [stored]);
      return {
        Username: player.username,
        Entry: 'Entry' in value ? value.Entry : stored.deck.length > 0 ? value : null,
      };
    },
  }),

  route({
    method: 'DELETE',
    path: '/tournaments/{id}/entry',
    name: 'leaveTournament',
    summary: 'Leave a tournament. After its start, you forfeit the matches still to come',
    access: 'player',
    query: whose,
    answer: tournamentSchema,
    errors: ['unknown_tournament', 'unknown_player', 'not_your_account', 'tournament_closed'],
    lookAt: 'GET /tournaments/{id}/standings',
    async handle(call) {
      const { app, caller, param, query } = call;
      const { id, username } = await accountNamed(call, query.player);
      const tournament = await app.db.transaction((sql) =>
        leave(sql, param, id, id === caller.id ? 'withdrew' : 'removed'),
      );
      if (id !== caller.id)
        logChange(call, 'player removed', { tournament: tournament.id, player: username });
      return shown(tournament);
    },
  }),
];
