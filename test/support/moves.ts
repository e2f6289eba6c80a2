import { expect } from 'vitest';
import { ok, register } from './client.js';
import { pluginFile } from './plugins.js';

/** A plugin whose games count to `Goal` in steps of 1 or 2, and whoever gets there wins, unless their `members` say otherwise. */
export function movesPlugin(membersByName, { name = 'counting', version = '1' } = {}) {
  const games = Object.entries(membersByName).map(
    ([game, members]) => `{ name: '${game}', description: 'On trial.', ...usual, ...{ ${members} } }`,
  );
  return pluginFile(`const usual = {
      start: () => ({ Goal: 10, sum: 0, next: 0 }),
      turn: ({ Goal, sum, next }) => (sum < Goal ? next : null),
      moves: () => [1, 2],
      apply: ({ state, move }) => ({ ...state, sum: state.sum + move, next: 1 - state.next }),
      winner: ({ next }) => 1 - next,
      view: ({ state }) => ({ Sum: state.sum }),
    };
    export default { name: '${name}', version: '${version}', games: [${games}] };`);
}

/** Has two players meet in the queue. Gives the battle's path, and the players and their first Turns by seat. */
export async function meet(one, other, game = 'connect4', bodies = []) {
  const answers = await Promise.all(
    [one, other].map((player, index) => player.post(`/battles?game=${game}`, bodies[index])),
  );
  for (const { status, text } of answers) expect(status, text).toBe(201);
  const bySeat = (pair) => (answers[0].body.Seat === 0 ? pair : pair.toReversed());
  return {
    path: `/battles/${answers[0].body.Battle}`,
    seats: bySeat([one, other]),
    turns: bySeat(answers.map(({ body }) => body)),
  };
}

/** The same for two new players, one on each of the sites. */
export async function meetOn(site, other, game) {
  return meet(await register(site.url), await register(other.url), game);
}

export const move = (player, path, number, Move, query = '') =>
  player.post(`${path}/moves${query}`, { Number: number, Move });

/** Makes these moves in turn, from the first seat's move `from` on. Gives the last Turn. */
export async function playAll({ path, seats }, moves, from = 1) {
  let turn;
  for (const [index, chosen] of moves.entries())
    turn = await ok(move(seats[(from + index - 1) % 2], path, from + index, chosen));
  return turn;
}

/** The first seat wins a battle of connect4 with these. */
export const FOUR_DOWN = [1, 2, 1, 2, 1, 2, 1];

/** Plays a battle to its end as a bot would, with one parked request a move. */
export async function playOut(player, first, choose = ({ Moves }) => Moves[0]) {
  const path = `/battles/${first.Battle}`;
  let turn = first;
  while (!turn.Result) {
    turn = await ok(
      turn.ToMove === turn.Seat
        ? move(player, path, turn.Number, choose(turn), '?wait=600')
        : player.get(`${path}/turn?after=${turn.Number}&wait=600`),
    );
  }
  return turn;
}
