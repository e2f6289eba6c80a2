import { exampleEntry } from '../../dist/api/openapi-games.js';
import { battle, type Player } from '../support/battling.js';
import { type Answer, type Connection, codeOf, connected } from '../support/connection.js';
import { type Recorder, unexpected } from '../support/recorder.js';

export const CARD_GAME = 'mtcg';

/** The game under load, as the server describes it. */
export interface LoadedGame {
  name: string;
  entry(): unknown;
  hasMoves: boolean;
  mayBeUnrated: boolean;
}

export interface Asking {
  game: LoadedGame;
  wait: number;
  /** Whether finding no rival is fine, because the others may have stopped. */
  mayBeAlone(): boolean;
}

const anyOf = <T>(items: readonly T[]) => items[Math.floor(Math.random() * items.length)];

/** Throws, with the remedy, if the server lacks the game, or if the game needs an entry and there is none. */
export function findGame(url: string, name: string, entries: unknown[]): Promise<LoadedGame> {
  return connected(url, async (connection) => {
    const games = await connection.json({ path: '/games' });
    const found = games.find(({ Name }) => Name === name);
    if (!found) {
      const names = games.map(({ Name }) => Name).join(', ');
      throw new Error(`The server has no game "${name}", only ${names}. Load its plugin with --plugin.`);
    }
    if (!found.Entry && entries.length > 0) throw new Error(`${name} takes no entry, so leave out --entry.`);
    const choices = entries.length > 0 ? entries : [exampleEntry({ entrySchema: found.Entry ?? undefined })];
    if (found.Entry && choices[0] === undefined)
      throw new Error(`${name} needs an entry, and its schema has no example. Give one with --entry JSON.`);
    const { Limits } = await connection.json({ path: '/' });
    return {
      name,
      entry: () => anyOf(choices),
      hasMoves: found.Moves,
      mayBeUnrated: Limits.RatedPerPair !== null,
    };
  });
}

/** One whole battle. */
export function fight(recorder: Recorder, connection: Connection, player: Player, asking: Asking) {
  const { game, wait, mayBeAlone } = asking;
  return game.hasMoves
    ? playByChance(recorder, connection, player, asking)
    : battle(recorder, connection, player, { game, query: `wait=${wait}`, mayBeAlone });
}

/** Makes any of the legal moves, with one parked request for each. */
async function playByChance(
  recorder: Recorder,
  connection: Connection,
  player: Player,
  { game, wait, mayBeAlone }: Asking,
): Promise<void> {
  const { name, token } = player;
  function faultOf(answer: Answer): string | undefined {
    if (codeOf(answer) === 'no_opponent' && mayBeAlone()) return 'ignore';
    const { Players, Seat } = answer.status < 300 ? JSON.parse(answer.body) : { Players: [], Seat: 0 };
    return Players[Seat] === name ? undefined : unexpected(answer);
  }
  async function turnAfter(operation: string, path: string, body?: object) {
    const call = { method: body ? 'POST' : 'GET', path, token, body };
    const answer = await recorder.call(operation, connection, call, faultOf);
    return answer && JSON.parse(answer.body);
  }

  let turn = await turnAfter('POST /battles', `/battles?game=${game.name}&wait=${wait}`, {
    Entry: game.entry(),
  });
  if (!turn) return;
  player.battles++;
  const path = `/battles/${turn.Battle}`;
  while (turn && !turn.Result) {
    if (turn.ToMove !== turn.Seat) {
      turn = await turnAfter('GET /battles/{id}/turn', `${path}/turn?after=${turn.Number}&wait=600`);
    } else if (turn.Moves) {
      const body = { Number: turn.Number, Move: anyOf(turn.Moves) };
      turn = await turnAfter('POST /battles/{id}/moves', `${path}/moves?wait=600`, body);
    } else {
      recorder.fail(`${game.name} lists no legal moves, so the load test cannot play it`);
      turn = undefined;
    }
  }
  // Or the rival would wait until this player's clock has run out.
  if (!turn) await connection.send({ method: 'POST', path: `${path}/resign`, token });
  if (game.mayBeUnrated && !(await connection.json({ path: `${path}?format=json`, token })).Rated)
    player.unrated = (player.unrated ?? 0) + 1;
}
