import type { Player } from './battling.js';
import { Connection } from './connection.js';
import type { Turn } from './race.js';

export interface Client {
  player: Player;
  connection: Connection;
}

/** Gives each player an open connection for as long as `work` takes. */
export async function withClients<T>(
  players: readonly Player[],
  work: (clients: Client[]) => Promise<T>,
): Promise<T> {
  const clients = players.map((player) => ({ player, connection: new Connection(player.url) }));
  try {
    await Promise.all(clients.map(({ connection }) => connection.send({ path: '/' })));
    return await work(clients);
  } finally {
    for (const { connection } of clients) connection.close();
  }
}

/** Waits in the queue, and gives the first Turn. */
export async function meet({ player, connection }: Client, game: string): Promise<Turn> {
  const turn = await connection.json({
    method: 'POST',
    path: `/battles?game=${game}&wait=600`,
    token: player.token,
  });
  player.battles++;
  return turn;
}

/** Has each client `act` again and again while more are wanted, and an even number of times in all, so that nobody waits alone. */
export async function inPairs(
  clients: readonly Client[],
  wantsMore: (soFar: number) => boolean,
  act: (client: Client) => Promise<unknown>,
): Promise<number> {
  let seats = 0;
  await Promise.all(
    clients.map(async (client) => {
      while (seats % 2 === 1 || wantsMore(seats / 2)) {
        seats++;
        await act(client);
      }
    }),
  );
  return seats / 2;
}

/** Plays with one parked request a move, until the end or the move of number `until`. Gives the last Turn. */
export async function play(
  { player, connection }: Client,
  from: Turn,
  until = Number.POSITIVE_INFINITY,
): Promise<Turn> {
  const { token } = player;
  const path = `/battles/${from.Battle}`;
  let turn = from;
  while (!turn.Result && turn.Number < until) {
    const { Number: number, Moves, Seat, ToMove } = turn;
    // Nobody would answer the last move before `until`.
    const wait = number + 1 < until ? 600 : 0;
    turn = await connection.json(
      ToMove === Seat
        ? {
            method: 'POST',
            path: `${path}/moves?wait=${wait}`,
            token,
            body: { Number: number, Move: Moves[number % Moves.length] },
          }
        : { path: `${path}/turn?after=${number}&wait=600`, token },
    );
  }
  return turn;
}
