import { hash, randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import { runSql } from '../../test/support/postgres.js';
import { WAIT_MS } from './clients.js';
import { type Contest, contestVerdict, ladderBreach } from './contest-breaches.js';
import type { Dice } from './dice.js';
import { playOut } from './movers.js';
import { runTournament } from './organising.js';
import { Scorebook } from './scorebook.js';
import type { Stage, Workload } from './workload.js';

const AUTHORS = 4;
const ENTRIES_A_SEASON = 10;
const FORMATS = ['round-robin', 'swiss', 'knockout'];
/** They think a little, so that faults meet battles in play. Each ends in a comment. */
const BOTS = [
  [
    'bot.js',
    'export default ({ moves, roll, fuel }) => { while (fuel() > 0.99); return moves[roll(moves.length)]; }; //',
  ],
  [
    'bot.py',
    'def move(turn):\n  while turn.fuel() > 0.99: pass\n  return turn.moves[turn.roll(len(turn.moves))] #',
  ],
];
const TYPO = 'def move(turn):\n  return turn.mvoes[0] #';
const WAIT = `wait=${WAIT_MS / 1000}`;
/** A file is answered only once a bots' thread has run it. */
const UPLOAD_MS = 30_000;
const UNCOUNTED = `select battle_id as id, public_id as tournament from bot_battles b join tournaments t on t.id = b.tournament_id
  where battle_id is not null and payer = 0`;

/** Ladders of bots that are tried, come, change and leave, and tournaments in which a live player meets bots. Each has a reference. */
export async function contestants(stage: Stage): Promise<Workload> {
  const { journal, clients } = stage;
  const { persist } = clients;
  const [live, ...authors] = await clients.register(
    Array.from({ length: 1 + AUTHORS }, (_, index) => `contestant-${index}`),
  );
  const scorebook = new Scorebook();
  const contests: Contest[] = [];
  const uncounted = new Map<string, string>();

  async function open(dice: Dice, settings: object): Promise<Contest> {
    const body = {
      Id: randomUUID(),
      Name: 'Chaos',
      Game: 'connect4',
      Format: dice.pick(FORMATS),
      ReferenceBattles: 4,
      ...settings,
    };
    await persist(dice, { player: 'admin', method: 'POST', path: '/tournaments', body });
    const path = `/tournaments/${body.Id}`;
    await sendFile(dice, 'admin', `${path}/references/pass.js`, BOTS[0][1]);
    return { path, bots: new Map(), unsureBots: new Set(), submitted: new Map() };
  }

  /** No two files are alike. Each of them loads, so none may be refused. */
  async function sendFile(dice: Dice, player: string, path: string, source: string) {
    const body = Buffer.from(`${source} ${randomUUID()}`);
    const { told, text, wasUnknown } = await persist(dice, {
      player,
      method: 'PUT',
      path,
      body,
      waitMs: UPLOAD_MS,
    });
    if (told !== 'done') throw new Error(`${path} was refused: ${text}`);
    return { sha256: hash('sha256', body), text, wasUnknown };
  }

  async function submit(dice: Dice, contest: Contest, player: string, [file, source]: string[]) {
    const sent = await sendFile(dice, player, `${contest.path}/bot/${file}`, source);
    contest.submitted.set(sent.sha256, { player, isSound: source !== TYPO });
    return sent;
  }

  async function tryBot(dice: Dice, contest: Contest, player: string): Promise<void> {
    const [file, source] = dice.pick(BOTS);
    const { text = '' } = await sendFile(dice, player, `${contest.path}/try/${file}?against=pass`, source);
    const faults = JSON.parse(text).map(({ Fault }: { Fault: string | null }) => Fault);
    if (!isDeepStrictEqual(faults, [null, null]))
      journal.breaches.push(`${contest.path}: a sound try gave ${text}`);
  }

  async function sendBot(dice: Dice, contest: Contest, player: string): Promise<void> {
    const { sha256, wasUnknown } = await submit(dice, contest, player, dice.pick(BOTS));
    contest.bots.set(player, sha256);
    if (wasUnknown) contest.unsureBots.add(sha256);
  }

  async function season(dice: Dice): Promise<void> {
    const contest = await open(dice, { Ladder: true, Battles: 2 });
    const call = (player: string, method: string, part: string) =>
      persist(dice, { player, method, path: `${contest.path}/${part}`, waitMs: WAIT_MS });
    let mayStillLeave = false;
    for (let entries = 0; entries < ENTRIES_A_SEASON; entries++) {
      const author = dice.pick(authors);
      if (dice.below(5) > 0) await sendBot(dice, contest, author);
      else mayStillLeave = (await call(author, 'DELETE', 'entry')).wasUnknown || mayStillLeave;
      if (dice.below(4) === 0) await tryBot(dice, contest, author);
      const { Faults = [] } =
        dice.below(2) > 0 ? JSON.parse((await call(author, 'GET', `entry?${WAIT}`)).text ?? '') : {};
      if (Faults.length > 0)
        journal.breaches.push(`${contest.path}: a sound bot has a fault: ${Faults[0].Reason}`);
      const read = async (path: string) =>
        JSON.parse((await persist(dice, { player: author, method: 'GET', path })).text ?? '');
      const [before, table, after] = [
        await read(contest.path),
        await read(`${contest.path}/standings`),
        await read(contest.path),
      ];
      const breach = ladderBreach(table, before.Pending === 0 && before.Revision === after.Revision);
      if (breach) journal.breaches.push(`${contest.path}: ${breach}`);
    }
    for (const author of authors) await sendBot(dice, contest, author);
    // The start must wait for its trial, and go on with the bot before it.
    await submit(dice, contest, dice.pick(authors), ['bot.py', TYPO]);
    await runTournament(clients, dice, contest.path);
    contests.push({ ...contest, mayStillLeave });
  }

  async function cup(dice: Dice): Promise<void> {
    const contest = await open(dice, { Clock: { Seconds: 600, Increment: 0 } });
    for (const author of authors.slice(dice.below(AUTHORS))) await sendBot(dice, contest, author);
    await persist(dice, { player: live, method: 'PUT', path: `${contest.path}/entry` });
    contest.bots.set(live, undefined);
    let isOver = false;
    async function playLive() {
      while (!isOver) {
        const call = { player: live, method: 'GET', path: `/turns?${WAIT}`, waitMs: WAIT_MS };
        const [first] = JSON.parse((await persist(dice, call)).text ?? '');
        if (first) await playOut(stage, scorebook, { dice, player: live, first });
      }
    }
    const running = runTournament(clients, dice, contest.path).finally(() => {
      isOver = true;
    });
    await Promise.all([running, playLive()]);
    contests.push(contest);
  }

  /** Notes the battles that are stored and not yet counted, which no fault may lose. */
  async function watchQueue(): Promise<void> {
    await sleep(20);
    const rows = await runSql(stage.cluster.postgres.url, UNCOUNTED).catch(() => []);
    for (const { id, tournament } of rows) uncounted.set(id, `/tournaments/${tournament}`);
  }

  return {
    kinds: [],
    actors: [season, cup, watchQueue],
    verdict: () => contestVerdict(stage, contests, scorebook, uncounted),
  };
}
