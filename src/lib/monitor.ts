import type { Logger } from 'pino';

/** What the layers report for `--metrics-port`. */
export interface Metrics {
  request(route: string, status: number, durationMs: number): void;
  waited(game: string, waitMs: number): void;
  paired(game: string, ratingGap: number): void;
  battle(game: string, outcome: 'committed' | 'failed' | 'void'): void;
  move(game: string): void;
  tournamentBattles(game: string, count: number): void;
  batch(kind: string, size: number): void;
}

export interface Monitor {
  log: Logger;
  metrics?: Metrics;
}
