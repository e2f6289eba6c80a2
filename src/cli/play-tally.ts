import { type Column, tableText } from '../contests/results/text.js';
import type { Pair } from '../games/game.js';
import type { LocalPlayer, Played } from './play-battle.js';

const NOTHING_YET = { won: 0, drawn: 0, lost: 0, forfeited: 0 };

type Line = typeof NOTHING_YET & { name: string; scoreSum?: number };

const COLUMNS: Column<Line>[] = [
  ['Player', ({ name }) => name, 'left'],
  ['Won', ({ won }) => won],
  ['Drawn', ({ drawn }) => drawn],
  ['Lost', ({ lost }) => lost],
  ['Forfeited', ({ forfeited }) => forfeited],
  [
    'Score',
    ({ scoreSum, won, drawn, lost }) =>
      scoreSum === undefined ? '' : (scoreSum / (won + drawn + lost)).toFixed(2),
  ],
];

/** How two players have fared, whichever seats they had. */
export class Tally {
  readonly #lines: Map<LocalPlayer, Line>;

  constructor(players: Pair<LocalPlayer>) {
    this.#lines = new Map(players.map((player) => [player, { name: player.name, ...NOTHING_YET }]));
  }

  add(seated: Pair<LocalPlayer>, { winner, fault, scores }: Played): void {
    for (const seat of [0, 1] as const) {
      const line = this.#lines.get(seated[seat]) as Line;
      line[winner === null ? 'drawn' : winner === seat ? 'won' : 'lost']++;
      if (fault?.seat === seat) line.forfeited++;
      if (scores) line.scoreSum = (line.scoreSum ?? 0) + scores[seat];
    }
  }

  forfeitsOf(player: LocalPlayer): number {
    return this.#lines.get(player)?.forfeited ?? 0;
  }

  text(title: string): string {
    return tableText(title, COLUMNS, [...this.#lines.values()]);
  }
}
