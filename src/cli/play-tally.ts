import { isDeepStrictEqual } from 'node:util';
import { type Column, percent, tableText } from '../contests/results/text.js';
import { addToTally, estimateOf, newTally, shownEstimate } from '../contests/rules/estimates.js';
import { type BattleSetup, battlesIn, newMatch, SCORE_UNITS } from '../contests/rules/match.js';
import { addGroup } from '../contests/rules/pairs.js';
import type { Pair, Side } from '../games/game.js';
import { count } from '../games/wording.js';
import type { LocalPlayer, Played } from './play-battle.js';

/** How two players have fared, whichever seats they had. Their contenders are 0 and 1. */
export class Series {
  readonly #match = newMatch(1, [0, 1]);
  readonly #forfeits = [0, 0];

  constructor(private readonly players: Pair<LocalPlayer>) {}

  get battles(): number {
    return battlesIn(this.#match);
  }

  /** Counts a pair, or an odd last battle, so many `times`. */
  add(setups: readonly BattleSetup[], results: readonly Played[], times: number): void {
    addGroup(this.#match, setups, results, times);
    this.#match.samples = (this.#match.samples ?? 0) + 1;
    for (const [place, { fault }] of results.entries())
      if (fault) (this.#forfeits[(setups[place] as BattleSetup).seats[fault.seat]] as number) += times;
  }

  json(): string {
    const { firstWins, secondWins, draws } = this.#match;
    const { WinRate, WinRateRange } = this.#estimate();
    const Wins = [firstWins, secondWins];
    return `${JSON.stringify({ Battles: this.battles, Wins, Draws: draws, Forfeits: this.#forfeits, WinRate, WinRateRange })}\n`;
  }

  text(game: string): string {
    const { firstWins, secondWins, draws, scored, firstScore, secondScore } = this.#match;
    const [wins, scores] = [
      [firstWins, secondWins],
      [firstScore, secondScore],
    ] as const;
    const columns: Column<Side>[] = [
      ['Player', (side) => this.players[side].name, 'left'],
      ['Won', (side) => wins[side]],
      ['Drawn', () => draws],
      ['Lost', (side) => this.battles - draws - wins[side]],
      ['Forfeited', (side) => this.#forfeits[side] as number],
      ['Score', (side) => (scored ? (scores[side] / scored / SCORE_UNITS).toFixed(2) : '')],
    ];
    return `${tableText(`${game}: ${count(this.battles, 'battle')}`, columns, [0, 1])}\n${this.#verdict()}\n`;
  }

  #estimate() {
    const tally = newTally();
    addToTally(tally, this.#match, 'first', this.battles);
    return shownEstimate(estimateOf(tally)) as { WinRate: number; WinRateRange: [number, number] };
  }

  #verdict(): string {
    const [one, other] = this.players;
    const { WinRate, WinRateRange } = this.#estimate();
    const [low, high] = WinRateRange;
    const rate = `${one.name} wins ${percent(WinRate)} of the battles, with a draw as half (95% interval: ${percent(low)} to ${percent(high)}).\n`;
    if (
      one.kind !== 'human' &&
      one.source?.hash === other.source?.hash &&
      one.kind === other.kind &&
      isDeepStrictEqual(one.entry, other.entry)
    )
      return `${rate}Both seats are played alike, so any difference is luck.`;
    if (low > 0.5 || high < 0.5) return `${rate}${(low > 0.5 ? one : other).name} is stronger.`;
    const hasRepeats = 2 * (this.#match.samples ?? 0) < this.battles;
    return `${rate}That may be luck. ${hasRepeats ? 'The same battles came again, so try a longer --opening.' : 'More battles are needed to tell which is stronger.'}`;
  }
}
