import { randomUUID } from 'node:crypto';
import { z } from 'zod';
import {
  insertTournament,
  listTournaments,
  STATUSES,
  type Tournament,
  topicOf,
} from '../../../db/queries/tournaments.js';
import { DEFAULT_GAME } from '../../../games/built-in.js';
import type { GameList } from '../../../games/game-list.js';
import { Refusal } from '../../../lib/refusal.js';
import { newSeed } from '../../../lib/seed.js';
import { FORMAT_NAMES } from '../../../tournaments/formats/format.js';
import { FORMAT_VERSION } from '../../../tournaments/formats/index.js';
import {
  cancel,
  enter,
  leave,
  refuseUnlessOpen,
  refuseUnloadedGame,
  start,
  unknownTournament,
} from '../../../tournaments/lifecycle.js';
import { MAX_BATTLES_A_MATCH, MAX_PLAYERS, MAX_ROUND_SECONDS } from '../../../tournaments/limits.js';
import type { App } from '../../api/app.js';
import { clientAddress } from '../../api/client-address.js';
import * as field from '../../api/input/fields.js';
import { entryExamples } from '../../api/openapi-games.js';
import { page, pageParameters, ROW_ID_CURSOR } from '../../api/paging.js';
import { logChange, Reply, route } from '../../api/route.js';
import type { Client } from '../../http/message.js';
import { MAX_WAIT_SECONDS } from '../../settings.js';
import { ENTRY_REFUSALS } from '../battles/choices.js';
import { entryChoices } from '../economy/cards.js';
import { tournamentOf } from '../lookups.js';
import { shown, tournamentSchema } from './shape.js';

const settings = (games: GameList) =>
  z
    .object({
      Id: field.id.nullish(),
      Name: field.title,
      Format: field.oneOf(FORMAT_NAMES),
      Game: field.oneOf(games.names).nullish().describe(`Without it, ${DEFAULT_GAME}.`),
      Battles: field
        .wholeNumberFrom(1, MAX_BATTLES_A_MATCH)
        .nullish()
        .describe('In each match; 1 unless given.'),
      Rounds: field.wholeNumberFrom(1, MAX_PLAYERS).nullish().describe('For a Swiss only.'),
      StartsAt: field.time.nullish(),
      RoundSeconds: field.numberFrom(0, MAX_ROUND_SECONDS).nullish().describe('The pause between rounds.'),
    })
    .refine(({ Format, Rounds }) => Format === 'swiss' || !Rounds, {
      path: ['Rounds'],
      error: 'follows from the number of players, except in a Swiss',
    });

const hasEnded = ({ status }: Tournament) => status !== 'open' && status !== 'running';

