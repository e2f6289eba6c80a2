import { randomUUID } from 'node:crypto';
import { cardBreaches } from './card-breaches.js';
import { WAIT_MS } from './clients.js';
import { type Dice, diceFor } from './dice.js';
import type { Call } from './journal.js';
import { runTournament } from './organising.js';
import type { Stage, Workload } from './workload.js';

const PLAYERS = 14;
const TRADERS = 4;
const ORGANISERS = 2;
/** The last players battle without keys, as the course's clients do. */
const UNKEYED_PLAYERS = 2;

/** Registers players with decks. The first two are friends. */
async function enrol({ must, register }: Stage['clients']): Promise<string[]> {
  const players = await register(Array.from({ length: PLAYERS }, (_, index) => `player-${index}`));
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

/** Players of games that play themselves, who read their events while traders and organisers act for them too. */
export async function cardPlayers({ cluster, journal, clients, seed }: Stage): Promise<Workload> {
  const { send, persist, keyedBattle } = clients;
  const players = await enrol(clients);
  let lastAmount = 0;

  async function battle(dice: Dice, index: number) {
    const player = players[index];
    const friend = index < 2 && players[1 - index];
    const game = friend ? 'mtcg' : dice.pick(['mtcg', 'war'] as const);
    const path = `/battles?game=${game}&wait=${WAIT_MS / 1000}${friend ? `&opponent=${friend}` : ''}`;
    const idempotencyKey = index < PLAYERS - UNKEYED_PLAYERS ? randomUUID() : undefined;
    const call = { player, method: 'POST', path, waitMs: WAIT_MS, idempotencyKey };
    const answer = await (idempotencyKey ? keyedBattle : send)(dice, call);
    journal.battles.push({
      ...answer,
      kind: friend ? 'challenge' : game,
      key: `${player} ${game}`,
      idempotencyKey,
    });
  }

  /** Half of these carry a key, and are repeated until their fate is known. */
  async function pay(dice: Dice, kind: string, key: string, call: Omit<Call, 'method'>) {
    const idempotencyKey = dice.below(2) === 0 ? randomUUID() : undefined;
    const answer = await (idempotencyKey ? persist : send)(dice, { ...call, method: 'POST', idempotencyKey });
    journal.payments.push({ ...answer, kind, key: `${kind} ${key}` });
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
    journal.tournaments.set(Id, { entrants, failures: await runTournament(clients, dice, path) });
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

  return {
    kinds: ['mtcg', 'war', 'challenge', 'package', 'topup', 'sale', 'swap'],
    actors: [
      ...players.map((_, index) => (dice: Dice) => battle(dice, index)),
      ...players.map((player) => (dice: Dice) => readEvents(dice, player, WAIT_MS)),
      ...Array(ORGANISERS).fill(organise),
      ...Array(TRADERS).fill(shop),
    ],
    async verdict() {
      for (const player of players) while ((await readEvents(diceFor(seed, 'end'), player, 0)) > 0);
      const failures = [...journal.tournaments.values()].reduce((sum, { failures }) => sum + failures, 0);
      return {
        breaches: await cardBreaches(cluster, journal),
        summary: [
          `Players read ${[...journal.events.values()].flat().length} events.`,
          `${journal.tournaments.size} tournaments were played again from their records. They had to be started again ${failures} times.`,
        ],
      };
    },
  };
}
