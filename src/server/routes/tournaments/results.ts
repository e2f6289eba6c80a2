import { z } from 'zod';
import type { Sql } from '../../../db/backends/backend.js';
import { enteredNames, namesBySeed, seedOfPlayer } from '../../../db/queries/tournament-entries.js';
import { readLines, readMatches, type StoredMatch } from '../../../db/queries/tournament-rounds.js';
import type { Tournament } from '../../../db/queries/tournaments.js';
import type { GameList } from '../../../games/game-list.js';
import { recordSchemaOf } from '../../../games/record.js';
import { excerpt, Refusal } from '../../../lib/refusal.js';
import { standingOf, type TournamentStanding, UNPLAYED } from '../../../tournaments/formats/crosstable.js';
import { FORMATS } from '../../../tournaments/formats/index.js';
import { BYE, winnerOf } from '../../../tournaments/formats/match.js';
import { entrantsInSlices, type Host } from '../../../tournaments/host.js';
import { MAX_PLAYERS } from '../../../tournaments/limits.js';
import { reportsOf } from '../../../tournaments/match-reports.js';
import {
  EntriesHash,
  standingSchema,
  tournamentRecordSchema,
  VERSION_1_KEYS,
} from '../../../tournaments/record.js';
import { matchesText, type ShownMatch, standingsText } from '../../../tournaments/text.js';
import { formatOf, VARIES } from '../../api/accept.js';
import * as field from '../../api/input/fields.js';
import { page, pageParameters } from '../../api/paging.js';
import { JSON_OR_TEXT, JSON_TYPE, Reply, route, TEXT_OR_JSON, TEXT_TYPE } from '../../api/route.js';
import { recordOf } from '../battles/reply.js';
import { playerNamed, tournamentOf } from '../lookups.js';
import { shown } from './shape.js';

const COUNT = /^\d{1,7}$/;
const LINES_A_SLICE = 512;

const tableParameters = {
  format: field.format.describe('`plain` gives a table as text. Without it, `Accept` decides.'),
  ...pageParameters(COUNT),
};

const matchSchema = z
  .object({
    Number: z.int(),
    Round: z.int(),
    Players: z.tuple([z.string(), z.string().nullable()]).describe('In a bye the second is null.'),
    Wins: z.tuple([z.int(), z.int()]).describe('Battles, in the order of Players.'),
    Draws: z.int(),
    Winner: z.string().nullable(),
  })
  .meta({ id: 'Match' }) satisfies z.ZodType<ShownMatch>;

export const tournamentResultRoutes = (games: GameList) => [
  route({
    method: 'GET',
    path: '/tournaments/{id}/standings',
    name: 'getStandings',
    summary: "A tournament's table so far. Before the first round, who has entered",
    access: 'open',
    query: z.object(tableParameters),
    answer: z.array(standingSchema),
    answersIn: JSON_OR_TEXT,
    errors: ['unknown_tournament'],
    async handle(call) {
      const { app, query } = call;
      const tournament = await tournamentOf(call);
      const skipped = Number(query.cursor ?? 0);
      const { round, standings } = await readStandings(app.db, tournament, skipped, query.limit + 1);
      const asText = (rows: TournamentStanding[]) => standingsText(titleOf({ ...tournament, round }), rows);
      return page(
        call,
        standings,
        () => skipped + query.limit,
        (row) => row,
        asText,
      );
    },
  }),
  route({
    method: 'GET',
    path: '/tournaments/{id}/matches',
    name: 'getMatches',
    summary: 'The matches that have been played, in order',
    access: 'open',
    query: z.object({
      round: field.wholeNumberFrom(1, MAX_PLAYERS).optional(),
      player: field.anyUsername.optional(),
      ...tableParameters,
    }),
    answer: z.array(matchSchema),
    answersIn: JSON_OR_TEXT,
    errors: ['unknown_tournament', 'unknown_player'],
    async handle(call) {
      const { db } = call.app;
      const { round, player, cursor, limit } = call.query;
      const tournament = await tournamentOf(call);
      const { rowId } = tournament;
      const seed =
        player === undefined ? undefined : await seedOfPlayer(db, rowId, (await playerNamed(db, player)).id);
      const hasNone = player !== undefined && seed === undefined;
      const matches = hasNone
        ? []
        : await readMatches(db, rowId, Number(cursor ?? 0), limit + 1, { round, seed });
      const nameOf = await namesBySeed(
        db,
        rowId,
        matches.flatMap(({ first, second }) => [first, second]),
      );
      const asText = (rows: ShownMatch[]) => matchesText(titleOf(tournament), rows);
      return page(
        call,
        matches,
        ({ number }) => number,
        (match) => matchOf(tournament, match, nameOf),
        asText,
      );
    },
  }),
  route({
    method: 'GET',
    path: '/tournaments/{id}/matches/{number}',
    name: 'getMatch',
    summary: "The logs or records of a match's battles",
    access: 'open',
    cost: () => 'large',
    query: z.object({ format: field.format }),
    answer: z.array(recordSchemaOf(games)),
    answersIn: TEXT_OR_JSON,
    errors: ['unknown_tournament', 'unknown_match', 'match_unavailable'],
    async handle(call) {
      const { app, request, subParam, query, dueMs } = call;
      const tournament = await tournamentOf(call);
      const number = COUNT.test(subParam) ? Number(subParam) : 0;
      const [match] = number > 0 ? await readMatches(app.db, tournament.rowId, number - 1, 1) : [];
      if (!match)
        throw new Refusal(
          'unknown_match',
          `Tournament ${tournament.id} has played no match ${excerpt(subParam)}.`,
        );
      const format = formatOf(request, query.format, 'plain');
      const reports = await reportsOf(app, tournament, match, { format, dueMs });
      if (format === 'json')
        return new Reply(JSON_TYPE, `[${reports.map((report) => recordOf(report).trimEnd())}]\n`, VARIES);
      return new Reply(
        TEXT_TYPE,
        match.second === BYE
          ? 'This is a bye, which has no battles.\n'
          : reports.map(({ log }) => log).join('\n'),
        VARIES,
      );
    },
  }),
  route({
    method: 'GET',
    path: '/tournaments/{id}/record',
    name: 'getTournamentRecord',
    summary: 'All that it takes to play a finished tournament again, and its table',
    access: 'open',
    cost: () => 'large',
    answer: tournamentRecordSchema,
    errors: ['unknown_tournament', 'tournament_unfinished'],
    async handle(call) {
      const tournament = await tournamentOf(call);
      const { id, status } = tournament;
      if (status !== 'finished')
        throw new Refusal('tournament_unfinished', `Tournament ${id} is ${status}, and has no record.`);
      return new Reply(JSON_TYPE, await recordBytes(call.app, tournament));
    },
  }),
];

