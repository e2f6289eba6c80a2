import type { Clock, Pair, Side } from '../games/game.js';
import type { Rules } from '../games/game-list.js';
import type { Ending, Sight } from '../games/moves/types.js';
import { mapPair } from '../games/sides.js';
import { PlayFailed, UserError } from '../lib/errors.js';
import type { Source } from '../sandbox/languages.js';
import { MIB } from '../sandbox/limits.js';
import type { BotPlay } from '../workers/bots/jobs.js';
import type { BattlePool } from '../workers/pool.js';
import type { PlayedBattle, Turned, TurnJob } from '../workers/tasks.js';
import type { Terminal } from './play-human.js';

/** Every sight is made for every turn, so that the author meets a fault in one before a player does. */
const VIEWERS = [0, 1, null] as const;
/** A bot's author sees all that it prints, short of what would fill the memory. */
const maxOutputBytes = 16 * MIB;

export interface LocalPlayer {
  name: string;
  kind: 'human' | 'computer' | 'bot';
  /** Only a bot has one. */
  source: Source | null;
  entry: object;
}

export interface Table {
  pool: BattlePool;
  rules: Rules;
  botClock: Clock;
  terminal: Terminal;
}

export type Played = Pick<PlayedBattle, 'winner' | 'scores' | 'log'> &
  Pick<BotPlay, 'fault' | 'outputs' | 'instructions'>;

/** One battle with moves, through the same threads and tasks as on a server. */
export async function playBattle(
  { pool, rules, botClock, terminal }: Table,
  players: Pair<LocalPlayer>,
  seed: string,
): Promise<Played> {
  const names = mapPair(players, ({ name }) => name);
  const entries = mapPair(players, ({ entry }) => entry);
  const sources = mapPair(players, ({ source }) => source);
  const moves: string[] = [];
  let bots: BotPlay = { moves: [], outputs: ['', ''], instructions: [0, 0] };
  const turn = (job: Pick<TurnJob, 'from' | 'move'>) =>
    pool.turn({ rules, seed, viewers: VIEWERS, ...job }, 0);

  async function advance({ position: from, sights }: Turned): Promise<Turned> {
    const seat = from.toMove as Side;
    const { kind, name } = players[seat];
    if (kind === 'bot') {
      const job = { rules, seed, entries, sources, botClock, maxOutputBytes };
      const readJob = async (firstNumber: number) => ({ ...job, moves: moves.slice(firstNumber - 1) });
      bots = (await pool.bots.answer({ owner: 0, battle: seed, number: from.number, readJob })) as BotPlay;
      const made = bots.moves.map(([, move]) => move);
      moves.push(...made);
      const { position } = await pool.replay({ ...rules, seed }, from, made, 0);
      return (await turn({ from: position })) as Turned;
    }
    const after = await (kind === 'human'
      ? terminal.move(name, from.number, sights[seat] as Sight, (move) => turn({ from, move }))
      : (turn({ from, move: null }) as Promise<Turned>));
    moves.push(after.move as string);
    return after;
  }

  try {
    let now = (await turn({ from: entries })) as Turned;
    while (!now.ending && !bots.result) now = await advance(now);
    // The log has the spectator's sight, and a person may know more.
    for (const [seat, sight] of now.sights.entries())
      if (players[seat]?.kind === 'human' && sight.view !== now.sights.at(-1)?.view) terminal.show(sight);
    const course = {
      ...((now.ending ?? bots.result) as Ending),
      moves,
    };
    const runsPlugins = rules.plugins.length > 0;
    const job = { ...rules, names, entries, seed, course, runsPlugins, wantsLog: true, wantsRounds: false };
    return {
      ...(await pool.play(job)),
      fault: bots.fault,
      outputs: bots.outputs,
      instructions: bots.instructions,
    };
  } catch (error) {
    if (!(error instanceof PlayFailed)) throw error;
    throw new UserError(`${rules.game} failed with ${names[0]} first and --seed ${seed}: ${error.message}`);
  }
}
