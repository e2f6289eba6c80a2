// A ladder of bots without a store or a sandbox: the real step, with results that a function makes up.
import { stepBotLadder } from '../../src/contests/rules/bot-ladder.js';
import { FORMAT_VERSION } from '../../src/contests/rules/index.js';
import { seededRoll } from '../../src/games/random.js';

/** Numbers from 0 to 1, and from a normal distribution. */
export function chanceFrom(seed) {
  const roll = seededRoll(seed);
  const random = () => (roll(2 ** 30) + 0.5) / 2 ** 30;
  return {
    roll,
    random,
    normal: () => Math.sqrt(-2 * Math.log(random())) * Math.cos(2 * Math.PI * random()),
  };
}

export class SimulatedLadder {
  lines = [];
  played = 0;
  state;
  #lastId = 0;

  /** @param resultOf Gives `{ winner, scores }` for a battle that the step has wished for. */
  constructor(
    private readonly resultOf,
    { battles = 10, rankBy = 'battles', queueLength = 32, seed = '1', opening = 4 } = {},
  ) {
    const rules = { seed, battles, opening, formatVersion: FORMAT_VERSION, allowsDraws: true };
    this.state = { rules, rankBy, placements: [], waiters: [], rows: [], queueLength };
  }

  send(player) {
    const { state } = this;
    state.waiters = [
      ...state.waiters.filter((one) => one.player !== player),
      { player, digest: `${player}.${++this.#lastId}` },
    ];
  }

  step() {
    const { state } = this;
    const changes = stepBotLadder(state);
    const placed = new Set(changes.placed.map(({ player }) => player));
    const gone = new Set([...changes.counted.map(({ id }) => id), ...changes.needless]);
    state.placements = [...state.placements.filter(({ player }) => !placed.has(player)), ...changes.placed];
    state.waiters = state.waiters
      .filter(({ player }) => !changes.done.includes(player))
      .map((waiter) => (placed.has(waiter.player) ? { ...waiter, digest: undefined } : waiter));
    const added = changes.wishes.map((wish) => {
      const [first, second] = wish.seats;
      return { ...wish, id: ++this.#lastId, first, second, result: null };
    });
    state.rows = [...state.rows.filter(({ id }) => !gone.has(id)), ...added];
    this.lines = changes.lines ?? this.lines;
    return changes;
  }

  /** Plays the waiting battles that `isTaken` picks. */
  play(isTaken = (_row) => true) {
    for (const row of this.state.rows.filter((one) => !one.result && isTaken(one))) {
      row.result = { reason: 'rules', ...this.resultOf(row) };
      this.played++;
    }
  }

  /** As on a server, newcomers go first. */
  runUntil(isDone) {
    for (this.step(); !isDone() && this.state.waiters.length > 0; this.step()) {
      const newcomers = this.state.waiters.filter(({ digest }) => digest).map(({ player }) => player);
      this.play(({ payer }) => newcomers.length === 0 || newcomers.includes(payer));
    }
  }
}
