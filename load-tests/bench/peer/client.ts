// Speaks Socket.IO's frames itself. boardgame.io's own client runs the game too, and would take the server's cores.
import WebSocket from 'ws';
import { Connection } from '../../support/connection.js';
import { RACE_MOVES } from '../../support/race.js';

const [OPEN, PING, PONG, JOINED, EVENT] = ['0', '2', '3', '40/race,', '42/race,'];
/** It answers a move that it refuses with silence. */
const GIVE_UP_MS = 600_000;

interface State {
  G: { made: number };
  ctx: { currentPlayer: string; gameover?: object };
  _stateID: number;
}

/** One player's WebSocket, which stays open from battle to battle. */
class Seat {
  readonly #socket: WebSocket;
  readonly joined: Promise<void>;
  #onEvent: (name: string, matchId: string, payload: State & { state: State }) => void = () => {};
  #fail: (error: Error) => void = () => {};

  constructor(
    url: string,
    private readonly playerID: string,
  ) {
    this.#socket = new WebSocket(`${url.replace('http', 'ws')}/socket.io/?EIO=4&transport=websocket`);
    this.joined = new Promise((resolve, reject) => {
      this.#fail = reject;
      this.#socket.on('message', (data: Buffer) => {
        const frame = data.toString();
        if (frame.startsWith(EVENT))
          this.#onEvent(...(JSON.parse(frame.slice(EVENT.length)) as [string, string, never]));
        else if (frame === PING) this.#socket.send(PONG);
        else if (frame.startsWith(OPEN)) this.#socket.send(JOINED);
        else if (frame.startsWith(JOINED)) resolve();
      });
    });
    this.#socket.on('error', (error: Error) => this.#fail(error));
    this.#socket.on('close', () =>
      this.#fail(new Error('A connection to boardgame.io ended in mid-battle.')),
    );
  }

  /** Resolves with the first state. */
  sync(matchId: string, credentials: string): Promise<State> {
    return new Promise((resolve, reject) => {
      this.#fail = reject;
      this.#onEvent = (name, _id, payload) => name === 'sync' && resolve(payload.state);
      this.#emit('sync', matchId, this.playerID, credentials, 2);
    });
  }

  /** Resolves with the last state. */
  play(matchId: string, credentials: string, first: State): Promise<State> {
    const { playerID } = this;
    return new Promise((resolve, reject) => {
      const see = (state: State) => {
        if (state.ctx.gameover) return resolve(state);
        if (state.ctx.currentPlayer !== playerID) return;
        const payload = { type: 'add', args: [1 + ((state.G.made + 1) % 3)], playerID, credentials };
        this.#emit('update', { type: 'MAKE_MOVE', payload }, state._stateID, matchId, playerID);
      };
      this.#fail = reject;
      this.#onEvent = (name, _id, state) => name === 'update' && see(state);
      see(first);
    });
  }

  close(): void {
    this.#socket.terminate();
  }

  #emit(...event: unknown[]): void {
    this.#socket.send(EVENT + JSON.stringify(event));
  }
}

async function playBattle(lobby: Connection, seats: Seat[]): Promise<void> {
  const post = (path: string, body: object) =>
    lobby.json({ method: 'POST', path: `/games/race/${path}`, body });
  const { matchID } = await post('create', { numPlayers: 2 });
  const keys: string[] = [];
  // One after the other, since two joins at once can overwrite each other.
  for (const playerID of ['0', '1'])
    keys.push(
      (await post(`${matchID}/join`, { playerID, playerName: `player${playerID}` })).playerCredentials,
    );
  const firsts = await Promise.all(seats.map((seat, index) => seat.sync(matchID, keys[index])));
  for (const last of await Promise.all(
    seats.map((seat, index) => seat.play(matchID, keys[index], firsts[index])),
  ))
    if (last.G.made !== RACE_MOVES)
      throw new Error(`A battle of boardgame.io ended as ${JSON.stringify(last)}`);
}

/** Keeps `atOnce` battles going, starts no more after `seconds`, and plays them all to their end. */
export async function playBattles(url: string, atOnce: number, seconds: number) {
  const tables = Array.from({ length: atOnce }, () => ({
    lobby: new Connection(url),
    seats: [new Seat(url, '0'), new Seat(url, '1')],
  }));
  function closeAll() {
    for (const { lobby, seats } of tables) for (const open of [lobby, ...seats]) open.close();
  }
  const watchdog = setTimeout(closeAll, seconds * 1000 + GIVE_UP_MS);
  try {
    await Promise.all(tables.flatMap(({ seats }) => seats.map(({ joined }) => joined)));
    await Promise.all(tables.map(({ lobby }) => lobby.json({ path: '/games' })));
    const startMs = performance.now();
    const elapsed = () => (performance.now() - startMs) / 1000;
    let battles = 0;
    await Promise.all(
      tables.map(async ({ lobby, seats }) => {
        for (; elapsed() < seconds; battles++) await playBattle(lobby, seats);
      }),
    );
    return { battles, seconds: elapsed() };
  } finally {
    clearTimeout(watchdog);
    closeAll();
  }
}
