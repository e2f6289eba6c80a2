import { type PlayedRow, readPlayed } from '../../../db/queries/tournament-battles.js';
import { readDepartures } from '../../../db/queries/tournament-entries.js';
import type { Tournament } from '../../../db/queries/tournaments.js';
import type { SeatedMove } from '../../../games/moves/types.js';
import { Refusal } from '../../../lib/refusal.js';
import { entrantsInSlices, type Host } from '../../../tournaments/host.js';
import { EntriesHash, tournamentRecordSchema, VERSION_1_KEYS } from '../../../tournaments/record.js';
import { JSON_TYPE, Reply, route } from '../../api/route.js';
import { tournamentOf } from '../lookups.js';
import { shown } from './shape.js';
import { readStandings } from './standings.js';

const LINES_A_SLICE = 512;

export const tournamentRecordRoute = route({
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
});

/** Put together a slice at a time, since it can have many megabytes. */
async function recordBytes(host: Host, tournament: Tournament): Promise<Buffer> {
  const { Id, Name, Game, Format, Battles, RankBy, Rounds, SeedHash, Seed } = shown(tournament);
  const {
    rowId,
    players,
    rulesVersion: RulesVersion,
    plugins: Plugins,
    formatVersion: FormatVersion,
  } = tournament;
  const Departures = (await readDepartures(host.db, rowId)).map(({ seed, out, afterRound }) => ({
    Seeding: seed + 1,
    Out: out,
    AfterRound: afterRound,
  }));
  const head = {
    Id,
    Name,
    Game,
    RulesVersion,
    Plugins,
    Format,
    FormatVersion,
    Battles,
    RankBy,
    Rounds,
    SeedHash,
    Seed,
    Departures,
  };
  const parts: Buffer[] = [];
  const add = (before: string, items: readonly object[]) =>
    parts.push(Buffer.from(before + JSON.stringify(items).slice(1, -1)));

  const hash = new EntriesHash();
  const padding = FormatVersion === 1 ? VERSION_1_KEYS : {};
  for await (const entrants of entrantsInSlices(host, tournament)) {
    const seats = entrants.map(({ name, entry }) => ({ Username: name, ...padding, ...entry }));
    for (const seat of seats) hash.add(seat);
    add(parts.length === 0 ? `${JSON.stringify(head).slice(0, -1)},"Entries":[` : ',', seats);
  }
  for (let skipped = 0; skipped < players; skipped += LINES_A_SLICE) {
    const { rows } = await readStandings(host.db, tournament, skipped, LINES_A_SLICE);
    add(
      skipped === 0 ? `],"EntriesHash":"${hash.digest()}","Standings":[` : ',',
      rows.map(({ standing }) => standing),
    );
  }
  for (let after = { match: 0, bout: 0 }; tournament.clock; ) {
    const rows = await readPlayed(host.db, rowId, after, LINES_A_SLICE);
    if (rows.length === 0) break;
    const played = rows.map(({ match, moves, reason, winner }) => ({
      Match: match,
      Moves: (JSON.parse(moves) as SeatedMove[]).map(([, move]) => move),
      Reason: reason,
      Winner: winner,
    }));
    add(after.match === 0 ? '],"Played":[' : ',', played);
    after = rows.at(-1) as PlayedRow;
  }
  return Buffer.concat([...parts, Buffer.from(']}\n')]);
}
