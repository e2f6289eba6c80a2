import { battle, everyoneLoops, type Player } from '../support/battling.js';
import { connected } from '../support/connection.js';
import { parkInWaves } from '../support/parking.js';
import { type OperationFigures, Recorder, unexpected } from '../support/recorder.js';
import { figure, withProgress } from '../support/text.js';
import { mixedDay } from './mixed-day.js';

/** On these the parked requests get their rival. */
export const RELEASING_CONNECTIONS = 64;

export interface Plan {
  seconds: number;
  parked: number;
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
    describe: (players) => `${players} players battle without a pause`,
    run(startClock, players) {
      const recorder = startClock();
      return everyoneLoops(recorder, players, (connection, player) => battle(recorder, connection, player));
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
  const fight = (player: Player, connection, query: string) =>
    battle(untimed, connection, player, { query, mayBeAlone: () => false });
  const parked: Promise<void>[] = [];
  await parkInWaves(waiter.url, plan.parked, () => {
    parked.push(connected(waiter.url, (connection) => fight(waiter, connection, 'wait=600')));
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
      while (left-- > 0) await fight(rival, connection, 'wait=5');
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
  await checkStats(recorder, players);

  const operations = recorder.figures().sort((one, other) => other.answers - one.answers);
  const logs = operations.filter(({ operation }) => operation.startsWith('POST /battles'));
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
function checkStats(recorder: Recorder, players: readonly Player[]): Promise<void> {
  return connected(players[0].url, async (connection) => {
    for (const { token, battles, unrated = 0 } of players) {
      let games = 0;
      for (const game of ['mtcg', 'war'])
        games += (await connection.json({ path: `/stats?game=${game}`, token })).Games;
      if (games !== battles - unrated) recorder.fail("a player's stats differ from the battles answered");
    }
  });
}
