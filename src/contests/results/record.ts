import { createHash, hash } from 'node:crypto';
import { z } from 'zod';
import { MAX_OPENING } from '../../games/moves/opening.js';
import { REASONS } from '../../games/moves/types.js';
import { clockSchema, pluginIdSchema, seatSchema } from '../../games/record.js';
import { FORMAT_NAMES } from '../rules/format.js';
import { MAX_BATTLES_A_MATCH, MAX_PLAYERS } from '../rules/limits.js';
import { RANKINGS, type TournamentStanding } from '../rules/lines.js';
import { MAX_REFERENCES } from '../rules/references.js';

const outSchema = z.enum(['withdrew', 'removed']);

const range = z.tuple([z.number(), z.number()]).nullable();

export const standingSchema = z
  .object({
    Rank: z.int(),
    Username: z.string(),
    Points: z.number(),
    Wins: z.int(),
    Draws: z.int(),
    Losses: z.int(),
    Byes: z.int(),
    Buchholz: z.number(),
    SonnebornBerger: z.number(),
    Score: z.number().nullable().describe('The mean over its battles, in a game that gives scores.'),
    Out: outSchema.nullable(),
    Seeding: z.int().nullable().describe('From 1. Null before the start.'),
    Battles: z
      .int()
      .nullable()
      .describe('How many it has had. This and the next two are for games with moves.'),
    WinRate: z
      .number()
      .nullable()
      .describe('The share of battles won, with a draw as half. On a ladder, partly predicted.'),
    WinRateRange: range.describe('The 95% interval for its share over endless battles against this field.'),
    ScoreRange: range.describe('The same for Score.'),
    References: z
      .record(z.string(), z.number().nullable())
      .describe('By reference, the share of battles won against it. Null until that match has ended.'),
  })
  .meta({ id: 'TournamentStanding' }) satisfies z.ZodType<TournamentStanding>;

export const matchSchema = z
  .object({
    Number: z.int(),
    Round: z.int().describe('0 on a ladder.'),
    Players: z.tuple([z.string(), z.string().nullable()]).describe('In a bye the second is null.'),
    Wins: z.tuple([z.int(), z.int()]).describe('Battles, in the order of Players.'),
    Draws: z.int(),
    Winner: z.string().nullable(),
    Forfeited: z.array(z.string()).describe('The players who forfeited it.'),
    Running: z.boolean().describe('Only a match in a game with moves is listed before its end.'),
    BattleIds: z
      .array(z.string())
      .describe('In a game with moves: its battles so far, which anyone may watch.'),
  })
  .meta({ id: 'Match' });

export type ShownMatch = z.output<typeof matchSchema>;

/** All that a replay needs, and the table that it must come to. */
export const tournamentRecordSchema = z
  .object({
    Id: z.string(),
    Name: z.string(),
    Game: z.string(),
    RulesVersion: z.int(),
    Plugins: z.array(pluginIdSchema),
    Format: z.enum(FORMAT_NAMES),
    FormatVersion: z.int(),
    Battles: z.int().min(1).max(MAX_BATTLES_A_MATCH),
    RankBy: z.enum(RANKINGS).default('points'),
    Opening: z.int().min(0).max(MAX_OPENING).nullable().default(null),
    BotClock: clockSchema.nullable().default(null),
    Rounds: z.int().min(0),
    SeedHash: z.string(),
    Seed: z.string(),
    Entries: z.array(seatSchema).min(2).max(MAX_PLAYERS).describe('In order of seed.'),
    EntriesHash: z.string().describe('Shows a changed entry even if it would have changed no result.'),
    References: z
      .array(seatSchema)
      .max(MAX_REFERENCES)
      .default([])
      .describe("The organiser's bots, each with its name as Username."),
    ReferenceBattles: z.int().min(1).max(MAX_BATTLES_A_MATCH).nullable().default(null),
    Departures: z
      .array(
        z.object({
          Seeding: z.int().min(1).describe('The place in Entries, from 1.'),
          Out: outSchema,
          AfterRound: z.int().describe('How many rounds had been paired by then.'),
        }),
      )
      .default([]),
    Played: z
      .array(
        z.object({
          Match: z.int(),
          Moves: z.array(z.unknown()),
          Reason: z.enum(REASONS),
          Winner: z.literal([0, 1]).nullable().describe('A seat.'),
          Repeats: z
            .int()
            .min(0)
            .optional()
            .describe('Between two bots: for how many later pairs its own also counts.'),
        }),
      )
      .default([])
      .describe(
        'In a game with moves: every battle, in order, and last those against references. Its seats and dice follow from the seed.',
      ),
    Standings: z.array(
      standingSchema.partial({
        Score: true,
        Out: true,
        Seeding: true,
        Battles: true,
        WinRate: true,
        WinRateRange: true,
        ScoreRange: true,
        References: true,
      }),
    ),
  })
  .meta({ id: 'TournamentRecord' });

/** A record of version 1 gives these keys to the entries of every game, and its `EntriesHash` covers them. */
export const VERSION_1_KEYS = { Deck: [], Boost: null };

export function seedHashOf(seed: string): string {
  return hash('sha256', seed);
}

/** Of the entries in order, a line of JSON each. Keys are sorted, since some tools sort them as they save. */
export class EntriesHash {
  readonly #hash = createHash('sha256');

  /** The name stays out, as a player's name can be erased. */
  add({ Username: _name, ...entry }: { Username: string }): void {
    this.#hash.update(`${JSON.stringify(entry, withSortedKeys)}\n`);
  }

  digest(): string {
    return this.#hash.digest('hex');
  }
}

function withSortedKeys(_key: string, value: unknown): unknown {
  if (typeof value !== 'object' || value === null || Array.isArray(value)) return value;
  return Object.fromEntries(Object.entries(value).sort(([one], [other]) => (one < other ? -1 : 1)));
}
