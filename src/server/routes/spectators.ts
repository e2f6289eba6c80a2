import { z } from 'zod';
import { tournamentOf } from '../../api/lookups.js';
import { route } from '../../api/route.js';
import { findMatchOfBattle, listLiveBattles } from '../../contests/queries/spectators.js';
import { namesById } from '../../db/queries/players.js';
import { REASONS } from '../../games/moves/types.js';
import { Refusal } from '../../lib/refusal.js';
import { watchedBattleOf } from './battles/watching.js';

const MOST_LIVE_BATTLES = 100;

export const spectatorRoutes = [
  route({
    method: 'GET',
    path: '/live',
    name: 'getLiveBattles',
    summary: `The newest ${MOST_LIVE_BATTLES} running battles that anyone may watch`,
    access: 'anyone',
    isPublic: () => true,
    answer: z.array(
      z.object({
        Battle: z.string(),
        Game: z.string(),
        Players: z.tuple([z.string(), z.string()]),
        Number: z.int().describe('That of the next move.'),
        Tournament: z.string().nullable(),
      }),
    ),
    handle: ({ app }) => listLiveBattles(app.db, !app.settings.public, MOST_LIVE_BATTLES),
  }),
  route({
    method: 'GET',
    path: '/battles/{id}/match',
    name: 'getMatchOfBattle',
    summary: "The tournament's match that a battle is part of, with all its battles so far",
    access: 'anyone',
    answer: z.object({
      Tournament: z.string(),
      Stage: z.enum(['ladder', 'rounds']),
      Number: z.int().describe("The match's, within that stage."),
      Battles: z.array(
        z.object({
          Id: z.string(),
          Winner: z.string().nullable(),
          Reason: z.enum(REASONS).nullable().describe('Null while it runs.'),
        }),
      ),
    }),
    errors: ['not_your_battle', 'unknown_match'],
    async handle(call) {
      const { id } = await watchedBattleOf(call);
      const match = await findMatchOfBattle(call.app.db, id);
      if (match) return match;
      throw new Refusal('unknown_match', `Battle ${id} counts in no match.`);
    },
  }),
  route({
    method: 'GET',
    path: '/tournaments/{id}/qualified',
    name: 'getQualified',
    summary: 'Who may enter a tournament with Top, from the best',
    access: 'open',
    answer: z.array(z.string()).describe('Usernames. It is empty until the earlier tournament has ended.'),
    async handle(call) {
      const players = (await tournamentOf(call)).qualified ?? [];
      return players.map(await namesById(call.app.db, players));
    },
  }),
];
