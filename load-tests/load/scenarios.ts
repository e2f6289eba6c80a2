import { everyoneLoops, type Player } from '../support/battling.js';
import { connected } from '../support/connection.js';
import { parkInWaves } from '../support/parking.js';
import { type OperationFigures, Recorder, unexpected } from '../support/recorder.js';
import { figure, withProgress } from '../support/text.js';
import { fight, type LoadedGame } from './game.js';
import { mixedDay } from './mixed-day.js';

/** On these the parked requests get their rival. */
export const RELEASING_CONNECTIONS = 64;

export interface Plan {
  seconds: number;
  parked: number;
  game: LoadedGame;
}

export interface ScenarioResult {
  scenario: string;
  description: string;
  seconds: number;
  battlesPerSecond: number;
  operations: OperationFigures[];
  errors: Record<string, number>;
}

interface Scenario {
  describe(players: number, plan: Plan): string;
  /** Calls `startClock` when the part to be measured begins. */
  run(startClock: () => Recorder, players: readonly Player[], plan: Plan): Promise<void>;
}

export const SCENARIOS: Record<string, Scenario> = {
  battles: {
    describe: (players, { game }) => `${players} players battle in ${game.name} without a pause`,
    run(startClock, players, { game }) {
      const recorder = startClock();
      const asking = { game, wait: 2, mayBeAlone: () => !recorder.isRunning };
      return everyoneLoops(recorder, players, (connection, player) =>
        fight(recorder, connection, player, asking),
      );
    },
  },
  mixed: {
    describe: (players) => `${players} players battle, browse and trade`,
    run: (startClock, players) => mixedDay(startClock(), players),
  },
  parked: {
    describe: (_, { parked }) =>
      `one player keeps ${figure(parked)} battle requests parked while the others read; then each gets its battle`,
    run: parkedConnections,
  },
};

async function parkedConnections(
  startClock: () => Recorder,
  players: readonly Player[],
  plan: Plan,
): Promise<void> {
  const [waiter, rival] = players;
  // Its span is over before it starts: these answers are checked, and their long waits are no latencies.
  const untimed = new Recorder(0);
  const ask = (player: Player, connection, wait: number) =>
    fight(untimed, connection, player, { game: plan.game, wait, mayBeAlone: () => false });
  const parked: Promise<void>[] = [];
  await parkInWaves(waiter.url, plan.parked, () => {
    parked.push(connected(waiter.url, (connection) => ask(waiter, connection, 600)));
  });

  const recorder = startClock();
  await everyoneLoops(recorder, players.slice(1), (connection, { token }) =>
    recorder.call('GET /cards', connection, { path: '/cards', token }, (answer) =>
      answer.status === 200 ? undefined : unexpected(answer),
    ),
  );

  let left = plan.parked;
  const release = () =>
    connected(waiter.url, async (connection) => {
      while (left-- > 0) await ask(rival, connection, 5);
    });
  await Promise.all(Array.from({ length: RELEASING_CONNECTIONS }, release));
  await Promise.all(parked);
  for (const [fault, count] of untimed.errors) recorder.errors.set(fault, count);
}

export async function runScenario(
  scenario: string,
  players: readonly Player[],
  plan: Plan,
  signal: AbortSignal,
): Promise<ScenarioResult> {
  const { describe, run } = SCENARIOS[scenario];
  let recorder = new Recorder(0);
  const startClock = () => {
    recorder = new Recorder(signal.aborted ? 0 : plan.seconds);
    return recorder;
  };
  signal.addEventListener('abort', () => recorder.stop());
  const progress = () => {
    const answers = recorder.figures().reduce((sum, operation) => sum + operation.answers, 0);
    return `${scenario}: ${Math.floor(recorder.seconds)} of ${plan.seconds} s, ${figure(answers)} answers`;
  };
  await withProgress(progress, run(startClock, players, plan));
  await checkStats(recorder, players, plan);

  const operations = recorder.figures().sort((one, other) => other.answers - one.answers);
  const logs = operations.filter(({ operation }) => /^POST \/battles(?!\/)/.test(operation));
  return {
    scenario,
    description: describe(players.length, plan),
    seconds: recorder.seconds,
    battlesPerSecond: logs.reduce((sum, { perSecond }) => sum + perSecond, 0) / 2,
    operations,
    errors: Object.fromEntries(recorder.errors),
  };
}

/** What the server has counted for each player must be what that player was told. */
function checkStats(recorder: Recorder, players: readonly Player[], plan: Plan): Promise<void> {
  return connected(players[0].url, async (connection) => {
    for (const { token, battles, unrated = 0 } of players) {
      let games = 0;
      for (const game of new Set([plan.game.name, 'war']))
        games += (await connection.json({ path: `/stats?game=${game}`, token })).Games;
      if (games !== battles - unrated) recorder.fail("a player's stats differ from the battles answered");
    }
  });
}
