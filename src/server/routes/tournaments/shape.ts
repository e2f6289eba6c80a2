import { z } from 'zod';
import { STATUSES, type Tournament } from '../../../db/queries/tournaments.js';
import { FORMAT_NAMES } from '../../../tournaments/formats/format.js';
import { seedHashOf } from '../../../tournaments/record.js';

export const tournamentSchema = z
  .object({
    Id: z.string(),
    Name: z.string(),
    Game: z.string(),
    Format: z.enum(FORMAT_NAMES),
    Battles: z.int().describe('In each match.'),
    Status: z.enum(STATUSES),
    Players: z.int(),
    Round: z.int().describe('How many rounds have been played.'),
    Rounds: z.int().nullable().describe('Settled at the start.'),
    RoundSeconds: z.number(),
    StartsAt: z.iso.datetime().nullable(),
    SeedHash: z.string().describe("The SHA-256 of the seed's text, in hex."),
    Seed: z.string().nullable().describe('Null until it has finished or is cancelled.'),
    Failure: z.object({ Match: z.int().nullable(), Reason: z.string() }).nullable(),
  })
  .meta({ id: 'Tournament' });

export function shown(tournament: Tournament): z.output<typeof tournamentSchema> {
  const { status, seed, failure } = tournament;
  return {
    Id: tournament.id,
    Name: tournament.name,
    Game: tournament.game,
    Format: tournament.format,
    Battles: tournament.battles,
    Status: status,
    Players: tournament.players,
    Round: tournament.round,
    Rounds: tournament.rounds,
    RoundSeconds: tournament.roundSeconds,
    StartsAt: tournament.startsAt?.toISOString() ?? null,
    SeedHash: seedHashOf(seed),
    // One that has failed may yet go on.
    Seed: status === 'finished' || status === 'cancelled' ? seed : null,
    Failure: failure === null ? null : { Match: tournament.failedMatch, Reason: failure },
  };
}
