import { z } from 'zod';
import type { App } from '../../api/app.js';
import { echo } from '../../api/input/echo.js';
import * as field from '../../api/input/fields.js';
import { DEFAULT_GAME } from '../../games/built-in.js';
import { MAX_CLOCK_SECONDS } from '../../games/game.js';
import type { GameList } from '../../games/game-list.js';
import { Refusal } from '../../lib/refusal.js';
import { LANGUAGE_NAMES } from '../../sandbox/languages.js';
import { BOT_CLOCK_LIMITS, DEFAULT_BOT_CLOCK } from '../../sandbox/limits.js';
import { BOT_RULES, type Tournament, type TournamentSettings } from '../queries/tournaments.js';
import { FORMAT_NAMES } from '../rules/format.js';
import { MAX_BATTLES_A_MATCH, MAX_PLAYERS, MAX_ROUND_SECONDS } from '../rules/limits.js';
import { RANKINGS } from '../rules/lines.js';
import { MAX_SWISS_ROUNDS } from '../rules/swiss.js';
import { shown, tournamentSchema } from './shape.js';

const settings = z.object({
  Name: field.title,
  Format: field.oneOf(FORMAT_NAMES),
  Battles: field.wholeNumberFrom(1, MAX_BATTLES_A_MATCH).nullish().describe('In each match; 1 unless given.'),
  Rounds: field.wholeNumberFrom(1, MAX_SWISS_ROUNDS).nullish().describe('For a Swiss only.'),
  RankBy: field
    .oneOf(RANKINGS)
    .nullish()
    .describe("For a round robin or a Swiss. Without it, the game's choice."),
  StartsAt: field.time.nullish(),
  RoundSeconds: field.numberFrom(0, MAX_ROUND_SECONDS).nullish().describe('The pause between rounds.'),
  Clock: z
    .object({
      Seconds: field.numberFrom(1, MAX_CLOCK_SECONDS),
      Increment: field.numberFrom(0, MAX_CLOCK_SECONDS).nullish(),
    })
    .nullish()
    .describe("In a game with moves: each live player's time, and what a move adds. Without it, the game's."),
  Bots: field
    .oneOf(BOT_RULES)
    .nullish()
    .describe('In a game with moves. Without it allowed, and on a ladder required.'),
  BotClock: z
    .object({
      Seconds: field.numberFrom(BOT_CLOCK_LIMITS.leastSeconds, BOT_CLOCK_LIMITS.mostSeconds),
      Increment: field.numberFrom(0, BOT_CLOCK_LIMITS.mostIncrement).nullish(),
    })
    .nullish()
    .describe(
      "In a game with moves: each bot's time, and what it gains before each move. Without it, 5 and 0.1.",
    ),
  Languages: z
    .array(field.oneOf(LANGUAGE_NAMES), 'must be a list, such as ["python"]')
    .min(1, 'must name a language')
    .nullish()
    .describe('In a game with moves: those that a bot may be in. Without it, all.'),
  Ladder: field.yesOrNo.nullish().describe('Until the start, each new entry at once meets all the others.'),
  From: field.id.nullish().describe('An earlier tournament, whose entries it takes once that has ended.'),
  Top: field.wholeNumberFrom(2, MAX_PLAYERS).nullish().describe('With From: only so many of its best.'),
});
type Asked = z.output<typeof settings>;

export const newTournamentSchema = (games: GameList) =>
  z.object({
    Id: field.id.nullish(),
    Game: field.oneOf(games.names).nullish().describe(`Without it, ${DEFAULT_GAME}.`),
    ...settings.shape,
  });

export const changeSchema = z.object({
  ...Object.fromEntries(Object.keys(tournamentSchema.shape).map((key) => [key, echo])),
  Progress: z.unknown().optional().describe('Is passed over, since it changes all the time.'),
  ...settings.partial().shape,
});

/** A key that the body lacks stays, unless it belongs to a format or a source that the tournament no longer has. */
export function changedSettings(
  app: App,
  now: Tournament,
  body: z.output<typeof changeSchema>,
): TournamentSettings {
  const ofOldFormat = body.Format &&
    body.Format !== now.format && { Rounds: null, ...(body.Format === 'knockout' && { RankBy: null }) };
  const ofOldSource = body.From === null && { Top: null };
  return settingsOf(app, now.game, {
    ...shown(now),
    ...ofOldFormat,
    ...ofOldSource,
    ...(body.Ladder && { Bots: null }),
    ...body,
  });
}

export function settingsOf({ db, pool }: App, gameName: string, asked: Asked): TournamentSettings {
  const game = pool.games.current(gameName);
  const { Format: format, Rounds: rounds = null, RankBy, From: source = null, Top: top = null } = asked;
  const startsAt = asked.StartsAt ? new Date(field.canonicalTime(asked.StartsAt)) : null;
  refuseIf(
    rounds !== null && format !== 'swiss',
    'Rounds follows from the number of players, except in a Swiss.',
  );
  const { Clock, Bots, BotClock, Languages, Ladder } = asked;
  refuseIf(
    !game.clock && Boolean(Clock ?? Bots ?? BotClock ?? Languages),
    `Clock, Bots, BotClock and Languages mean nothing in ${gameName}, which plays itself.`,
  );
  refuseIf(
    Boolean(Ladder && Bots && Bots !== 'required'),
    'Bots must be required on a ladder, which is played at any hour.',
  );
  refuseIf(top !== null && source === null, 'Top needs From, the tournament whose best it takes.');
  refuseIf(RankBy === 'score' && format === 'knockout', 'RankBy must be points in a knockout.');
  refuseIf(RankBy === 'score' && !game.plugin, `RankBy must be points, since ${gameName} gives no scores.`);
  refuseIf(
    startsAt !== null && Number(startsAt) < db.clock.nowMs(),
    `StartsAt is in the past. It is ${new Date(db.clock.nowMs()).toISOString()} now.`,
  );
  return {
    name: asked.Name,
    format,
    battles: asked.Battles ?? 1,
    rankBy: RankBy ?? (format === 'knockout' ? 'points' : (game.rankBy ?? 'points')),
    rounds,
    roundSeconds: asked.RoundSeconds ?? 0,
    startsAt,
    clock: Clock ? { seconds: Clock.Seconds, increment: Clock.Increment ?? 0 } : (game.clock ?? null),
    bots: game.clock ? (Bots ?? (Ladder ? 'required' : 'allowed')) : null,
    botClock: BotClock
      ? { seconds: BotClock.Seconds, increment: BotClock.Increment ?? 0 }
      : DEFAULT_BOT_CLOCK,
    languages: LANGUAGE_NAMES.filter((name) => Languages?.includes(name) ?? true),
    isLadder: Ladder ?? false,
    source,
    top,
  };
}

function refuseIf(isWrong: boolean, detail: string): void {
  if (isWrong) throw new Refusal('invalid_field', detail);
}
