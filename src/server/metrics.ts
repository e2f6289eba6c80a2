import { Counter, collectDefaultMetrics, exponentialBuckets, Gauge, Histogram, Registry } from 'prom-client';
import type { App } from '../api/app.js';
import type { Metrics } from '../lib/monitor.js';
import { Refusal } from '../lib/refusal.js';
import { problem } from './api/problem.js';
import type { Request, Response } from './http/message.js';
import type { HttpServer } from './http/server.js';

/** The server's figures, in the Prometheus text format. */
export function prometheusMetrics() {
  const registry = new Registry();
  // Memory, file descriptors and event-loop delay.
  collectDefaultMetrics({ register: registry });
  const named = (name: string, help: string) => ({ name: `mtcg_${name}`, help, registers: [registry] });
  const counter = (name: string, help: string, ...labelNames: string[]) =>
    new Counter({ ...named(name, help), labelNames });
  const histogram = (name: string, help: string, label: string, buckets: number[]) =>
    new Histogram({ ...named(name, help), labelNames: [label], buckets });
  const gauge = (name: string, help: string, read: () => number) => {
    const metric: Gauge = new Gauge({ ...named(name, help), collect: () => metric.set(read()) });
  };

  const requests = counter('requests_total', 'Answered requests.', 'route', 'status');
  const played = counter('battles_total', 'Battles played here, by what came of them.', 'game', 'outcome');
  const moves = counter('moves_total', 'Moves that were stored from here.', 'game');
  const tournamentBattles = counter(
    'tournament_battles_total',
    'Battles of tournaments that were played here and count.',
    'game',
  );
  const durations = histogram(
    'request_seconds',
    'Time from a whole request to its answer.',
    'route',
    exponentialBuckets(0.001, 4, 9),
  );
  const waits = histogram(
    'wait_seconds',
    'Time that a battle request was parked.',
    'game',
    exponentialBuckets(0.001, 4, 10),
  );
  const gaps = histogram(
    'rating_gap',
    'Difference in rating between paired players.',
    'game',
    exponentialBuckets(6.25, 2, 9),
  );
  const batches = histogram('batch_size', 'Items in one batch.', 'kind', exponentialBuckets(1, 2, 10));

  const reports: Metrics = {
    request(route, status, durationMs) {
      requests.inc({ route, status });
      durations.observe({ route }, durationMs / 1000);
    },
    waited: (game, waitMs) => waits.observe({ game }, waitMs / 1000),
    paired: (game, ratingGap) => gaps.observe({ game }, ratingGap),
    battle: (game, outcome) => played.inc({ game, outcome }),
    move: (game) => moves.inc({ game }),
    tournamentBattles: (game, count) => tournamentBattles.inc({ game }, count),
    batch: (kind, size) => batches.observe({ kind }, size),
  };

  /** Adds the figures that are read at each scrape. */
  function watch({ matchmaker, battles, pool, polls, tournaments }: App, http: HttpServer): void {
    gauge('connections', 'Open client connections.', () => http.connections);
    gauge('waiting_tickets', 'Parked battle requests.', () => matchmaker.waiting);
    gauge(
      'waiting_polls',
      "Parked requests for an event, a move or a tournament's change.",
      () => polls.parked,
    );
    gauge('running_battles', 'Battles that are paired and not yet committed.', () => battles.running);
    gauge(
      'running_tournaments',
      'Tournaments of which this server is playing a round.',
      () => tournaments.running,
    );
    gauge('pool_busy_threads', 'Battle threads at work.', () => pool.busyThreads);
    gauge('pool_waiting_tasks', 'Batches and odds that wait for a thread.', () => pool.waitingTasks);
  }

  async function scrape({ path }: Request): Promise<Response> {
    if (path !== '/metrics') return problem(new Refusal('unknown_route', 'This port serves /metrics alone.'));
    return { status: 200, type: registry.contentType, body: await registry.metrics() };
  }

  return { ...reports, watch, scrape };
}
