import { hash, randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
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
const WAIT = `wait=${WAIT_MS / 1000}`;
const UNCOUNTED = `select battle_id as id, public_id as tournament from bot_battles b join tournaments t on t.id = b.tournament_id
  where battle_id is not null and payer = 0`;

/** Ladders of bots that come, change and leave, and tournaments in which a live player meets bots. */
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
      ...settings,
    };
    await persist(dice, { player: 'admin', method: 'POST', path: '/tournaments', body });
    return { path: `/tournaments/${body.Id}`, bots: new Map(), unsureBots: new Set() };
  }

  async function sendBot(dice: Dice, contest: Contest, player: string): Promise<void> {
    const [file, source] = dice.pick(BOTS);
    const body = Buffer.from(`${source} ${randomUUID()}`);
    const { told, text, wasUnknown } = await persist(dice, {
      player,
      method: 'PUT',
      path: `${contest.path}/bot/${file}`,
      body,
    });
    if (told !== 'done') throw new Error(`a sound bot was refused: ${text}`);
    contest.bots.set(player, hash('sha256', body));
    if (wasUnknown) contest.unsureBots.add(hash('sha256', body));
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
