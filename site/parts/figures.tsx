import type { ComponentChildren } from 'preact';
import type { Answer } from '../lib/types.js';

export function Figures({ figures }: { figures: Record<string, ComponentChildren> }) {
  return (
    <dl class="figures">
      {Object.entries(figures).map(([name, value]) => (
        <div key={name}>
          <dt>{name}</dt>
          <dd>{value}</dd>
        </div>
      ))}
    </dl>
  );
}

type Stats = Answer<'GET /stats'>;

/** A question mark shows that it is provisional. */
export function ratingOf({ Rating, Provisional }: Stats): string {
  return `${Math.round(Rating)}${Provisional ? '?' : ''}`;
}

export function StatFigures({ stats }: { stats: Stats }) {
  const { Elo, Games, Wins, Draws, Losses } = stats;
  return (
    <Figures
      figures={{ Elo, Rating: ratingOf(stats), Battles: Games, Won: Wins, Drawn: Draws, Lost: Losses }}
    />
  );
}
