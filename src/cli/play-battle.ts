import { randomUUID } from 'node:crypto';
import type { PairedSetup } from '../contests/rules/pairs.js';
import type { Clock, Pair, Side } from '../games/game.js';
import type { Rules } from '../games/game-list.js';
import { drawOpening } from '../games/moves/opening.js';
import type { Ending, MoveGame, Sight } from '../games/moves/types.js';
import { mapPair } from '../games/sides.js';
import { PlayFailed, UserError } from '../lib/errors.js';
import type { Source } from '../sandbox/languages.js';
import type { BotPlay } from '../workers/bots/jobs.js';
import type { BattlePool } from '../workers/pool.js';
import type { PlayedBattle, Turned, TurnJob } from '../workers/tasks.js';
import { LOCAL_OUTPUT_BYTES } from './local-bots.js';
import { asOnServer } from './play-entries.js';
import type { Terminal } from './play-human.js';

/** Every sight is made for every turn, so that the author meets a fault in one before a player does. */
const VIEWERS = [0, 1, null] as const;

export interface LocalPlayer {
  name: string;
  kind: 'human' | 'computer' | 'bot';
  /** Only a bot has one. */
  source: Source | null;
  entry: object;
}

export interface Table {
  pool: BattlePool;
  game: MoveGame;
  rules: Rules;
  botClock: Clock;
  terminal: Terminal;
}

export type Played = Pick<PlayedBattle, 'winner' | 'scores' | 'log' | 'checksum'> &
  Pick<Ending, 'reason'> &
  Pick<BotPlay, 'moves' | 'opening' | 'fault' | 'period' | 'outputs' | 'instructions'>;

/** One battle with moves, through the same threads and tasks as on a server. */
export async function playBattle(
  { pool, game, rules, botClock, terminal }: Table,
  players: Pair<LocalPlayer>,
  { seed, opening, isReturn }: Omit<PairedSetup, 'seats'>,
): Promise<Played> {
  const names = mapPair(players, ({ name }) => name);
  const entries = mapPair(players, ({ entry }) => entry);
  const sources = mapPair(players, ({ source }) => source);
  const botJob = {
    rules,
    seed,
    entries,
    sources,
    botClock,
    maxOutputBytes: LOCAL_OUTPUT_BYTES,
    opening,
    isReturn,
  };
  const battle = randomUUID();
  const moves: BotPlay['moves'] = [];
  const texts = () => moves.map(([, move]) => move);
  let bots: BotPlay = { moves: [], opening: 0, outputs: ['', ''], instructions: [0, 0] };
  const turn = (job: Pick<TurnJob, 'from' | 'move'>) =>
    pool.turn({ rules, seed, viewers: VIEWERS, ...job }, 0);

  async function advance({ position: from, sights }: Turned, drawn: string | undefined): Promise<Turned> {
    const seat = from.toMove as Side;
    const { kind, name } = players[seat];
    if (kind === 'bot' && !drawn) {
      const readJob = async (firstNumber: number) => ({ ...botJob, moves: texts().slice(firstNumber - 1) });
      const answer = sources.every(Boolean)
        ? pool.bots.playWhole(0, await readJob(1))
        : pool.bots.answer({ owner: battle, battle, number: from.number, readJob });
      bots = (await answer) as BotPlay;
      moves.push(...bots.moves);
      const { position } = await pool.replay({ ...rules, seed }, from, texts().slice(from.number - 1), 0);
      return (await turn({ from: position })) as Turned;
    }
    const after = await (kind === 'human'
      ? terminal.move(name, from.number, sights[seat] as Sight, (move) => turn({ from, move }))
      : (turn({ from, move: drawn ?? null }) as Promise<Turned>));
    moves.push([seat, after.move as string]);
    return after;
  }

  try {
    let now = (await turn({ from: entries })) as Turned;
    const drawn =
      opening && asOnServer(game, 'in its opening', () => drawOpening(game, now.position, seed, opening));
    while (!now.ending && !bots.result) now = await advance(now, drawn?.moves[moves.length]);
    // The log has the spectator's sight, and a person may know more.
    for (const [seat, sight] of now.sights.entries())
      if (players[seat]?.kind === 'human' && sight.view !== now.sights.at(-1)?.view) terminal.show(sight);
    const course = {
      ...((now.ending ?? bots.result) as Ending),
      moves: texts(),
    };
    const runsPlugins = rules.plugins.length > 0;
    const job = { ...rules, names, entries, seed, course, runsPlugins, wantsLog: true, wantsRounds: false };
    return {
      ...(await pool.play(job)),
      reason: course.reason,
      moves,
      opening: drawn?.moves.length ?? 0,
      // The computer's chance is not watched, so only two bots can be known to repeat themselves.
      period: sources.every(Boolean) ? bots.period : undefined,
      fault: bots.fault,
      outputs: bots.outputs,
      instructions: bots.instructions,
    };
  } catch (error) {
    if (!(error instanceof PlayFailed)) throw error;
    throw new UserError(
      `${rules.game} failed with ${names[0]} first${opening?.length ? `, after an opening of ${opening.length} moves,` : ''} and --seed ${seed}: ${error.message}`,
    );
  }
}
