import { z } from 'zod';
import { BUILT_IN_GAMES } from './built-in.js';
import type { Pair } from './game.js';
import type { GameList } from './game-list.js';
import { REASONS } from './moves/types.js';
import { submittedSchema } from './plugins/entry.js';
import { SEED_PATTERN } from './random.js';

/** No player can register this name. */
export const COMPUTER = '(computer)';

/** Who the server is in practice: the computer, or a ladder's entry by its owner. */
export const practiceRivalName = (owner: string | undefined) =>
  owner === undefined ? COMPUTER : `(entry of ${owner})`;

export const referenceName = (name: string) => `(reference ${name})`;

export const isPracticeRival = (name: string) => name === COMPUTER || name.startsWith('(entry of ');

export const pluginIdSchema = z.object({ Name: z.string(), Version: z.string() });

/** A player's name, and the keys of whichever game's entry. */
export const seatSchema = z.object({
  Username: z.string(),
  ...(Object.assign(
    {},
    ...[...BUILT_IN_GAMES.games.map((game) => game.seatSchema), submittedSchema].map(
      (keys) => keys.partial().shape,
    ),
  ) as object),
  Bot: z.string().optional().describe('The SHA-256 of the source of the bot that played this seat.'),
});

const playerSchema = seatSchema.extend({
  EntryHidden: z
    .literal(true)
    .optional()
    .describe('In place of an Entry that stays secret until its tournament has ended.'),
  EloBefore: z.int(),
  EloAfter: z.int(),
});

/** A battle without its rounds, as lists show it. */
export const recordSummarySchema = z
  .object({
    Id: z.string(),
    Game: z.string(),
    PlayedAt: z.iso.datetime(),
    Seed: z.string().regex(SEED_PATTERN, 'Expected 1 to 32 hex digits'),
    RulesVersion: z.int(),
    Plugins: z.array(pluginIdSchema),
    Players: z.tuple([playerSchema, playerSchema]),
    Winner: z.string().nullable().describe('A username, or null for a draw.'),
    Rated: z
      .boolean()
      .optional()
      .describe(
        "False for a friendly battle, for practice, and beyond a pair's allowance. Left out, it is true.",
      ),
    Reason: z.enum(REASONS).optional().describe('In a game with moves: how it ended.'),
  })
  .meta({ id: 'BattleSummary' });

export const movesSchema = z
  .array(z.object({ Seat: z.literal([0, 1]), Move: z.unknown() }))
  .describe('In a game with moves.');

export const scoresSchema = z
  .tuple([z.number(), z.number()])
  .describe('In the order of Players, in a game that gives them.');

export const clockSchema = z.object({ Seconds: z.number(), Increment: z.number() });

export const botTermsSchema = z
  .object({
    Clock: clockSchema,
    Opening: z.int().min(0).describe('How many of the moves were made at random.'),
    IsReturn: z.boolean().describe('Whether it was the second of a pair, in which the bots get other dice.'),
  })
  .describe('Where a bot has played: what it takes to run that bot through the battle again.');

/** The stable form of a battle. It holds all that a replay needs. */
export function recordSchemaOf({ games }: GameList) {
  const rounds = BUILT_IN_GAMES.games.flatMap((game) => game.roundSchema ?? []);
  if (games.some(({ plugin }) => plugin))
    rounds.push(z.looseObject({}).describe("A round of a plugin's game."));
  return recordSummarySchema
    .extend({
      Rounds: z.array(z.union(rounds)).nullable(),
      Moves: movesSchema.optional(),
      Scores: scoresSchema.optional(),
      Bots: botTermsSchema.optional(),
      Unavailable: z.string().optional().describe('Why Rounds is null.'),
    })
    .meta({ id: 'BattleRecord' });
}

interface RatedPlayer {
  Username: string;
  EloBefore: number;
  EloAfter: number;
}

/**
 * The end of a log: the part that is known only once the battle is stored.
 *
 * @example
 * const log = outcome.log() + closingLines(record);
 */
export function closingLines(record: {
  Id: string;
  Players: Pair<RatedPlayer>;
  Rated?: boolean | undefined;
  Reason?: string | undefined;
}): string {
  const [first, second] = record.Players;
  if (isPracticeRival(second.Username) && !record.Reason)
    return 'This was practice: it is not rated, and not stored.\n';
  const elo = record.Rated === false ? 'Not rated.' : `Elo: ${eloChange(first)}, ${eloChange(second)}`;
  return `${elo}\nBattle id: ${record.Id}\n`;
}

function eloChange({ Username, EloBefore, EloAfter }: RatedPlayer): string {
  const change = EloAfter - EloBefore;
  return `${Username} ${EloBefore} -> ${EloAfter} (${change < 0 ? '' : '+'}${change})`;
}
