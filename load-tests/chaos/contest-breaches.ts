import { replayTournament } from '../../dist/contests/results/replay.js';
import { GameVersions } from '../../dist/games/game-versions.js';
import { runSql } from '../../test/support/postgres.js';
import { ask } from './journal.js';
import { moveLine, type Scorebook } from './scorebook.js';
import type { Stage } from './workload.js';

/** A tournament that has been played, and what its players were told. */
export interface Contest {
  path: string;
  /** The hash of each player's last sound bot. A live player has none. */
  bots: Map<string, string | undefined>;
  /** By their hashes, all the bots whose sending was answered. */
  submitted: Map<string, { player: string; isSound: boolean }>;
  /** Bots that were sent in a request whose answer was lost. Such a request may land after a later bot. */
  unsureBots: Set<string>;
  /** The same for a player's leaving. */
  mayStillLeave?: boolean;
}

type Standing = Record<'Wins' | 'Draws' | 'Losses', number>;

/** Each finished match has two sides, and an idle ladder has finished them all. */
export function ladderBreach(table: Standing[], isIdle: boolean): string | undefined {
  const isWhole = table.every(({ Wins, Draws, Losses }) => Wins + Draws + Losses === table.length - 1);
  const addsUp = table.reduce((sum, { Wins, Losses }) => sum + Wins - Losses, 0) === 0;
  return addsUp && (isWhole || !isIdle) ? undefined : `its table is no round robin: ${JSON.stringify(table)}`;
}

/** @param uncounted The path of each battle's tournament, for those that were seen stored before a step had counted them. */
export async function contestVerdict(
  { cluster }: Stage,
  contests: Contest[],
  scorebook: Scorebook,
  uncounted: Map<string, string>,
) {
  const breaches: string[] = [];
  for (const contest of contests) {
    const call = { player: 'admin', method: 'GET', path: `${contest.path}/record` };
    const { told, text } = await ask(cluster.servers[0].process.url, call);
    const found = told === 'done' ? recordBreaches(contest, text) : [text];
    found.push(...(await submissionBreaches(cluster.postgres.url, contest)));
    breaches.push(...found.map((breach) => `${contest.path}: ${breach}`));
  }
  const battles: { id: string; moves: [number, unknown][] }[] = await runSql(
    cluster.postgres.url,
    'select id, moves::json from battles where tournament_id is not null and match is not null and moves is not null',
  );
  const [counted, settled] = [
    new Set(battles.map(({ id }) => id)),
    contests.filter(({ mayStillLeave }) => !mayStillLeave),
  ];
  for (const [id, path] of uncounted)
    if (!counted.has(id) && settled.some((contest) => contest.path === path))
      breaches.push(`${path}: battle ${id} was finished, and is lost`);
  let answered = 0;
  for (const { id, moves } of battles) {
    const stored = moves.map(([seat, move], index) => moveLine(index + 1, seat, move));
    for (const line of scorebook.sheetOf(id).moves) {
      answered++;
      if (!stored.includes(line)) breaches.push(`battle ${id}: ${line} was answered, and is lost`);
    }
  }
  if (answered === 0) breaches.push('no live player moved against a bot');
  const submissions = contests.reduce((sum, { submitted }) => sum + submitted.size, 0);
  const summary = `${contests.length} contests of bots had ${submissions} submissions and ${battles.length} battles, with ${answered} moves by a live player. ${uncounted.size} were seen waiting to be counted.`;
  return { breaches, summary: [summary] };
}

/** A trial that could change nothing may still be open. */
async function submissionBreaches(url: string, { path, submitted }: Contest): Promise<string[]> {
  const rows: { bot_hash: string; username: string; passed: boolean | null }[] = await runSql(
    url,
    `select bot_hash, username, passed from submissions join players p on p.id = player_id
     where tournament_id = (select id from tournaments where public_id = $1)`,
    [path.split('/').at(-1)],
  );
  return [...submitted].flatMap(([sha256, { player, isSound }]) => {
    const kept = rows.filter(({ bot_hash, username }) => bot_hash === sha256 && username === player);
    if (kept.length === 0) return `a submission of ${player} was answered, and is lost`;
    return kept.some(({ passed }) => passed === !isSound) ? `a trial of ${player} has the wrong verdict` : [];
  });
}

function recordBreaches({ bots, unsureBots, mayStillLeave }: Contest, text: string): string[] {
  const record = JSON.parse(text);
  const entries: { Username: string; Bot?: string }[] = record.Entries;
  const { mismatch } = replayTournament(record, new GameVersions());
  return [
    mismatch,
    ...record.Standings.map(
      ({ Username, Out, References }) =>
        bots.get(Username) && !Out && References.pass === null && `${Username} has not met the reference`,
    ),
    !mayStillLeave && entries.length !== bots.size && `it has ${entries.length} of ${bots.size} players`,
    ...entries.map(
      ({ Username, Bot }) =>
        Bot !== bots.get(Username) && !unsureBots.has(Bot ?? '') && `${Username} did not play their last bot`,
    ),
    !mayStillLeave &&
      record.Played.some(({ Reason }: { Reason: string }) => Reason === 'forfeit' || Reason === 'time') &&
      'a sound bot or a prompt player lost to a fault',
  ].filter((breach) => typeof breach === 'string');
}
