import { z } from 'zod';
import type { Game, Outcome, Seat } from '../games/game.js';
import type { GameVersions } from '../games/game-versions.js';
import { type Course, hasMoves, type MoveGame } from '../games/moves/types.js';
import { NEW_STANDING, rateBattle } from '../games/ratings.js';
import {
  botTermsSchema,
  closingLines,
  movesSchema,
  recordSummarySchema,
  scoresSchema,
} from '../games/record.js';
import { mapPair } from '../games/sides.js';
import { UserError } from '../lib/errors.js';
import { guarded } from '../workers/guards.js';

// The time plays no part in a replay, and some tools rewrite it when they save JSON.
const savedSchema = recordSummarySchema
  .omit({ PlayedAt: true })
  .extend({
    Rounds: z.array(z.unknown()).nullish(),
    Moves: movesSchema.optional(),
    Scores: scoresSchema.nullish(),
    Bots: botTermsSchema.optional(),
  })
  // No server stores such a name, and it could forge lines of the log.
  .refine(
    ({ Id, Players }) =>
      ![Id, ...Players.map(({ Username }) => Username)].some((name) => name.includes('\n')),
    'A name or id has a line break',
  );

export type SavedBattle = z.infer<typeof savedSchema>;

interface Replay {
  record: SavedBattle;
  /** The text that the players got, if the record is true. */
  log: string;
  /** The first place where the record departs from the battle that its seed and entries give. */
  mismatch: string | undefined;
  /** What the record has that was checked, besides its winner. */
  checked: 'rounds' | 'moves' | undefined;
}

/**
 * Plays a JSON record again and compares. Throws a `UserError` if it cannot be played at all.
 *
 * @example
 * const { log, mismatch } = replay(JSON.parse(text), new GameVersions());
 */
export function replay(json: unknown, games: Pick<GameVersions, 'find'>): Replay {
  const record = readAs(savedSchema, json, 'a battle record');
  const game = games.find({
    game: record.Game,
    rulesVersion: record.RulesVersion,
    plugins: record.Plugins,
  });
  if (record.Players.some(({ EntryHidden }) => EntryHidden))
    throw new UserError(
      "An entry in it is hidden. A tournament shows its entries once it has ended, and a try never shows the rival's.",
    );
  refuseUnfitEntries(game, record.Players);
  const replayed = guarded(() => {
    const outcome = hasMoves(game)
      ? game.replay(record.Players, record.Seed, courseOf(record))
      : game.play(record.Players, record.Seed);
    return { log: outcome.log() + closingLines(record), mismatch: mismatchOf(record, outcome, game) };
  }, record.Moves?.length);
  if ('error' in replayed) throw new UserError(`The record cannot be played: ${replayed.error}.`);
  return { ...replayed, record, checked: hasMoves(game) ? 'moves' : record.Rounds ? 'rounds' : undefined };
}

function courseOf({ Moves, Reason, Winner, Players }: SavedBattle): Course {
  if (!Moves || !Reason) throw new Error('it lacks Moves or Reason');
  const winner = ([0, 1] as const).find((seat) => Players[seat].Username === Winner) ?? null;
  return { moves: Moves.map(({ Move }) => Move), reason: Reason, winner };
}

/** No server would have played an entry that its game refuses. */
export function refuseUnfitEntries(game: Game, seats: readonly Seat[]): void {
  for (const seat of seats) {
    readAs(game.seatSchema, seat, `an entry of ${game.name}`);
    if (!game.refusalOf) continue;
    const verdict = guarded(() => ({ refusal: game.refusalOf?.(seat) }));
    const reason = 'error' in verdict ? verdict.error : verdict.refusal;
    if (reason) throw new UserError(`The entry of ${seat.Username} is refused: ${reason}`);
  }
}

export function readAs<T>(schema: z.ZodType<T>, json: unknown, what: string): T {
  const { data, error } = schema.safeParse(json);
  if (data) return data;
  const issue = error?.issues[0];
  const place = issue?.path.length ? `${z.core.toDotPath(issue.path)}: ` : '';
  throw new UserError(`This is not ${what}. ${place}${issue?.message}.`);
}

function mismatchOf(
  record: SavedBattle,
  outcome: Outcome & Partial<ReturnType<MoveGame['replay']>>,
  { plugin }: Game,
): string | undefined {
  const winner = outcome.winner === null ? null : record.Players[outcome.winner].Username;
  const before = mapPair(record.Players, ({ EloBefore }) => ({ ...NEW_STANDING, elo: EloBefore }));
  const after = record.Rated === false ? before : rateBattle(before, outcome.winner, 0);
  const players = after.map(({ elo }) => ({ EloAfter: elo }));
  // The wording of the built-in games is free to change. All of a plugin's rounds is in their checksum.
  const rounds = plugin ? outcome.rounds() : JSON.parse(JSON.stringify(outcome.rounds(), withoutText));
  return (
    (record.Rounds ? difference(record.Rounds, rounds, 'Rounds') : undefined) ??
    difference(
      record.Moves,
      outcome.moves?.map(([Seat]) => ({ Seat })),
      'Moves',
    ) ??
    difference(record.Reason, outcome.reason, 'Reason') ??
    difference(record.Winner, winner, 'Winner') ??
    (record.Scores ? difference(record.Scores, outcome.scores, 'Scores') : undefined) ??
    difference(record.Players, players, 'Players') ??
    difference(record.Plugins, outcome.plugins, 'Plugins')
  );
}

function withoutText(key: string, value: unknown): unknown {
  return key === 'Text' ? undefined : value;
}

/** Follows the replay's keys, so their order and any extra ones do not matter. */
export function difference(recorded: unknown, replayed: unknown, path: string): string | undefined {
  if (!isObject(recorded) || !isObject(replayed) || Array.isArray(recorded) !== Array.isArray(replayed)) {
    if (recorded === replayed) return undefined;
    return `${path} is ${brief(recorded)} in the record, but ${brief(replayed)} in the replay`;
  }
  for (const [key, value] of Object.entries(replayed)) {
    const place = Array.isArray(replayed) ? `${path}[${key}]` : `${path}.${key}`;
    const found = difference(recorded[key], value, place);
    if (found) return found;
  }
  return Array.isArray(replayed) ? difference(recorded.length, replayed.length, `${path}.length`) : undefined;
}

function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null;
}

function brief(value: unknown): string {
  if (isObject(value)) return Array.isArray(value) ? 'a list' : 'an object';
  return JSON.stringify(value) ?? 'missing';
}
