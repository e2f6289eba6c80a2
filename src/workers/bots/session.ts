import { checksumOfText } from '../../games/checksum.js';
import type { Pair, Side } from '../../games/game.js';
import { derive } from '../../games/moves/dice.js';
import type { Ending, MoveGame, Position, SeatedMove } from '../../games/moves/types.js';
import { mapPair, opposite } from '../../games/sides.js';
import { asLine, attempt } from '../guards.js';
import { realNowMs } from '../purity.js';
import { type Bot, startBot, watched } from '../sandbox/bot.js';
import type { Fault } from '../sandbox/faults.js';
import type { Failure } from '../tasks.js';
import type { BotJob, BotSlice } from './jobs.js';

/** After this long a task makes no further move, so that another owner's bot gets its turn. */
const SLICE_MS = 20;
const MAX_QUOTED_LENGTH = 100;

/**
 * One battle's bots, with all that they remember. A new session catches up by playing the moves so far again, bots and
 * all, so it comes to the very same on any thread.
 */
export class Session {
  /** How many moves it has seen. */
  moves = 0;
  #position: Position | undefined;
  readonly #bots: [Bot | undefined, Bot | undefined] = [undefined, undefined];
  #fault: (Fault & { seat: Side; output?: string }) | undefined;

  constructor(private readonly game: MoveGame) {}

  async playSlice(job: BotJob): Promise<(BotSlice & { timedOut?: boolean }) | Failure> {
    const endMs = realNowMs() + SLICE_MS;
    const made: SeatedMove[] = [];
    for (const seat of [0, 1] as const) {
      const source = job.sources[seat];
      if (source === null || this.#bots[seat] || this.#fault) continue;
      const bot = await startBot(source, derive(job.seed, `bot ${seat}`).toString('hex'));
      if ('fault' in bot) this.#fault = { ...bot, seat };
      else this.#bots[seat] = bot;
      if (!this.#fault && realNowMs() > endMs) return { moves: made, outputs: this.#outputs(), next: seat };
    }
    return attempt(() => {
      let slice: Partial<BotSlice> | undefined;
      let steps = 0;
      const strike = watched(() => {
        slice = this.#step(job, made, steps++ > 0 && realNowMs() > endMs);
        return slice === undefined;
      });
      if (strike && !strike.bot) throw new Error('it timed out');
      if (strike?.bot) {
        this.#fault = { ...strike, seat: this.#bots.indexOf(strike.bot) as Side };
        while (!slice) slice = this.#step(job, made, false);
      }
      return { moves: made, outputs: this.#outputs(), ...slice, timedOut: this.#fault?.timedOut };
    });
  }

  close(): void {
    for (const bot of this.#bots) bot?.close();
  }

  /** Makes one move at most. Returns something once the task is over. */
  #step(job: BotJob, made: SeatedMove[], isTimeUp: boolean): Partial<BotSlice> | undefined {
    const { game } = this;
    this.#position ??= game.start(job.entries, job.seed);
    const position = this.#position;
    const { toMove: seat } = position;
    if (seat === null) return this.#ended(position, game.endingOf(position));
    const [bot, known] = [this.#fault ? undefined : this.#bots[seat], job.moves[this.moves]];
    if (this.#fault && !known) {
      const { seat, fault: reason } = this.#fault;
      return {
        ...this.#ended(position, { winner: opposite(seat), reason: 'forfeit' }),
        fault: { seat, reason },
      };
    }
    if (!bot && !known) return {};
    if (isTimeUp && bot) return { next: seat };

    const answer = bot?.move({ ...game.sight(position, seat), seat });
    if (answer && 'fault' in answer) {
      this.#fault = { ...answer, seat };
      return undefined;
    }
    const text = JSON.stringify(known ? known[1] : answer?.move);
    const step = game.apply(position, text, job.seed);
    if ('refusal' in step) {
      if (known) throw new Error(`move ${position.number} is no longer legal`);
      const quoted = text.length > MAX_QUOTED_LENGTH ? 'a move' : text;
      this.#fault = {
        seat,
        fault: asLine(`The bot played ${quoted} as move ${position.number}. ${step.refusal}`),
        timedOut: false,
      };
      return undefined;
    }
    if (!known) made.push([seat, JSON.parse(step.move)]);
    this.#position = step.position;
    this.moves++;
    return undefined;
  }

  #ended(position: Position, ending: Ending): Pick<BotSlice, 'result'> {
    return {
      result: {
        ...ending,
        checksum: checksumOfText(position.state),
        scores: this.game.scoresOf(position, ending),
      },
    };
  }

  #outputs(): Pair<string> {
    return mapPair(
      this.#bots,
      (bot, seat) => bot?.output ?? ((seat === this.#fault?.seat && this.#fault.output) || ''),
    );
  }
}
