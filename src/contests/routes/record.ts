import { wholeIfShort } from '../../api/long-body.js';
import { tournamentOf } from '../../api/lookups.js';
import { JSON_TYPE, Reply, route } from '../../api/route.js';
import { isLong } from '../../battles/history.js';
import type { SeatedMove } from '../../games/moves/types.js';
import { Refusal } from '../../lib/refusal.js';
import { refuseWhileSecret } from '../entries/secrets.js';
import { entrantsInSlices, type Host } from '../host.js';
import { type PlayedRow, readPlayed } from '../queries/battles.js';
import { readDepartures } from '../queries/entries.js';
import { readReferences } from '../queries/references.js';
import type { Tournament } from '../queries/tournaments.js';
import { EntriesHash, tournamentRecordSchema, VERSION_1_KEYS } from '../results/record.js';
import { shown } from './shape.js';
import { readStandings } from './standings.js';

const LINES_A_SLICE = 512;
const BATTLES_A_SLICE = 128;

export const tournamentRecordRoute = route({
  method: 'GET',
  path: '/tournaments/{id}/record',
  name: 'getTournamentRecord',
  summary: 'All that it takes to play a finished tournament again, and its table',
  access: 'open',
  heedsToken: true,
  cost: () => 'large',
  answer: tournamentRecordSchema,
  errors: ['tournament_unfinished'],
  async handle(call) {
    const tournament = await tournamentOf(call);
    const { id, status } = tournament;
    if (status !== 'finished')
      throw new Refusal('tournament_unfinished', `Tournament ${id} is ${status}, and has no record.`);
    const { app, caller } = call;
    await refuseWhileSecret(app.db, tournament, caller);
    return new Reply(JSON_TYPE, await wholeIfShort(() => recordPieces(app, tournament)));
  },
});

async function* recordPieces(host: Host, tournament: Tournament): AsyncGenerator<string> {
  const {
    Id,
    Name,
    Game,
    Format,
    Battles,
    RankBy,
    Opening,
    BotClock,
    ReferenceBattles,
    Rounds,
    SeedHash,
    Seed,
  } = shown(tournament);
  const { rowId, players, formatVersion } = tournament;
  const Departures = (await readDepartures(host.db, rowId)).map(({ contender, out, afterRound }) => ({
    Seeding: contender + 1,
    Out: out,
    AfterRound: afterRound,
  }));
  const references = await readReferences(host.db, tournament);
  const ofReferences = await host.entries(Game).load(
    host.db,
    references.map(({ stored }) => stored),
  );
  const head = {
    Id,
    Name,
    Game,
    RulesVersion: tournament.rulesVersion,
    Plugins: tournament.plugins,
    Format,
    FormatVersion: formatVersion,
    Battles,
    RankBy,
    Opening,
    BotClock,
    Rounds,
    SeedHash,
    Seed,
    References: references.map(({ name }, place) => ({ Username: name, ...ofReferences[place] })),
    ReferenceBattles,
    Departures,
  };
  const listed = (items: readonly object[]) => JSON.stringify(items).slice(1, -1);

  const hash = new EntriesHash();
  const padding = formatVersion === 1 ? VERSION_1_KEYS : {};
  let before = `${JSON.stringify(head).slice(0, -1)},"Entries":[`;
  for await (const entrants of entrantsInSlices(host, tournament)) {
    const seats = entrants.map(({ name, entry }) => ({ Username: name, ...padding, ...entry }));
    for (const seat of seats) hash.add(seat);
    yield before + listed(seats);
    before = ',';
  }
  for (let skipped = 0; skipped < players; skipped += LINES_A_SLICE) {
    const { rows } = await readStandings(host.db, tournament, skipped, LINES_A_SLICE);
    before = skipped === 0 ? `],"EntriesHash":"${hash.digest()}","Standings":[` : ',';
    yield before + listed(rows.map(({ standing }) => standing));
  }
  if (tournament.hasMoves) yield* playedPieces(host, rowId);
  yield ']}\n';
}

/** A piece is a run of short battles, or one long one. */
async function* playedPieces({ db, history }: Host, tournament: number): AsyncGenerator<string> {
  let after = { match: 0, ordinal: 0 };
  async function nextPiece(): Promise<string> {
    const rows = await readPlayed(db, tournament, after, BATTLES_A_SLICE);
    const firstLong = rows.findIndex(isLong);
    const taken = firstLong < 0 ? rows : rows.slice(0, firstLong || 1);
    const last = taken.at(-1);
    if (!last) return '';
    const before = after.match === 0 ? '],"Played":[' : ',';
    after = { match: last.match, ordinal: last.ordinal };
    return before + (await Promise.all(taken.map((row) => history.withMoves(row, 'record', playedText))));
  }
  for (let piece = await nextPiece(); piece; piece = await nextPiece()) yield piece;
}

function playedText({ match, moves, reason, winner, repeats }: PlayedRow): string {
  const Moves = (JSON.parse(moves) as SeatedMove[]).map(([, move]) => move);
  return JSON.stringify({
    Match: match,
    Moves,
    Reason: reason,
    Winner: winner,
    Repeats: repeats ?? undefined,
  });
}
