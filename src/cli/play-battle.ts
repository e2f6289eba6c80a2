import { randomUUID } from 'node:crypto';
import type { PairedSetup } from '../contests/rules/pairs.js';
import type { Clock, Pair, Side } from '../games/game.js';
import type { Rules } from '../games/game-list.js';
import { drawOpening } from '../games/moves/opening.js';
import type { Ending, MoveGame, Sight } from '../games/moves/types.js';
import { mapPair } from '../games/sides.js';
import { PlayFailed, UserError } from '../lib/errors.js';
import type { Source } from '../sandbox/languages.js';
import type { BotJob, BotPlay } from '../workers/bots/jobs.js';
import type { BotPool } from '../workers/bots/pool.js';
import { succeeded } from '../workers/failure.js';
import { guarded } from '../workers/guards.js';
import type { PlayedBattle, Turned, TurnJob } from '../workers/tasks.js';
import { playTurn } from '../workers/turn.js';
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
  bots: BotPool;
  game: MoveGame;
  rules: Rules;
  botClock: Clock;
  terminal: Terminal;
}

type Ended = Omit<BotPlay, 'result'> & Ending;

export type Played = Ended & Pick<PlayedBattle, 'scores' | 'log' | 'checksum'>;

export const hasHuman = (players: Pair<LocalPlayer>) => players.some(({ kind }) => kind === 'human');

/** Does here what a server's thread would do, under the same guards. */
export const guardedTurn = (game: MoveGame, job: TurnJob) => succeeded(guarded(() => playTurn(game, job)));

/** One battle with moves. */
export async function playBattle(
  table: Table,
  players: Pair<LocalPlayer>,
  { seed, opening, isReturn }: Omit<PairedSetup, 'seats'>,
  { wantsLog }: { wantsLog: boolean },
): Promise<Played> {
  const { bots, game, rules, botClock } = table;
  const entries = mapPair(players, ({ entry }) => entry);
  const sources = mapPair(players, ({ source }) => source);
  const limits = { botClock, maxOutputBytes: LOCAL_OUTPUT_BYTES };
  const job = { rules, seed, entries, sources, opening, isReturn, moves: [], ...limits };

  function withLog(ended: Ended): Played {
    const seats = mapPair(players, ({ name, entry }) => ({ Username: name, ...entry }));
    const moves = ended.moves.map(([, move]) => JSON.parse(move));
    function replay() {
      const { scores, checksum, log } = game.replay(seats, seed, { ...ended, moves });
      return { ...ended, scores, checksum, log: log() };
    }
    return succeeded(guarded(replay, moves.length));
  }

  try {
    if (hasHuman(players) || !sources.some(Boolean)) return withLog(await playInTurns(table, players, job));
    const computerSeat = ([0, 1] as const).find((seat) => !sources[seat]);
    const { result, ...play } = (await bots.playWhole(0, { ...job, computerSeat })) as Required<BotPlay>;
    return wantsLog ? withLog({ ...play, ...result }) : { ...play, ...result, log: '' };
  } catch (error) {
    if (!(error instanceof PlayFailed)) throw error;
    const after = opening?.length ? `, after an opening of ${opening.length} moves,` : '';
    throw new UserError(
      `${game.name} failed with ${players[0].name} first${after} and --seed ${seed}: ${error.message}`,
    );
  }
}

/** Makes one move at a time, for a person or for the computer against itself. */
async function playInTurns(
  { bots, game, terminal }: Table,
  players: Pair<LocalPlayer>,
  job: BotJob,
): Promise<Ended> {
  const { rules, seed, entries, opening } = job;
  const turn = (from: TurnJob['from'], move?: TurnJob['move']) =>
    guardedTurn(game, { rules, seed, viewers: VIEWERS, from, move });
  const battle = randomUUID();
  const moves: BotPlay['moves'] = [];
  const readJob = async (first: number) => ({
    ...job,
    moves: moves.slice(first - 1).map(([, move]) => move),
  });
  let bot: Omit<BotPlay, 'moves' | 'opening'> = { outputs: ['', ''], instructions: [0, 0] };
  let now = turn(entries) as Turned;
  const drawn =
    opening && asOnServer(game, 'in its opening', () => drawOpening(game, now.position, seed, opening));

  function advance(after: Turned): void {
    moves.push([now.position.toMove as Side, after.move as string]);
    now = after;
  }

  while (!now.ending && !bot.result) {
    const { position, sights } = now;
    const { number } = position;
    const seat = position.toMove as Side;
    const { kind, name } = players[seat];
    if (kind === 'human')
      advance(await terminal.move(name, number, sights[seat] as Sight, (move) => turn(position, move)));
    else if (kind === 'computer') advance(turn(position, drawn?.moves[number - 1] ?? null) as Turned);
    else {
      const answer = (await bots.answer({ owner: battle, battle, number, readJob })) as BotPlay;
      for (const [, move] of answer.moves) advance(turn(now.position, move) as Turned);
      bot = answer;
    }
  }
  // The log has the spectator's sight, and a person may know more.
  for (const [seat, sight] of now.sights.entries())
    if (players[seat]?.kind === 'human' && sight.view !== now.sights.at(-1)?.view) terminal.show(sight);
  const { result, fault, outputs, instructions } = bot;
  const ending = (now.ending ?? result) as Ending;
  return { ...ending, moves, opening: drawn?.moves.length ?? 0, fault, outputs, instructions };
}
