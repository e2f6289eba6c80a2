// Runs the real queue on a fake clock, beside first come, first served (a patience of 0).
// Usage: npm run simulate [-- SEED]
import { type Entry, Queue } from '../../dist/matchmaking/queue/queue.js';
import { seededRandom } from './random.js';

const SEED = Number(process.argv[2] ?? 1);
const PATIENCE_MS = 1000;
const ARRIVALS = 100_000;
const LOOP_MS = 30_000;
const MEAN_BATTLE_MS = 20;

/** A queue whose ticks come as its clock is moved forward, and a record of its pairs. */
class Simulation {
  nowMs = 0;
  readonly gaps: number[] = [];
  readonly waitsMs: number[] = [];
  /** Tickets that were past the patience at a moment when another player was waiting. */
  starved = 0;
  readonly #queue: Queue<Entry>;
  #nextTickMs = 0;
  /** Since when two or more have been waiting. No player here has two tickets. */
  #companySinceMs = 0;

  constructor(patienceMs: number, onPaired: (ticket: Entry) => void = () => {}) {
    this.#queue = new Queue(patienceMs, (older, newer) => {
      this.gaps.push(Math.abs(older.rating - newer.rating));
      for (const ticket of [older, newer]) {
        this.waitsMs.push(this.nowMs - ticket.joinedAtMs);
        if (this.nowMs > Math.max(ticket.joinedAtMs + PATIENCE_MS, this.#companySinceMs)) this.starved++;
        onPaired(ticket);
      }
    });
  }

  advanceTo(timeMs: number): void {
    const { tickMs } = this.#queue;
    for (; this.#nextTickMs <= timeMs; this.#nextTickMs += tickMs) {
      this.nowMs = this.#nextTickMs;
      if (this.#queue.size > 0) this.#queue.tick(this.nowMs);
    }
    this.nowMs = timeMs;
  }

  join(player: number, rating: number): void {
    if (this.#queue.size === 1) this.#companySinceMs = this.nowMs;
    this.#queue.join({ lane: 'mtcg', player, rating, joinedAtMs: this.nowMs });
  }
}

/** New players arrive at random, and each plays once. */
function arrivals(patienceMs: number, perSecond: number): Simulation {
  const random = seededRandom(SEED);
  const simulation = new Simulation(patienceMs);
  for (let player = 0; player < ARRIVALS; player++) {
    simulation.advanceTo(simulation.nowMs + random.exponential(1000 / perSecond));
    simulation.join(player, random.rating());
  }
  // A starved ticket is counted when it is paired, so give the last ones time.
  simulation.advanceTo(simulation.nowMs + 100 * PATIENCE_MS);
  return simulation;
}

/** Players spread evenly from 500 to 2,500 points, each of whom joins again after every battle. */
function loop(patienceMs: number, players: number): Simulation {
  const random = seededRandom(SEED);
  const backAtMs = Array.from({ length: players }, () => 0);
  const simulation = new Simulation(patienceMs, ({ player }) => {
    backAtMs[player] = simulation.nowMs + MEAN_BATTLE_MS * (0.5 + random.uniform());
  });
  while (simulation.nowMs < LOOP_MS) {
    const nextMs = Math.min(...backAtMs);
    // Small steps, since a tick on the way may send someone back sooner.
    simulation.advanceTo(Math.min(nextMs, simulation.nowMs + 1));
    if (simulation.nowMs < nextMs) continue;
    const player = backAtMs.indexOf(nextMs);
    backAtMs[player] = Number.POSITIVE_INFINITY;
    simulation.join(player, 500 + (2000 * player) / (players - 1));
  }
  return simulation;
}

const mean = (values: number[]) => values.reduce((sum, value) => sum + value, 0) / values.length;
const longest = (values: number[]) => values.reduce((most, value) => Math.max(most, value));
const round = (value: number) => Number(value.toFixed(1));

function check(holds: boolean, claim: string): void {
  console.log(`${holds ? 'ok  ' : 'FAIL'} ${claim}`);
  if (!holds) process.exitCode = 1;
}

console.log(`Seed ${SEED}, patience ${PATIENCE_MS} ms. FCFS is first come, first served.\n`);

const rates = [0.1, 1, 10, 100, 1000].map((perSecond) => {
  const [ours, fcfs] = [arrivals(PATIENCE_MS, perSecond), arrivals(0, perSecond)];
  return {
    'arrivals/s': perSecond,
    gap: round(mean(ours.gaps)),
    'FCFS gap': round(mean(fcfs.gaps)),
    'wait ms': round(mean(ours.waitsMs)),
    'FCFS wait ms': round(mean(fcfs.waitsMs)),
    'longest ms': Math.round(longest(ours.waitsMs)),
    'FCFS longest ms': Math.round(longest(fcfs.waitsMs)),
    starved: ours.starved,
  };
});
console.table(rates);

const loops = [2, 4, 16, 64].map((players) => {
  const [ours, fcfs] = [loop(PATIENCE_MS, players), loop(0, players)];
  return {
    players,
    battles: ours.gaps.length,
    'FCFS battles': fcfs.gaps.length,
    'lost %': round(100 * (1 - ours.gaps.length / fcfs.gaps.length)),
    // In a pair made at once, the newer ticket has not waited.
    'pairs made at once': ours.waitsMs.filter((waitMs, index) => index % 2 === 1 && waitMs === 0).length,
    gap: round(mean(ours.gaps)),
    'FCFS gap': round(mean(fcfs.gaps)),
  };
});
console.table(loops);

check(
  rates.some((row) => row['arrivals/s'] === 100 && row.gap <= row['FCFS gap'] / 5),
  'at 100 arrivals a second the gap is at most a fifth of FCFS',
);
check(
  rates.every((row) => row.starved === 0),
  'no ticket waits past the patience while another player is waiting',
);
check(
  loops.some((row) => row.players === 2 && row.battles > 0 && row['pairs made at once'] === row.battles),
  'two far-apart players in a loop are paired at once, every time',
);
check(
  loops.every((row) => row['lost %'] <= 15),
  'no loop loses more than 15% of its battles',
);
