import { randomUUID } from 'node:crypto';
import type { Turn } from '../support/race.js';
import { WAIT_MS } from './clients.js';
import { type Dice, diceFor } from './dice.js';
import type { Answer, Call } from './journal.js';
import { moveVerdict } from './move-breaches.js';
import { Scorebook } from './scorebook.js';
import type { Stage, Workload } from './workload.js';

const PLAYERS = 14;
/** The first ones play the computer. */
const PRACTISING_PLAYERS = 2;
const WAIT = `wait=${WAIT_MS / 1000}`;
/** A battle that takes more requests than this will never end. */
const MOST_STEPS = 500;

/** Players who meet in the queue or take on the computer, in a game with a long clock and in one with a very short one. */
export async function movers(stage: Stage): Promise<Workload> {
  const { journal, clients, seed } = stage;
  const players = await clients.register(Array.from({ length: PLAYERS }, (_, index) => `mover-${index}`));
  const scorebook = new Scorebook();

  async function battle(dice: Dice, player: string) {
    const game = dice.pick(['connect4', 'sprint', 'sprint']);
    const isPractice = players.indexOf(player) < PRACTISING_PLAYERS;
    const idempotencyKey = randomUUID();
    const path = `/battles?game=${game}&${WAIT}${isPractice ? '&computer=now' : ''}`;
    const answer = await clients.keyedBattle(dice, {
      player,
      method: 'POST',
      path,
      waitMs: WAIT_MS,
      idempotencyKey,
    });
    journal.battles.push({
      ...answer,
      kind: isPractice ? 'practice' : game,
      key: `${player} ${game}`,
      idempotencyKey,
    });
    if (answer.told !== 'done') return;
    const first = scorebook.see(answer);
    // Both players roll the same here. They walk away, and the battle has to end with no request from anyone.
    const lastNumber = game === 'sprint' ? 1 + diceFor(seed, first.Battle).below(200) : undefined;
    await playOut(stage, scorebook, { dice, player, first, lastNumber });
  }

  return {
    kinds: ['connect4', 'sprint', 'practice'],
    actors: players.map((player) => (dice) => battle(dice, player)),
    verdict: () => moveVerdict(stage, scorebook),
  };
}

interface Seat {
  dice: Dice;
  player: string;
  first: Turn;
  /** The player leaves on seeing this `Number`. */
  lastNumber?: number;
}

/** Plays one seat of a battle, with each request on any server, and notes all that it is told. */
export async function playOut({ clients }: Stage, scorebook: Scorebook, seat: Seat): Promise<void> {
  const { dice, player, first, lastNumber = Number.POSITIVE_INFINITY } = seat;
  const call = (method: string, path: string, body?: Call['body']) =>
    clients.persist(dice, {
      player,
      method,
      path: `/battles/${first.Battle}/${path}`,
      body,
      waitMs: WAIT_MS,
    });

  async function move(turn: Turn, Move: number): Promise<Answer> {
    const answer = await call('POST', `moves?${WAIT}`, { Number: turn.Number, Move });
    scorebook.noteMove(turn, Move, answer);
    return answer;
  }

  async function act(turn: Turn): Promise<Answer[]> {
    if (turn.ToMove !== turn.Seat) return [await call('GET', `turn?after=${turn.Number}&${WAIT}`)];
    const Move = dice.pick(turn.Moves);
    const whim = dice.below(100);
    if (whim === 0) return [scorebook.noteResignation(turn, await call('POST', 'resign'))];
    // As if the answer were lost, or so slow that the player tries another server, perhaps with another move.
    if (whim < 6) return [await move(turn, Move), await move(turn, Move)];
    if (whim < 16) return Promise.all([move(turn, Move), move(turn, dice.pick(turn.Moves))]);
    return [await move(turn, Move)];
  }

  for (let turn = first, steps = 0; !turn.Result && turn.Number < lastNumber; steps++) {
    if (steps === MOST_STEPS) throw new Error(`battle ${turn.Battle} does not end`);
    const answers = (await act(turn)).filter(({ told }) => told === 'done');
    if (answers.length === 0) answers.push(await call('GET', 'turn'));
    for (const answer of answers) turn = scorebook.see(answer);
  }
}
