import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Cluster } from './cluster.js';
import { type Dice, diceFor } from './dice.js';
import { ask, type Call, type Entry, type Journal } from './journal.js';

const PLAYERS = 14;
const TRADERS = 4;
const WAIT_MS = 1_000;
const LONGEST_PAUSE_MS = 60;
const KEYED_TRIES = 5;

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

/** Every player battles, while traders act for the same players. Returns a function that stops them all. */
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

  async function battle(dice: Dice, index: number) {
    const player = players[index];
    const friend = index < 2 && players[1 - index];
    const game = friend ? 'mtcg' : dice.pick(['mtcg', 'war'] as const);
    const path = `/battles?game=${game}&wait=${WAIT_MS / 1000}${friend ? `&opponent=${friend}` : ''}`;
    const answer = await send(dice, { player, method: 'POST', path, waitMs: WAIT_MS });
    journal.entries.push({ ...answer, kind: friend ? 'challenge' : game, key: `${player} ${game}` });
  }

  /** Half of these carry a key, and are repeated on any server while their fate is unknown. */
  async function pay(dice: Dice, kind: Entry['kind'], key: string, call: Omit<Call, 'method'>) {
    const idempotencyKey = dice.below(2) === 0 ? randomUUID() : undefined;
    const once = () => send(dice, { ...call, method: 'POST', idempotencyKey });
    let answer = await once();
    for (let tries = 1; idempotencyKey && answer.told === 'unknown' && tries < KEYED_TRIES; tries++) {
      const again = await once();
      if (again.status !== 503) answer = again;
    }
    journal.entries.push({ ...answer, kind, key: `${kind} ${key}` });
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

  async function repeat(name: string, act: (dice: Dice) => Promise<void>) {
    const dice = diceFor(seed, name);
    while (!isStopping) {
      await act(dice);
      await sleep(dice.below(LONGEST_PAUSE_MS));
    }
  }

  const actors = [
    ...players.map((player, index) => repeat(player, (dice) => battle(dice, index))),
    ...Array.from({ length: TRADERS }, (_, index) => repeat(`trader-${index}`, shop)),
  ];
  return () => {
    isStopping = true;
    return Promise.all(actors);
  };
}
