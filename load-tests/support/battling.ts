import { randomUUID } from 'node:crypto';
import { type Answer, Connection, codeOf } from './connection.js';
import { type Recorder, unexpected } from './recorder.js';

export interface Player {
  name: string;
  token: string;
  /** The server that this player calls. */
  url: string;
  /** Battles that this player has been answered. */
  battles: number;
  /** Those of them that were not rated. */
  unrated?: number;
  sendsKeys?: boolean;
  /** A plugin's game to play in place of the card game, and the entry for each battle. */
  game?: { name: string; entry(): unknown };
}

const UNRATED = '\nNot rated.\n';
const LOCATION = /\r\ncontent-location: \/battles\/([\w-]+)/i;

/** A log names its player, and ends with the id that the header gives. */
function isLogOf({ name }: Player, { status, head, body }: Answer): boolean {
  const id = LOCATION.exec(head)?.[1];
  return status === 200 && body.includes(name) && body.endsWith(`${id}\n`);
}

/** One battle. Finding nobody is an error unless `mayBeAlone` says that the others may have stopped. */
export async function battle(
  recorder: Recorder,
  connection: Connection,
  player: Player,
  {
    query = 'wait=2',
    operation = 'POST /battles',
    mayBeAlone = () => !recorder.isRunning,
    game = player.game,
  } = {},
): Promise<void> {
  const idempotencyKey = player.sendsKeys ? randomUUID() : undefined;
  const { token } = player;
  const path = game ? `/battles?${query}&game=${game.name}` : `/battles?${query}`;
  const call = { method: 'POST', path, token, idempotencyKey, body: game && { Entry: game.entry() } };
  const answer = await recorder.call(operation, connection, call, (answer) => {
    if (isLogOf(player, answer)) return undefined;
    return codeOf(answer) === 'no_opponent' && mayBeAlone() ? 'ignore' : unexpected(answer);
  });
  if (!answer) return;
  player.battles++;
  if (answer.body.includes(UNRATED, answer.body.length - 80)) player.unrated = (player.unrated ?? 0) + 1;
}

/** Every player repeats `step` on a connection of their own, until the recorder's time is up. */
export async function everyoneLoops(
  recorder: Recorder,
  players: readonly Player[],
  step: (connection: Connection, player: Player) => Promise<unknown>,
): Promise<void> {
  const connections = players.map(({ url }) => new Connection(url));
  try {
    // Node accepts one connection a turn, so under load the last would wait seconds to be let in.
    await Promise.allSettled(connections.map((connection) => connection.send({ path: '/' })));
    await Promise.all(
      connections.map(async (connection, index) => {
        while (recorder.isRunning) await step(connection, players[index]);
      }),
    );
  } finally {
    for (const connection of connections) connection.close();
  }
}
