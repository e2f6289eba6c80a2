// Only seeds, entries and moves are stored, so a plugin's version must always play alike. Whenever the plugins' files
// are new to a store, the server plays what is stored again before it listens.
import { hash } from 'node:crypto';
import { inItsDialect } from '../battles/dialects.js';
import { courseOf, OtherOutcome, playAgain } from '../battles/play.js';
import { gameRulesOf, type Host } from '../contests/host.js';
import { readLadderMatches } from '../contests/queries/ladder-entries.js';
import { readMatches } from '../contests/queries/rounds.js';
import { readTournament, type Tournament } from '../contests/queries/tournaments.js';
import { findMatch, replayedBattlesOf } from '../contests/results/match-reports.js';
import type { Battle } from '../db/queries/battles.js';
import { playedWith, readPluginCheck, savePluginCheck } from '../db/queries/plugin-checks.js';
import { readRunning } from '../db/queries/running.js';
import { mapPair } from '../games/sides.js';
import { awakeMs } from '../lib/awake-clock.js';
import { PlayFailed, UserError } from '../lib/errors.js';
import type { PluginSource } from '../workers/tasks.js';

/** The time for a plugin's battles, and as much again for its tournaments. The newest are checked first. */
const CHECK_MS = 15_000;
const MOST_CHECKED = 200_000;
const AT_ONCE = 32;

/** Names what comes out differently now, if anything does. */
type Comparison<Id> = (host: Host, id: Id, endMs: number) => Promise<string | undefined>;

export async function refuseChangedPlugins(host: Host): Promise<void> {
  const { db, pool } = host;
  // One hash covers all plugins, since a file that two of them import is listed with only one.
  const files = hash('sha256', pool.sources.flatMap(({ hashes }) => Object.values(hashes)).join());
  for (const source of pool.sources) {
    const last = await readPluginCheck(db, source.id);
    if (last?.hash === files) continue;
    const plugin = { host, source, isFirst: !last };
    const afterBattle = await check(plugin, 'battles', last?.afterBattle, compareBattle);
    const afterTournament = await check(plugin, 'tournaments', last?.afterTournament, compareTournament);
    await savePluginCheck(db, source.id, { afterBattle, afterTournament, ...last, hash: files });
  }
}

/**
 * Returns the newest id that it could not vouch for. An earlier release may have let the rules change long ago, so the
 * first check of a version refuses only for the newest row.
 */
async function check<Id>(
  { host, source, isFirst }: { host: Host; source: PluginSource; isFirst: boolean },
  table: 'battles' | 'tournaments',
  after: Id | null | undefined,
  compare: Comparison<Id>,
): Promise<Id | null> {
  const ids = await host.db.maintenance('read', (sql) =>
    playedWith(sql, table, source.id, after ?? null, MOST_CHECKED + 1),
  );
  const endMs = awakeMs() + CHECK_MS;
  // The newest is checked alone, so that a changed game is searched through all dialects only once.
  for (let first = 0, size = 1; first < ids.length; first += size, size = table === 'battles' ? AT_ONCE : 1) {
    if (first >= MOST_CHECKED || awakeMs() > endMs) return ids[first] as Id;
    const found = await Promise.all(ids.slice(first, first + size).map((id) => compare(host, id, endMs)));
    const index = found.findIndex(Boolean);
    if (index < 0) continue;
    if (isFirst && first > 0) return ids[first + index] as Id;
    const { Name, Version } = source.id;
    throw new UserError(
      `The plugin ${Name} has changed under its version ${Version}: ${found[index]} now comes out differently. Give ${source.file} a new "version". To keep the old battles readable, load the old file too, before the new one.`,
    );
  }
  return null;
}

async function compareBattle(host: Host, id: string): Promise<string | undefined> {
  const { history, pool } = host;
  const battle = await history.find(id);
  if (!battle || !pool.canPlay(battle)) return undefined;
  const playing = async () =>
    battle.reason === 'running'
      ? catchUp(host, battle)
      : history.withMoves(battle, 'result', (whole) => playAgain(pool, whole));
  return nameIfFailed(playing(), `battle ${id}`);
}

/** Another server may move on meanwhile, so the position is read before the moves. */
async function catchUp({ db, pool, history }: Host, battle: Battle): Promise<unknown> {
  const [stored] = await readRunning(db, [battle.id]);
  const entries = mapPair(battle.players, ({ entry }) => entry);
  return (
    stored &&
    history.withMoves(battle, 'result', (whole) => {
      const moves = courseOf(whole)?.moves.slice(0, stored.number - 1) ?? [];
      return inItsDialect(pool, battle, async (dialect) => {
        const { position } = await pool.replay({ ...battle, dialect }, entries, moves, 0);
        if (position.state !== stored.state) throw new OtherOutcome();
      });
    })
  );
}

/** For a game that plays itself, whose tournaments store no battles. */
async function compareTournament(host: Host, rowId: number, endMs: number): Promise<string | undefined> {
  const { db, pool } = host;
  const tournament = await readTournament(db, rowId);
  if (!tournament || tournament.hasMoves || !pool.canPlay(gameRulesOf(tournament))) return undefined;
  for (let after = 0, size = 1; awakeMs() < endMs; size = AT_ONCE) {
    const matches = await (tournament.stage === 'ladder'
      ? readLadderMatches(db, tournament, after, size)
      : readMatches(db, rowId, after, size));
    const found = await Promise.all(matches.map(({ number }) => compareMatch(host, tournament, number)));
    const last = matches.at(-1);
    if (!last || found.some(Boolean)) return found.find(Boolean);
    after = last.number;
  }
  return undefined;
}

async function compareMatch(host: Host, tournament: Tournament, number: number): Promise<string | undefined> {
  const match = await findMatch(host, tournament, number);
  if (!match) return undefined;
  const id = `${tournament.id}/${number}`;
  const reading = { format: 'json', show: () => '' } as const;
  const playing = inItsDialect(host.pool, { ...gameRulesOf(tournament), id }, async (dialect) => {
    for await (const _ of replayedBattlesOf(host, tournament, match, reading, dialect));
  });
  return nameIfFailed(playing, `match ${number} of tournament ${tournament.id}`);
}

function nameIfFailed(playing: Promise<unknown>, name: string): Promise<string | undefined> {
  return playing.then(
    () => undefined,
    (error: unknown) => {
      if (error instanceof PlayFailed) return name;
      throw error;
    },
  );
}
