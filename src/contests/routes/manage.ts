import { randomUUID } from 'node:crypto';
import { z } from 'zod';
import { refuseFalseEchoes } from '../../api/input/echo.js';
import * as field from '../../api/input/fields.js';
import { longPoll, POLL_ERRORS } from '../../api/long-poll.js';
import { idOfShownName, tournamentOf } from '../../api/lookups.js';
import { page, pageParameters, ROW_ID_CURSOR } from '../../api/paging.js';
import { type Call, logChange, Reply, route } from '../../api/route.js';
import type { Sql } from '../../db/backends/backend.js';
import type { GameList } from '../../games/game-list.js';
import { newSeed } from '../../lib/seed.js';
import { inheritIfDue } from '../entries/seasons.js';
import { listTournaments, STATUSES, type Tournament, topicOf } from '../queries/tournaments.js';
import { FORMAT_VERSION } from '../rules/index.js';
import { changeTournament, createTournament } from '../running/settings.js';
import { cancel, refuseUnloadedGame, start, unknownTournament } from '../running/stages.js';
import {
  changedSettings,
  changeSchema,
  newTournamentSchema,
  settingsOf,
  usualOpeningOf,
} from './settings.js';
import { shown, tournamentSchema } from './shape.js';

const isAwaited = ({ status, revision }: Tournament, after: number | undefined) =>
  after === undefined ? status !== 'open' && status !== 'running' : revision !== after;

export const tournamentRoutes = (games: GameList, defaultGame: string) => [
  route({
    method: 'POST',
    path: '/tournaments',
    name: 'createTournament',
    summary: 'Open a tournament for entries',
    access: 'admin',
    body: newTournamentSchema(games, defaultGame),
    examples: {
      'A Swiss in WAR': { Id: 'friday', Name: 'Friday night', Format: 'swiss', Game: 'war', Battles: 3 },
      'A league, a round a day': {
        Name: 'Spring league',
        Format: 'round-robin',
        RoundSeconds: 86_400,
      },
      'A ladder, with a knockout as its final': { Name: 'Open ladder', Format: 'knockout', Ladder: true },
      'Connect Four, live or by bot': {
        Name: 'Blitz',
        Format: 'swiss',
        Game: 'connect4',
        Clock: { Seconds: 60, Increment: 1 },
      },
      'A cup that starts by itself': {
        Name: 'New Year cup',
        Format: 'knockout',
        StartsAt: '2040-01-01T19:00:00+01:00',
      },
    },
    status: 201,
    answer: tournamentSchema,
    errors: ['tournament_exists'],
    lookAt: 'GET /tournaments',
    async handle(call) {
      const { app, body } = call;
      const game = body.Game ?? defaultGame;
      const asked = {
        ...settingsOf(app, game, await usualOpeningOf(app, game), body),
        id: body.Id ?? randomUUID(),
        game,
        formatVersion: FORMAT_VERSION,
        seed: newSeed(),
      };
      return changeAsAdmin(call, 'opened', (sql) => createTournament(sql, app, asked));
    },
  }),
  route({
    method: 'GET',
    path: '/tournaments',
    name: 'getTournaments',
    summary: 'Tournaments, newest first',
    access: 'open',
    query: z.object({
      status: field.oneOf(STATUSES).optional(),
      player: field.anyUsername.optional().describe('Only those that this player has entered.'),
      ...pageParameters(ROW_ID_CURSOR),
    }),
    answer: z.array(tournamentSchema),
    errors: ['unknown_player'],
    async handle(call) {
      const { cursor = Number.MAX_SAFE_INTEGER, limit, status, player } = call.query;
      const playerId = await idOfShownName(call.app.db, player);
      return page(
        call,
        await listTournaments(call.app.db, Number(cursor), limit + 1, { status, playerId }),
        ({ rowId }) => rowId,
        shown,
      );
    },
  }),
  route({
    method: 'GET',
    path: '/tournaments/{id}',
    name: 'getTournament',
    summary: 'A tournament. It can wait for its end, or for a change',
    access: 'open',
    cost: () => 'none',
    query: z.object({
      after: field.wholeNumberFrom(0, 1e15).optional().describe('The `Revision` that you have.'),
      wait: field.wait('Seconds to wait for its end, or with `after` for another revision.'),
    }),
    parks: true,
    answer: tournamentSchema,
    errors: [...POLL_ERRORS],
    async handle(call) {
      const { app, query } = call;
      const tournament = await tournamentOf(call);
      if (query.wait === 0 || isAwaited(tournament, query.after)) return shown(tournament);
      return longPoll(call, {
        topic: topicOf(tournament),
        read: () => app.tournaments.find(tournament.id.toLowerCase()),
        isAwaited: (now) => !now || isAwaited(now, query.after),
        reply: (now) => (now ? Reply.json(shown(now)) : Promise.reject(unknownTournament(tournament.id))),
      });
    },
  }),
  route({
    method: 'DELETE',
    path: '/tournaments/{id}',
    name: 'cancelTournament',
    summary: 'Cancel a tournament that has not finished',
    access: 'admin',
    answer: tournamentSchema,
    errors: ['tournament_closed'],
    lookAt: 'GET /tournaments/{id}',
    check: tournamentOf,
    handle: (call) => changeAsAdmin(call, 'cancelled', (sql) => cancel(sql, call.param)),
  }),
  route({
    method: 'PUT',
    path: '/tournaments/{id}',
    name: 'changeTournament',
    summary: "Change an open tournament's settings: a missing key stays, and null gives its default",
    access: 'admin',
    body: changeSchema,
    examples: {
      'A later start': { StartsAt: '2041-01-01T19:00:00+01:00' },
      'Longer matches': { Battles: 5 },
    },
    answer: tournamentSchema,
    errors: ['tournament_closed', 'tournament_full', 'wrong_kind_of_entry', 'game_not_loaded'],
    lookAt: 'GET /tournaments/{id}',
    check: (call) => tournamentOf(call),
    async handle(call) {
      const { app, param, body } = call;
      const usualOpening = await usualOpeningOf(app, (await tournamentOf(call)).game);
      return changeAsAdmin(call, 'changed', (sql) =>
        changeTournament(sql, app, param, body.From ?? undefined, (now) => {
          refuseUnloadedGame(now, app.pool);
          refuseFalseEchoes(changeSchema, body, shown(now));
          return changedSettings(app, now, body, usualOpening);
        }),
      );
    },
  }),

  route({
    method: 'POST',
    path: '/tournaments/{id}/start',
    name: 'startTournament',
    summary: 'Start a tournament, which then runs by itself, or try a failed one again',
    access: 'admin',
    answer: tournamentSchema,
    errors: ['tournament_closed', 'too_few_players', 'tournament_unfinished', 'game_not_loaded'],
    lookAt: 'GET /tournaments/{id}',
    check: tournamentOf,
    async handle(call) {
      const { app, param } = call;
      return changeAsAdmin(call, 'started', async (sql) => {
        await inheritIfDue(sql, app, param);
        return start(sql, param, app);
      });
    },
  }),
];

/** Any change by the admin may have made work due. */
export async function changeAsAdmin(
  call: Call<'admin'>,
  verb: string,
  work: (sql: Sql) => Promise<Tournament>,
) {
  const tournament = await call.app.db.transaction(work);
  logChange(call, `tournament ${verb}`, { tournament: tournament.id });
  call.app.dueWork.wake();
  return shown(tournament);
}
