import { z } from 'zod';
import { clockSchema } from '../../games/record.js';
import { LANGUAGE_NAMES } from '../../sandbox/languages.js';
import { BOT_RULES, STAGES, STATUSES, type Tournament } from '../queries/tournaments.js';
import { seedHashOf } from '../results/record.js';
import { FORMAT_NAMES } from '../rules/format.js';
import { RANKINGS } from '../rules/lines.js';
import { progressOf } from '../rules/progress.js';

export const tournamentSchema = z
  .object({
    Id: z.string(),
    Name: z.string(),
    Game: z.string(),
    Format: z.enum(FORMAT_NAMES),
    Battles: z.int().describe('In each match.'),
    RankBy: z.enum(RANKINGS),
    Clock: clockSchema.nullable().describe('In a game with moves: for live players.'),
    Bots: z.enum(BOT_RULES).nullable().describe('In a game with moves.'),
    BotClock: clockSchema.nullable().describe('In a game with moves: for bots.'),
    Opening: z.int().nullable().describe('In a game with moves: how many moves are made for two bots.'),
    Languages: z
      .array(z.enum(LANGUAGE_NAMES))
      .nullable()
      .describe('In a game with moves: those that a bot may be in.'),
    References: z.array(z.string()).describe("The names of the organiser's bots, which every entry meets."),
    ReferenceBattles: z.int().nullable().describe('In a game with moves: against each reference.'),
    Ladder: z.boolean(),
    From: z.string().nullable().describe('The tournament whose entries it takes.'),
    Top: z.int().nullable(),
    TieBreak: z
      .string()
      .nullable()
      .describe('With Top: how a tie for its last place was broken, if there was one.'),
    Status: z.enum(STATUSES),
    Stage: z.enum([...STAGES, 'closed', 'over']),
    Progress: z
      .object({
        Played: z.int(),
        Total: z.int(),
        SecondsLeft: z.int().nullable().describe('An estimate from the measured pace.'),
        FinalSeconds: z.int().nullable().optional().describe('Before the start: the same for its rounds.'),
      })
      .nullable()
      .describe('Where bots may play: the battles of the present stage.'),
    Revision: z.int().describe('Differs after any change of its status, entries or table.'),
    Players: z.int(),
    Pending: z
      .int()
      .describe('Before its rounds: how many entries have a trial to play, or matches on its ladder.'),
    Round: z.int().describe('How many rounds have been played.'),
    Rounds: z.int().nullable().describe('Settled at the start.'),
    RoundSeconds: z.number(),
    ClosesAt: z.iso
      .datetime()
      .nullable()
      .describe('The deadline for players. Without it, that is the start.'),
    StartsAt: z.iso.datetime().nullable(),
    SeedHash: z.string().describe("The SHA-256 of the seed's text, in hex."),
    Seed: z.string().nullable().describe('Null until it has finished or is cancelled.'),
    Failure: z
      .object({
        Match: z.int().nullable(),
        Players: z.array(z.string()).describe('Those of that match.'),
        Reason: z.string(),
      })
      .nullable(),
  })
  .meta({ id: 'Tournament' });

export function shown(tournament: Tournament): z.output<typeof tournamentSchema> {
  const { status, stage, seed, failure, clock, botClock } = tournament;
  const isOver = status === 'finished' || status === 'cancelled';
  const isClosed = stage !== 'rounds' && (status !== 'open' || tournament.isPastClose);
  return {
    Id: tournament.id,
    Name: tournament.name,
    Game: tournament.game,
    Format: tournament.format,
    Battles: tournament.battles,
    RankBy: tournament.rankBy,
    Clock: clock && { Seconds: clock.seconds, Increment: clock.increment },
    Bots: tournament.bots,
    BotClock: clock && { Seconds: botClock.seconds, Increment: botClock.increment },
    Opening: tournament.opening,
    Languages: clock && tournament.languages,
    References: tournament.references,
    ReferenceBattles: clock && tournament.referenceBattles,
    Ladder: tournament.isLadder,
    From: tournament.source,
    Top: tournament.top,
    TieBreak: tournament.tieBreak,
    Status: status,
    Stage: isOver ? 'over' : isClosed ? 'closed' : stage,
    Progress: clock && tournament.bots !== 'forbidden' ? progressOf(tournament, stage, isOver) : null,
    Revision: tournament.revision,
    Players: tournament.players,
    Pending: tournament.unsettled,
    Round: tournament.round,
    Rounds: tournament.rounds,
    RoundSeconds: tournament.roundSeconds,
    ClosesAt: tournament.closesAt?.toISOString() ?? null,
    StartsAt: tournament.startsAt?.toISOString() ?? null,
    SeedHash: seedHashOf(seed),
    // The seed of a failed tournament stays secret, since that may yet go on.
    Seed: isOver ? seed : null,
    Failure:
      failure === null
        ? null
        : { Match: tournament.failedMatch, Players: tournament.failedNames ?? [], Reason: failure },
  };
}

/** The first line of a table in text. */
export function titleOf(tournament: Tournament): string {
  const { name, game, format, status, players, unsettled: pending, round, rounds } = tournament;
  const entered = `${players} entered${pending > 0 ? `, ${pending} pending` : ''}`;
  const progress = round === 0 || tournament.isPastLadder ? entered : `after round ${round} of ${rounds}`;
  return `${name} (${game}, ${tournament.stage === 'ladder' ? 'ladder' : format}): ${status}, ${progress}`;
}
