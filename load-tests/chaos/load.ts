import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Cluster } from './cluster.js';
import { type Dice, diceFor } from './dice.js';
import { type Answer, ask, type Call, type Entry, type Journal } from './journal.js';

const PLAYERS = 14;
const TRADERS = 4;
const ORGANISERS = 2;
const WAIT_MS = 1_000;
const LONGEST_PAUSE_MS = 60;
/** The last players battle without keys, as the course's clients do. */
const UNKEYED_PLAYERS = 2;
const MOST_TRIES = 200;

/** Registers players with decks. The first two are friends. */
export async function enrol({ servers }: Cluster): Promise<string[]> {
  async function must(player: string, method: string, path: string, body?: unknown) {
    const { told, text } = await ask(servers[0].process.url, { player, method, path, body });
    if (told !== 'done') throw new Error(`${method} ${path} failed before any fault: ${text}`);
    return JSON.parse(text);
  }
  const players = Array.from({ length: PLAYERS }, (_, index) => `player-${index}`);
  for (const name of ['admin', ...players]) {
    await must(name, 'POST', '/users', { Username: name, Password: randomUUID() });
  }
  for (const player of players) {
    const cards: { Id: string }[] = await must(player, 'POST', '/transactions/packages');
    await must(
      player,
      'PUT',
      '/deck',
      cards.slice(0, 4).map(({ Id }) => Id),
    );
  }
  await must(players[0], 'PUT', `/friends/${players[1]}`);
  await must(players[1], 'PUT', `/friends/${players[0]}`);
  return players;
}

