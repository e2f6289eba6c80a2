import { Counter, collectDefaultMetrics, exponentialBuckets, Gauge, Histogram, Registry } from 'prom-client';
import type { Metrics } from '../lib/monitor.js';
import { Refusal } from '../lib/refusal.js';
import { problem } from './api/problem.js';
import type { Request, Response } from './http/message.js';

/** The server's figures, in the Prometheus text format. */
export class PrometheusMetrics implements Metrics {
  readonly #registry = new Registry();
  readonly #requests = new Counter(this.#metric('requests_total', 'Answered requests.', ['route', 'status']));
  readonly #battles = new Counter(
    this.#metric('battles_total', 'Battles played here, by what came of them.', ['game', 'outcome']),
  );
  readonly #moves = new Counter(this.#metric('moves_total', 'Moves that were stored from here.', ['game']));
  readonly #tournamentBattles = new Counter(
    this.#metric('tournament_battles_total', 'Battles of tournaments that were played here and count.', [
      'game',
    ]),
  );
  readonly #durations = this.#histogram(
    'request_seconds',
    'Time from a whole request to its answer.',
    'route',
    exponentialBuckets(0.001, 4, 9),
  );
  readonly #waits = this.#histogram(
    'wait_seconds',
    'Time that a battle request was parked.',
    'game',
    exponentialBuckets(0.001, 4, 10),
  );
  readonly #gaps = this.#histogram(
    'rating_gap',
    'Difference in rating between paired players.',
    'game',
    exponentialBuckets(6.25, 2, 9),
  );
  readonly #batches = this.#histogram(
    'batch_size',
    'Items in one batch.',
    'kind',
    exponentialBuckets(1, 2, 10),
  );

  constructor() {
    // Memory, file descriptors and event-loop delay.
    collectDefaultMetrics({ register: this.#registry });
  }

  request(route: string, status: number, durationMs: number): void {
    this.#requests.inc({ route, status });
    this.#durations.observe({ route }, durationMs / 1000);
  }

  waited(game: string, waitMs: number): void {
    this.#waits.observe({ game }, waitMs / 1000);
  }

  paired(game: string, ratingGap: number): void {
    this.#gaps.observe({ game }, ratingGap);
  }

  battle(game: string, outcome: string): void {
    this.#battles.inc({ game, outcome });
  }

  move(game: string): void {
    this.#moves.inc({ game });
  }

  tournamentBattles(game: string, count: number): void {
    this.#tournamentBattles.inc({ game }, count);
  }

  batch(kind: string, size: number): void {
    this.#batches.observe({ kind }, size);
  }

  /** Reads the figure at each scrape. */
  gauge(name: string, help: string, read: () => number): void {
    const gauge: Gauge = new Gauge({ ...this.#metric(name, help, []), collect: () => gauge.set(read()) });
  }

  async scrape({ path }: Request): Promise<Response> {
    if (path !== '/metrics') return problem(new Refusal('unknown_route', 'This port serves /metrics alone.'));
    return { status: 200, type: this.#registry.contentType, body: await this.#registry.metrics() };
  }

  #metric(name: string, help: string, labelNames: string[]) {
    return { name: `mtcg_${name}`, help, labelNames, registers: [this.#registry] };
  }

  #histogram(name: string, help: string, label: string, buckets: number[]): Histogram {
    return new Histogram({ ...this.#metric(name, help, [label]), buckets });
  }
}
