import { z } from 'zod';
import type { App } from '../../api/app.js';
import { echo } from '../../api/input/echo.js';
import * as field from '../../api/input/fields.js';
import { defaultOpening } from '../../battles/moves/default-opening.js';
import { MAX_CLOCK_SECONDS } from '../../games/game.js';
import type { GameList } from '../../games/game-list.js';
import { MAX_OPENING } from '../../games/moves/opening.js';
import { Refusal } from '../../lib/refusal.js';
import { LANGUAGE_NAMES } from '../../sandbox/languages.js';
import { BOT_CLOCK_LIMITS, DEFAULT_BOT_CLOCK } from '../../sandbox/limits.js';
import { BOT_RULES, type Tournament, type TournamentSettings } from '../queries/tournaments.js';
import { FORMAT_NAMES } from '../rules/format.js';
import { MAX_BATTLES_A_MATCH, MAX_PLAYERS, MAX_ROUND_SECONDS } from '../rules/limits.js';
import { RANKINGS } from '../rules/lines.js';
import { DEFAULT_REFERENCE_BATTLES } from '../rules/references.js';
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
    .describe(
      "For a round robin, a Swiss or a ladder. Without it, the game's choice, or `battles` among bots.",
    ),
  ClosesAt: field.time.nullish().describe('The deadline for players, if that is to be before the start.'),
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
  Opening: field
    .wholeNumberFrom(0, MAX_OPENING)
    .nullish()
    .describe(
      "In a game that lists its moves: how many are made at random for two bots. Without it, the game's choice.",
    ),
  Languages: z
    .array(field.oneOf(LANGUAGE_NAMES), 'must be a list, such as ["python"]')
    .min(1, 'must name a language')
    .nullish()
    .describe('In a game with moves: those that a bot may be in. Without it, all.'),
  ReferenceBattles: field
    .wholeNumberFrom(1, MAX_BATTLES_A_MATCH)
    .nullish()
    .describe(
      `In a game with moves: how many each entry plays against each reference. Without it, ${DEFAULT_REFERENCE_BATTLES}.`,
    ),
  Ladder: field.yesOrNo.nullish().describe('Until the start, each new entry at once meets all the others.'),
  From: field.id.nullish().describe('An earlier tournament, whose entries it takes once that has ended.'),
  Top: field.wholeNumberFrom(2, MAX_PLAYERS).nullish().describe('With From: only so many of its best.'),
});
type Asked = z.output<typeof settings>;

export const newTournamentSchema = (games: GameList, defaultGame: string) =>
  z.object({
    Id: field.id.nullish(),
    Game: field.oneOf(games.names).nullish().describe(`Without it, ${defaultGame}.`),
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
  usualOpening: number | null,
): TournamentSettings {
  const ofOldFormat = body.Format &&
    body.Format !== now.format && { Rounds: null, ...(body.Format === 'knockout' && { RankBy: null }) };
  const ofOldSource = body.From === null && { Top: null };
  const ofOldLadder = body.Ladder === false && (body.Format ?? now.format) === 'knockout' && { RankBy: null };
  return settingsOf(
    app,
    now.game,
    usualOpening,
    {
      ...shown(now),
      ...ofOldLadder,
      ...ofOldFormat,
      ...ofOldSource,
      ...(body.Ladder && { Bots: null }),
      ...body,
    },
    now.closesAt,
  );
}

/** Work it out before any transaction, as it may have to try the game. */
export async function usualOpeningOf({ pool }: App, game: string): Promise<number | null> {
  return pool.games.names.includes(game) && pool.games.hasMoves(game) ? defaultOpening(pool, game) : null;
}

/** @param closedBefore The deadline so far, which may stay although it has passed. */
export function settingsOf(
  { db, pool }: App,
  gameName: string,
  usualOpening: number | null,
  asked: Asked,
  closedBefore: Date | null = null,
): TournamentSettings {
  const game = pool.games.current(gameName);
  const { Format: format, Rounds: rounds = null, RankBy, From: source = null, Top: top = null } = asked;
  const [closesAt, startsAt] = [dateOf(asked.ClosesAt), dateOf(asked.StartsAt)];
  refuseIf(
    rounds !== null && format !== 'swiss',
    'Rounds follows from the number of players, except in a Swiss.',
  );
  const { Clock, Bots, BotClock, Languages, Ladder, Opening } = asked;
  const bots = game.clock ? (Bots ?? (Ladder ? 'required' : 'allowed')) : null;
  const usualRanking = bots === 'required' && (Ladder || format === 'round-robin') ? 'battles' : 'points';
  refuseIf(
    !game.clock && Boolean(Clock ?? Bots ?? BotClock ?? Languages),
    `Clock, Bots, BotClock and Languages mean nothing in ${gameName}, which plays itself.`,
  );
  refuseIf(
    Boolean(Ladder && Bots && Bots !== 'required'),
    'Bots must be required on a ladder, which is played at any hour.',
  );
  refuseIf(
    Boolean(Opening) && !game.listsMoves,
    `Opening must be 0, since ${gameName} lists no moves to draw from.`,
  );
  refuseIf(RankBy === 'battles' && !game.clock, `RankBy cannot be battles, since ${gameName} plays itself.`);
  refuseIf(top !== null && source === null, 'Top needs From, the tournament whose best it takes.');
  refuseIf(
    format === 'knockout' && (RankBy === 'score' || (RankBy === 'battles' && !Ladder)),
    'RankBy must be points in a knockout.',
  );
  refuseIf(RankBy === 'score' && !game.plugin, `RankBy cannot be score, since ${gameName} gives no scores.`);
  refuseIf(
    !game.clock && Boolean(asked.ReferenceBattles),
    `ReferenceBattles means nothing in ${gameName}, which plays itself.`,
  );
  const now = new Date(db.clock.nowMs());
  const inThePast = `is in the past. It is ${now.toISOString()} now.`;
  refuseIf(startsAt !== null && startsAt < now, `StartsAt ${inThePast}`);
  refuseIf(
    closesAt !== null && closesAt < now && Number(closesAt) !== Number(closedBefore),
    `ClosesAt ${inThePast}`,
  );
  refuseIf(
    closesAt !== null && startsAt !== null && closesAt > startsAt,
    'ClosesAt must not be after StartsAt.',
  );
  return {
    name: asked.Name,
    format,
    battles: asked.Battles ?? 1,
    rankBy: RankBy ?? (format === 'knockout' ? undefined : game.rankBy) ?? usualRanking,
    opening: game.clock ? (Opening ?? usualOpening) : null,
    rounds,
    roundSeconds: asked.RoundSeconds ?? 0,
    closesAt,
    startsAt,
    referenceBattles: asked.ReferenceBattles ?? DEFAULT_REFERENCE_BATTLES,
    clock: Clock ? { seconds: Clock.Seconds, increment: Clock.Increment ?? 0 } : (game.clock ?? null),
    bots,
    botClock: BotClock
      ? { seconds: BotClock.Seconds, increment: BotClock.Increment ?? 0 }
      : DEFAULT_BOT_CLOCK,
    languages: LANGUAGE_NAMES.filter((name) => Languages?.includes(name) ?? true),
    isLadder: Ladder ?? false,
    source,
    top,
  };
}

const dateOf = (time: string | null | undefined) => (time ? new Date(field.canonicalTime(time)) : null);

function refuseIf(isWrong: boolean, detail: string): void {
  if (isWrong) throw new Refusal('invalid_field', detail);
}