async function readStandings(sql: Sql, { rowId, round }: Tournament, skipped: number, limit: number) {
  if (round === 0) {
    const names = await enteredNames(sql, rowId, skipped, limit);
    return { round, standings: names.map((name) => standingOf(UNPLAYED, name)) };
  }
  const { lines, round: latest } = await readLines(sql, rowId, skipped, limit);
  const nameOf = await namesBySeed(
    sql,
    rowId,
    lines.map(({ seed }) => seed),
  );
  return { round: latest, standings: lines.map((line) => standingOf(line, nameOf(line.seed))) };
}

function matchOf({ format }: Tournament, match: StoredMatch, nameOf: (seed: number) => string): ShownMatch {
  const winner = winnerOf(match, FORMATS[format].allowsDraws);
  return {
    Number: match.number,
    Round: match.round,
    Players: [nameOf(match.first), match.second === BYE ? null : nameOf(match.second)],
    Wins: [match.firstWins, match.secondWins],
    Draws: match.draws,
    Winner: winner === null ? null : nameOf(winner),
  };
}

function titleOf({ name, game, format, status, players, round, rounds }: Tournament): string {
  const progress = round === 0 ? `${players} entered` : `after round ${round} of ${rounds}`;
  return `${name} (${game}, ${format}): ${status}, ${progress}`;
}

/** Put together a slice at a time, since it can have many megabytes. */
async function recordBytes(host: Host, tournament: Tournament): Promise<Buffer> {
  const { Id, Name, Game, Format, Battles, Rounds, SeedHash, Seed } = shown(tournament);
  const { players, rulesVersion: RulesVersion, plugins: Plugins, formatVersion: FormatVersion } = tournament;
  const head = {
    Id,
    Name,
    Game,
    RulesVersion,
    Plugins,
    Format,
    FormatVersion,
    Battles,
    Rounds,
    SeedHash,
    Seed,
  };
  const parts: Buffer[] = [];
  const add = (before: string, items: readonly object[]) =>
    parts.push(Buffer.from(before + JSON.stringify(items).slice(1, -1)));

  const hash = new EntriesHash();
  for await (const entrants of entrantsInSlices(host, tournament)) {
    const seats = entrants.map(({ name, entry }) => ({ Username: name, ...VERSION_1_KEYS, ...entry }));
    for (const seat of seats) hash.add(seat);
    add(parts.length === 0 ? `${JSON.stringify(head).slice(0, -1)},"Entries":[` : ',', seats);
  }
  for (let skipped = 0; skipped < players; skipped += LINES_A_SLICE) {
    const { standings } = await readStandings(host.db, tournament, skipped, LINES_A_SLICE);
    add(skipped === 0 ? `],"EntriesHash":"${hash.digest()}","Standings":[` : ',', standings);
  }
  return Buffer.concat([...parts, Buffer.from(']}\n')]);
}
