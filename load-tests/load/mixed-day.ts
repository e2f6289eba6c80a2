import { battle, everyoneLoops, type Player } from '../support/battling.js';
import { type Call, type Connection, codeOf } from '../support/connection.js';
import { type Recorder, unexpected } from '../support/recorder.js';

interface Turn {
  recorder: Recorder;
  connection: Connection;
  player: Player;
  players: readonly Player[];
}

type Action = (turn: Turn) => Promise<unknown>;

/** Sends one call. Its JSON must pass `isValid`, unless it is refused with one of the `excuses`. */
async function ask(
  { recorder, connection, player }: Turn,
  operation: string,
  call: Call,
  isValid,
  excuses: string[] = [],
) {
  const answer = await recorder.call(operation, connection, { ...call, token: player.token }, (answer) => {
    if (answer.status < 300 && isValid(JSON.parse(answer.body))) return undefined;
    return excuses.includes(codeOf(answer) ?? '') ? 'ignore' : unexpected(answer);
  });
  return answer && JSON.parse(answer.body);
}

const read = (path: string, isValid) => (turn: Turn) =>
  ask(turn, `GET ${path.split('?')[0]}`, { path }, (json) => isValid(json, turn.player));

// The others may all be busy with something else, or waiting in the other game.
const play =
  (game: string) =>
  ({ recorder, connection, player }: Turn) =>
    battle(recorder, connection, player, {
      query: `game=${game}&wait=0.2`,
      operation: `POST /battles (${game})`,
      mayBeAlone: () => true,
    });

const readStack = read('/cards', (cards) => cards.filter((card) => card.InDeck).length === 4);

async function sell(turn: Turn): Promise<void> {
  const spare = (await readStack(turn))?.find((card) => !card.InDeck && card.Deal === null);
  if (!spare) return;
  const call = { method: 'POST', path: '/tradings', body: { CardToTrade: spare.Id, Price: 1 } };
  await ask(turn, 'POST /tradings', call, (deal) => deal.CardToTrade === spare.Id);
}

/** Only from the load test's own players, so that nobody else's coins or cards move. */
async function buy(turn: Turn): Promise<void> {
  const seller = turn.players[Math.floor(Math.random() * turn.players.length)];
  const [deal] = (await read(`/tradings?owner=${seller.name}`, Array.isArray)(turn)) ?? [];
  if (!deal || seller === turn.player) return;
  const call = { method: 'POST', path: `/tradings/${deal.Id}`, body: { Price: deal.Price } };
  await ask(turn, 'POST /tradings/{id}', call, (card) => card.Id === deal.CardToTrade, [
    'unknown_deal',
    'not_enough_coins',
  ]);
}

/** Each action, with how many of every 20 turns it takes. */
const ACTIONS: [number, Action][] = [
  [7, play('mtcg')],
  [1, play('war')],
  [3, readStack],
  [
    2,
    read(
      '/stats?game=mtcg',
      (stats, { name }) => stats.Username === name && stats.Elo === 100 + 3 * stats.Wins - 5 * stats.Losses,
    ),
  ],
  [
    2,
    read('/scoreboard?game=mtcg&around=me&limit=11', (rows, { name }) =>
      rows.some((row) => row.Username === name),
    ),
  ],
  [
    1,
    read('/battles?limit=5', (battles, { name }) =>
      battles.every(({ Players }) => Players.some((seat) => seat.Username === name)),
    ),
  ],
  [
    1,
    read(
      '/transactions?limit=5',
      (entries) => entries.length > 0 && entries.every(({ Balance }) => Balance >= 0),
    ),
  ],
  [1, sell],
  [2, buy],
];

const TURNS = ACTIONS.flatMap(([weight, action]) => Array<Action>(weight).fill(action));

/** Players battle in both games, look at their cards and ranks, and sell cards to each other. */
export function mixedDay(recorder: Recorder, players: readonly Player[]): Promise<void> {
  return everyoneLoops(recorder, players, (connection, player) =>
    TURNS[Math.floor(Math.random() * TURNS.length)]({ recorder, connection, player, players }),
  );
}