/** Every player battles and reads their events, while traders and organisers act for the same players. Returns a function that stops them all. */
export function startLoad(cluster: Cluster, journal: Journal, players: string[], seed: number) {
  let isStopping = false;
  let lastAmount = 0;

  function send(dice: Dice, call: Call) {
    // A balancer needs a moment to notice a dead server, so some calls go there too.
    const running = cluster.servers.filter(({ isRunning }) => isRunning);
    return journal.send(
      dice.pick(running.length > 0 && dice.below(20) > 0 ? running : cluster.servers),
      call,
    );
  }

  /** Repeats a call on any server, until it is answered with something other than 503. */
  async function persist(dice: Dice, call: Call): Promise<Answer & { wasUnknown: boolean }> {
    let wasUnknown = false;
    for (let tries = 1; tries <= MOST_TRIES; tries++) {
      const answer = await send(dice, call);
      if (answer.told !== 'unknown' && answer.status !== 503) return { ...answer, wasUnknown };
      wasUnknown ||= answer.told === 'unknown';
      journal.retries++;
      await sleep(2 * dice.below(LONGEST_PAUSE_MS) + tries);
    }
    throw new Error(`${call.method} ${call.path} failed ${MOST_TRIES} times.`);
  }

  /** Follows the manual: a refusal after a lost answer is final only once that earlier try is withdrawn. */
  async function keyedBattle(dice: Dice, call: Call): Promise<Answer> {
    let answer = await persist(dice, call);
    while (answer.told === 'refused' && answer.wasUnknown) {
      await persist(dice, { player: call.player, method: 'DELETE', path: '/battles' });
      answer = await persist(dice, { ...call, path: call.path.replace(/wait=\d+/, 'wait=0') });
    }
    return answer;
  }

  async function battle(dice: Dice, index: number) {
    const player = players[index];
    const friend = index < 2 && players[1 - index];
    const game = friend ? 'mtcg' : dice.pick(['mtcg', 'war'] as const);
    const path = `/battles?game=${game}&wait=${WAIT_MS / 1000}${friend ? `&opponent=${friend}` : ''}`;
    const idempotencyKey = index < PLAYERS - UNKEYED_PLAYERS ? randomUUID() : undefined;
    const call = { player, method: 'POST', path, waitMs: WAIT_MS, idempotencyKey };
    const answer = await (idempotencyKey ? keyedBattle : send)(dice, call);
    journal.entries.push({
      ...answer,
      kind: friend ? 'challenge' : game,
      key: `${player} ${game}`,
      idempotencyKey,
    });
  }

  /** Half of these carry a key, and are repeated until their fate is known. */
  async function pay(dice: Dice, kind: Entry['kind'], key: string, call: Omit<Call, 'method'>) {
    const idempotencyKey = dice.below(2) === 0 ? randomUUID() : undefined;
    const answer = await (idempotencyKey ? persist : send)(dice, { ...call, method: 'POST', idempotencyKey });
    journal.entries.push({ ...answer, kind, key: `${kind} ${key}` });
  }

  /** Returns how many new ones there were. */
  async function readEvents(dice: Dice, player: string, waitMs: number): Promise<number> {
    const seen = journal.events.get(player) ?? [];
    const path = `/events?after=${seen.at(-1)?.Id ?? 0}&wait=${waitMs / 1000}`;
    const events = JSON.parse((await persist(dice, { player, method: 'GET', path, waitMs })).text ?? '');
    journal.events.set(player, [...seen, ...events]);
    return events.length;
  }

  /** One tournament after another, of any format, with pauses that spread it over several faults. */
  async function organise(dice: Dice) {
    const Id = randomUUID();
    const path = `/tournaments/${Id}`;
    const Format = dice.pick(['round-robin', 'swiss', 'knockout']);
    const body = {
      Id,
      Name: 'Chaos',
      Format,
      Game: dice.pick(['mtcg', 'war']),
      Battles: 1 + dice.below(99),
      RoundSeconds: dice.below(3) / 2,
    };
    await persist(dice, { player: 'admin', method: 'POST', path: '/tournaments', body });
    const entrants = players.slice(dice.below(PLAYERS - 1));
    for (const player of entrants) await persist(dice, { player, method: 'PUT', path: `${path}/entry` });
    await persist(dice, { player: 'admin', method: 'POST', path: `${path}/start` });
    const watch = { player: 'admin', method: 'GET', path: `${path}?wait=${WAIT_MS / 1000}`, waitMs: WAIT_MS };
    for (let waits = 0; waits < MOST_TRIES; waits++) {
      if (JSON.parse((await persist(dice, watch)).text ?? '').Status !== 'running') break;
    }
    journal.tournaments.set(Id, entrants);
  }

  async function spareCard(dice: Dice, player: string) {
    const { told, text = '' } = await send(dice, { player, method: 'GET', path: '/cards' });
    const cards: { Id: string; Type: string; InDeck: boolean; Deal: string | null }[] =
      told === 'done' ? JSON.parse(text) : [];
    return dice.pick(cards.filter(({ InDeck, Deal }) => !InDeck && !Deal));
  }

  async function trade(dice: Dice, kind: 'sale' | 'swap', player: string) {
    const owner = dice.pick(players.filter((other) => other !== player));
    const offered = await spareCard(dice, owner);
    const payment = kind === 'swap' ? await spareCard(dice, player) : undefined;
    if (!offered || (kind === 'swap' && !payment)) return;
    const Id = randomUUID();
    const terms = payment ? { Type: payment.Type, MinimumDamage: 1 } : { Price: 1 + dice.below(9) };
    const deal = { Id, CardToTrade: offered.Id, ...terms };
    await send(dice, { player: owner, method: 'POST', path: '/tradings', body: deal });
    const body = payment ? { Card: payment.Id } : terms;
    await pay(dice, kind, `${player} ${offered.Id}`, { player, path: `/tradings/${Id}`, body });
  }

  function shop(dice: Dice) {
    const player = dice.pick(players);
    const kind = dice.pick(['package', 'topup', 'sale', 'swap'] as const);
    if (kind === 'package') return pay(dice, kind, player, { player, path: '/transactions/packages' });
    if (kind !== 'topup') return trade(dice, kind, player);
    // No amount comes twice, so each names its row in the ledger.
    const body = { Username: player, Amount: ++lastAmount };
    return pay(dice, kind, `${player} ${body.Amount}`, {
      player: 'admin',
      path: '/transactions/coins',
      body,
    });
  }

  async function repeat(name: string, act: (dice: Dice) => Promise<unknown>) {
    const dice = diceFor(seed, name);
    while (!isStopping) {
      await act(dice);
      await sleep(dice.below(LONGEST_PAUSE_MS));
    }
  }

  const actors = [
    ...players.map((player, index) => repeat(player, (dice) => battle(dice, index))),
    ...players.map((player) => repeat(`${player} reading`, (dice) => readEvents(dice, player, WAIT_MS))),
    ...Array.from({ length: ORGANISERS }, (_, index) => repeat(`organiser-${index}`, organise)),
    ...Array.from({ length: TRADERS }, (_, index) => repeat(`trader-${index}`, shop)),
  ];
  return async () => {
    isStopping = true;
    await Promise.all(actors);
    for (const player of players) while ((await readEvents(diceFor(seed, 'end'), player, 0)) > 0);
  };
}
