import { z } from 'zod';
import type { App } from '../../api/app.js';
import { recordOf } from '../../api/battle-reply.js';
import * as field from '../../api/input/fields.js';
import { longPoll, POLL_ERRORS } from '../../api/long-poll.js';
import { tournamentOf } from '../../api/lookups.js';
import { type Call, JSON_TYPE, Reply, route } from '../../api/route.js';
import { reportAgain } from '../../battles/play.js';
import type { Battle } from '../../db/queries/battles.js';
import type { Side } from '../../games/game.js';
import type { GameList } from '../../games/game-list.js';
import { recordSchemaOf } from '../../games/record.js';
import { opposite } from '../../games/sides.js';
import { Overloaded } from '../../lib/errors.js';
import { Refusal } from '../../lib/refusal.js';
import { languageOfFile } from '../../sandbox/languages.js';
import { refuseWrongKind } from '../entries/joining.js';
import { hiddenSeatsOf } from '../entries/secrets.js';
import { beginTry, COMPUTER_RIVAL, refuseTryAfterEnd, rivalNamed } from '../entries/tries.js';
import { botSeatOf } from '../queries/bot-battles.js';
import { type BotReport, findTry, topicOfTry } from '../queries/side-matches.js';
import { ENTRY_ERRORS, entryQuery, FILE_ROUTE, withSentBot } from './uploads.js';

const WAIT_SECONDS = 600;

export const tryRoute = (games: GameList) =>
  route({
    ...FILE_ROUTE,
    path: '/tournaments/{id}/try/{file}',
    name: 'tryBot',
    summary: "Play a bot's file for one pair of battles, without entering it",
    access: 'player',
    query: entryQuery.extend({
      against: field.anyUsername
        .default(COMPUTER_RIVAL)
        .describe('`computer`, a reference, your own username, or on an open ladder that of another player.'),
    }),
    answer: z.array(
      recordSchemaOf(games).extend({
        Seat: z.literal([0, 1]).describe("Your bot's."),
        Output: z.string().describe('What your bot printed.'),
        Fault: z.string().nullable().describe('Why your bot forfeited, if it did.'),
      }),
    ),
    errors: [...ENTRY_ERRORS, ...POLL_ERRORS, 'invalid_bot', 'no_computer', 'unknown_player', 'not_entered'],
    async handle(call) {
      const { app, caller, param, query } = call;
      const language = languageOfFile(call.subParam);
      const tournament = await tournamentOf(call);
      refuseTryAfterEnd(tournament);
      refuseWrongKind(tournament, language);
      return withSentBot(call, { tournament, language }, async (stored) => {
        const rival = await rivalNamed(app, tournament, query.against, botSeatOf(caller.id, stored));
        const tried = { player: caller.id, stored };
        const id = await app.tournaments.uploads.take(caller.id, () =>
          app.db.transaction((sql) => beginTry(sql, app, param, tried, rival)),
        );
        app.dueWork.wake('bot_battles');
        return untilPlayed(call, id);
      });
    },
  });

function untilPlayed(call: Call, id: number): Promise<Reply> {
  const { app } = call;
  const waiting = longPoll(
    { ...call, query: { wait: WAIT_SECONDS } },
    {
      topic: topicOfTry(id),
      read: () => findTry(app.db.reads, id),
      isAwaited: (found) => !found?.isOpen,
      async reply(found) {
        if (found?.isOpen) throw new Overloaded(`The try was not played within ${WAIT_SECONDS} seconds.`);
        const battles = await Promise.all(found?.battleIds.map(app.history.find) ?? []);
        if (!found?.reports || !battles.every((battle) => battle !== undefined))
          throw new Refusal(
            'play_failed',
            "The try could not be played. The game failed, or the rival's bot is gone.",
          );
        const reports: BotReport[] = JSON.parse(found.reports);
        const records = battles.map((battle, index) => recordOfTry(app, battle, reports[index] as BotReport));
        return new Reply(JSON_TYPE, `[${await Promise.all(records)}]\n`);
      },
    },
  );
  return waiting();
}

async function recordOfTry({ db, pool, history }: App, battle: Battle, report: BotReport): Promise<string> {
  const hiddenSeats = await hiddenSeatsOf(db, battle, undefined);
  const added = { Seat: opposite(battle.practiceSeat as Side), ...report };
  return history.withMoves(battle, 'record', async (whole) =>
    recordOf({ ...(await reportAgain(pool, whole, 'json')), hiddenSeats }, added).trimEnd(),
  );
}
