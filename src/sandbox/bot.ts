import type { Clock, Side } from '../games/game.js';
import { MAX_MOVE_BYTES } from '../games/moves/checked.js';
import type { Sight } from '../games/moves/types.js';
import { Fault } from './faults.js';
import type { Changes, Image } from './image.js';
import type { Source } from './languages.js';
import { INSTRUCTIONS_A_SECOND } from './limits.js';
import { type Machine, newSurroundings, type Surroundings } from './machine.js';
import { textOf } from './output.js';
import { programOf, runProgram } from './program.js';
import { askRunner, imageOf } from './script.js';

interface BotSetup {
  source: Source;
  clock: Clock;
  /** A secret, from which all the bot's chance follows. */
  dice: string;
  maxOutputBytes: number;
}

/** A bot between two moves, as plain data that any thread can go on with. */
export interface RestingBot {
  surroundings: Surroundings;
  fuel: number;
  memo: string | null;
  changes: Changes | undefined;
}

const instructionsIn = (seconds: number) => Math.round(seconds * INSTRUCTIONS_A_SECOND);

/**
 * A stranger's code, for one battle. All that it does follows from its setup and its turns. `load` and `move` throw a
 * `Fault` when it forfeits.
 *
 * @example
 * const bot = new Bot(setup);
 * bot.load();
 * bot.move({ view: '{}', moves: '[3,4]' }, 0); // '3'
 * bot.close();
 */
export class Bot {
  readonly #surroundings: Surroundings;
  /** In an interpreted language, until the bot is closed. */
  #script: { image: Image; machine: Machine } | undefined;
  /** The instructions that are left on its clock. */
  #fuel: number;
  #memo: string | null;
  readonly #firstInstruction: number;

  constructor(
    private readonly setup: BotSetup,
    resting?: RestingBot,
  ) {
    const { source, clock, dice, maxOutputBytes } = setup;
    const image = source.language === 'wasm' ? undefined : imageOf(source.language);
    this.#firstInstruction = image?.boot.instructions ?? 0;
    this.#surroundings =
      resting?.surroundings ?? newSurroundings(dice, maxOutputBytes, this.#firstInstruction);
    this.#fuel = resting?.fuel ?? instructionsIn(clock.seconds);
    this.#memo = resting?.memo ?? null;
    this.#script = image && { image, machine: image.take(this.#surroundings, resting?.changes) };
  }

  /** What it has used in this battle. */
  get instructions(): number {
    return this.#surroundings.instructions - this.#firstInstruction;
  }

  get hasDrawnChance(): boolean {
    return this.#surroundings.draws > 0;
  }

  get output(): string {
    return textOf(this.#surroundings.output);
  }

  get printedBytes(): number {
    return this.#surroundings.output.totalBytes;
  }

  /** A part of `output`, between two values that `printedBytes` has had. */
  outputBetween(from: number, to: number): string {
    return textOf(this.#surroundings.output, from, to);
  }

  /** Runs a script's top level, or compiles a program. */
  load(): void {
    const { source } = this.setup;
    if (source.language === 'wasm') return void programOf(source);
    this.#charged(() => this.#ask(JSON.stringify({ source: Buffer.from(source.bytes).toString() })));
  }

  /** Gives the move as JSON. */
  move({ view, moves }: Omit<Sight, 'board'>, seat: Side): string {
    const {
      source,
      clock: { increment },
    } = this.setup;
    this.#fuel += instructionsIn(increment);
    const clock = JSON.stringify({ seconds: this.#fuel / INSTRUCTIONS_A_SECOND, increment });
    const turn = `"view":${view},"moves":${moves},"seat":${seat},"clock":${clock}`;
    const text = this.#charged(() => (source.language === 'wasm' ? this.#run(turn) : this.#ask(`{${turn}}`)));
    if (Buffer.byteLength(text) > MAX_MOVE_BYTES) throw new Fault('largeMove');
    try {
      return JSON.stringify(JSON.parse(text));
    } catch {
      throw new Fault('printedNoMove', text === '' ? 'nothing' : `"${text.slice(0, 100)}"`);
    }
  }

  /** Closes the bot, and gives what a new one needs to go on in its place. */
  rest(): RestingBot {
    const changes = this.#script?.image.putAside(this.#script.machine);
    this.#script = undefined;
    return { surroundings: this.#surroundings, fuel: this.#fuel, memo: this.#memo, changes };
  }

  close(): void {
    this.#script?.image.release(this.#script.machine);
    this.#script = undefined;
  }

  #charged(work: () => string): string {
    const before = this.#surroundings.instructions;
    const text = work();
    this.#fuel -= this.#surroundings.instructions - before;
    return text;
  }

  #ask(request: string): string {
    if (!this.#script) throw new Error('The bot is closed.');
    return askRunner(this.#script.image, this.#script.machine, this.#fuel, request);
  }

  #run(turn: string): string {
    const input = `{${turn},"memo":${JSON.stringify(this.#memo)}}`;
    const { move, memo } = runProgram(programOf(this.setup.source), this.#surroundings, this.#fuel, input);
    this.#memo = memo;
    return move;
  }
}