export const tournamentRoutes = (games: GameList) => [
  route({
    method: 'POST',
    path: '/tournaments',
    name: 'createTournament',
    summary: 'Open a tournament for entries',
    access: 'admin',
    body: settings(games),
    examples: {
      'A Swiss in WAR': { Id: 'friday', Name: 'Friday night', Format: 'swiss', Game: 'war', Battles: 3 },
      'A league with decks, a round a day': {
        Name: 'Spring league',
        Format: 'round-robin',
        RoundSeconds: 86_400,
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
      const asked = {
        id: body.Id ?? randomUUID(),
        name: body.Name,
        game: body.Game ?? DEFAULT_GAME,
        format: body.Format,
        formatVersion: FORMAT_VERSION,
        battles: body.Battles ?? 1,
        rounds: body.Rounds ?? null,
        roundSeconds: body.RoundSeconds ?? 0,
        startsAt: body.StartsAt ? new Date(body.StartsAt) : null,
        seed: newSeed(),
      };
      const tournament = await app.db.commitStatement((sql) => insertTournament(sql, asked));
      if (!tournament) throw new Refusal('tournament_exists', `A tournament has the id ${asked.id} already.`);
      logChange(call, 'tournament opened', { tournament: tournament.id });
      app.dueWork.wake();
      return shown(tournament);
    },
  }),
  route({
    method: 'GET',
    path: '/tournaments',
    name: 'getTournaments',
    summary: 'Tournaments, newest first',
    access: 'open',
    query: z.object({ status: field.oneOf(STATUSES).optional(), ...pageParameters(ROW_ID_CURSOR) }),
    answer: z.array(tournamentSchema),
    async handle(call) {
      const { cursor = Number.MAX_SAFE_INTEGER, limit, status } = call.query;
      return page(
        call,
        await listTournaments(call.app.db, Number(cursor), limit + 1, status),
        ({ rowId }) => rowId,
        shown,
      );
    },
  }),
  route({
    method: 'GET',
    path: '/tournaments/{id}',
    name: 'getTournament',
    summary: 'A tournament. It can wait for the end',
    access: 'open',
    cost: () => 'none',
    query: z.object({
      wait: field.numberFrom(0, MAX_WAIT_SECONDS).default(0).describe('Seconds to wait for its end.'),
    }),
    parks: true,
    answer: tournamentSchema,
    errors: ['unknown_tournament', 'too_many_waiting', 'shutting_down'],
    async handle(call) {
      const { app, request, query } = call;
      const tournament = await tournamentOf(call);
      if (query.wait === 0 || hasEnded(tournament)) return shown(tournament);
      const address = clientAddress(request, app.settings.trustProxy);
      return awaitEnd.bind(undefined, app, request.client, address, tournament, query.wait * 1000);
    },
  }),
  route({
    method: 'DELETE',
    path: '/tournaments/{id}',
    name: 'cancelTournament',
    summary: 'Cancel a tournament that has not finished',
    access: 'admin',
    answer: tournamentSchema,
    errors: ['unknown_tournament', 'tournament_closed'],
    lookAt: 'GET /tournaments/{id}',
    check: tournamentOf,
    async handle(call) {
      const tournament = await call.app.db.transaction((sql) => cancel(sql, call.param));
      logChange(call, 'tournament cancelled', { tournament: tournament.id });
      return shown(tournament);
    },
  }),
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
    lookAt: 'GET /tournaments/{id}/standings',
    async handle(call) {
      const { app, caller, param, body } = call;
      const tournament = await tournamentOf(call);
      const choices = { game: tournament.game, boost: body.Boost ?? undefined, Entry: body.Entry };
      refuseUnlessOpen(tournament);
      refuseUnloadedGame(tournament, app.pool);
      const source = app.entries(tournament.game);
      source.refuseUnfit(choices, 'invalid_field');
      const { stored } = await source.bring(caller, choices);
      return shown(await app.db.transaction((sql) => enter(sql, param, caller.id, stored)));
    },
  }),
  route({
    method: 'DELETE',
    path: '/tournaments/{id}/entry',
    name: 'leaveTournament',
    summary: 'Leave a tournament that has not started',
    access: 'player',
    answer: tournamentSchema,
    errors: ['unknown_tournament', 'tournament_closed'],
    lookAt: 'GET /tournaments/{id}/standings',
    handle: async ({ app, caller, param }) =>
      shown(await app.db.transaction((sql) => leave(sql, param, caller.id))),
  }),
  route({
    method: 'POST',
    path: '/tournaments/{id}/start',
    name: 'startTournament',
    summary: 'Start a tournament, which then runs by itself, or try a failed one again',
    access: 'admin',
    answer: tournamentSchema,
    errors: ['unknown_tournament', 'tournament_closed', 'too_few_players', 'game_not_loaded'],
    lookAt: 'GET /tournaments/{id}',
    check: tournamentOf,
    async handle(call) {
      const { app, param } = call;
      const tournament = await app.db.transaction((sql) => start(sql, param, app));
      logChange(call, 'tournament started', { tournament: tournament.id });
      app.dueWork.wake();
      return shown(tournament);
    },
  }),
];

/** A function of its own, so that its closures do not keep the request alive. */
async function awaitEnd(
  app: App,
  client: Client,
  owner: string,
  tournament: Tournament,
  waitMs: number,
): Promise<Reply> {
  const found = await app.polls.wait({
    topic: topicOf(tournament),
    owner,
    waitMs,
    client,
    read: () => app.tournaments.find(tournament.id.toLowerCase()),
    isAwaited: (now) => !now || hasEnded(now),
  });
  if (!found) throw unknownTournament(tournament.id);
  return Reply.json(shown(found));
}
