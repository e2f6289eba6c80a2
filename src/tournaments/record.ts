import { createHash, hash } from 'node:crypto';
import { z } from 'zod';
import { difference, readAs, refuseUnfitEntries } from '../battles/replay.js';
import type { GameVersions } from '../games/game-versions.js';
import { pluginIdSchema, seatSchema } from '../games/record.js';
import { UserError } from '../lib/errors.js';
import { inOneSlice } from '../workers/guards.js';
import {
  addRound,
  emptyCrosstable,
  linesOf,
  standingOf,
  type TournamentStanding,
} from './formats/crosstable.js';
import { FORMAT_NAMES } from './formats/format.js';
import { FORMAT_VERSION, FORMATS, nextMatches } from './formats/index.js';
import { isOver, playBout, unfinished } from './formats/match.js';
import { MAX_BATTLES_A_MATCH, MAX_PLAYERS } from './limits.js';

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
  })
  .meta({ id: 'TournamentStanding' }) satisfies z.ZodType<TournamentStanding>;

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
    Rounds: z.int().min(1),
    SeedHash: z.string(),
    Seed: z.string(),
    Entries: z.array(seatSchema).min(2).max(MAX_PLAYERS).describe('In order of seed.'),
    EntriesHash: z.string().describe('Shows a changed entry even if it would have changed no result.'),
    Standings: z.array(standingSchema),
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

export interface TournamentReplay {
  name: string;
  /** As the seed and the entries give them. */
  standings: TournamentStanding[];
  mismatch: string | undefined;
}

/** Plays a whole tournament again and compares. Throws a `UserError` if it cannot be played at all. */
export function replayTournament(
  json: unknown,
  games: Pick<GameVersions, 'find'>,
  onProgress: (matches: number, total: number) => void = () => {},
): TournamentReplay {
  const record = readAs(tournamentRecordSchema, json, "a tournament's record");
  const { Entries, Format, FormatVersion } = record;
  if (FormatVersion !== FORMAT_VERSION)
    throw new UserError(
      `It needs version ${FormatVersion} of the tournament formats; this release has version ${FORMAT_VERSION}.`,
    );
  const game = games.find({ game: record.Game, rulesVersion: record.RulesVersion, plugins: record.Plugins });

  refuseUnfitEntries(game, Entries);
  const format = FORMATS[Format];
  const rules = { seed: record.Seed, battles: record.Battles, allowsDraws: format.allowsDraws };
  const rounds = format.rounds(Entries.length, record.Rounds);
  const total = format.matches(Entries.length, rounds);
  const seatOf = (seed: number) => Entries[seed] as (typeof Entries)[number];
  const table = emptyCrosstable(Entries.length);
  while (table.rounds < rounds) {
    const matches = nextMatches(Format, table);
    for (let left = matches; left.length > 0; left = left.filter((match) => !isOver(match, rules))) {
      let number = 0;
      const failure = inOneSlice(
        { runsPlugins: record.Plugins.length > 0 },
        unfinished(left, rules),
        (match) => {
          number = match.number;
          playBout(match, rules, game, seatOf);
          return undefined;
        },
        (result) => result !== undefined,
      ).at(-1);
      if (failure) throw new UserError(`Match ${number} cannot be played: ${failure.error}.`);
      onProgress(Math.min(number, total), total);
    }
    addRound(table, matches, format.allowsDraws);
  }

  const standings = linesOf(table, format.criteria).map((line) =>
    standingOf(line, seatOf(line.seed).Username),
  );
  const entriesHash = new EntriesHash();
  for (const entry of Entries) entriesHash.add(entry);
  const replayed = {
    SeedHash: seedHashOf(record.Seed),
    EntriesHash: entriesHash.digest(),
    Rounds: rounds,
    Standings: standings,
  };
  return { name: record.Name, standings, mismatch: difference(record, replayed, '')?.slice(1) };
}
