import { expect, it } from 'vitest';
import { ok, untilWaiting } from '../support/client.js';
import { metric } from '../support/metrics.js';
import { enrol, rig } from '../support/rig.js';

it('the metrics follow a battle from its wait to its commit, on their own port', async (test) => {
  const server = await (await rig(test, 'embedded')).serve({ metricsPort: 0 });
  const [, red, blue] = await enrol(server.url, 2);
  const waiting = red.post('/battles');
  await untilWaiting(server.url, 1);
  expect(await metric(server, 'mtcg_waiting_tickets')).toBe(1);
  await Promise.all([ok(waiting), ok(blue.post('/battles'))]);
  await ok(red.get(`/users/${red.name}`));

  const expected = {
    mtcg_waiting_tickets: 0,
    'mtcg_requests_total{route="POST /battles",status="200"}': 2,
    'mtcg_request_seconds_count{route="GET /users/{name}"}': 1,
    'mtcg_wait_seconds_count{game="mtcg"}': 2,
    'mtcg_rating_gap_count{game="mtcg"}': 1,
    'mtcg_battles_total{game="mtcg",outcome="committed"}': 1,
    'mtcg_batch_size_sum{kind="commits"}': 1,
  };
  for (const [series, value] of Object.entries(expected))
    expect(await metric(server, series), series).toBe(value);

  const origin = `http://127.0.0.1:${server.metricsPort}`;
  const text = await (await fetch(`${origin}/metrics`)).text();
  for (const name of [
    'mtcg_pool_busy_threads',
    'mtcg_pool_waiting_tasks',
    'nodejs_eventloop_lag_p99_seconds',
  ]) {
    expect(text).toContain(`\n${name} `);
  }
  expect(text).not.toContain(red.name);
  expect([(await red.get('/metrics')).status, (await fetch(`${origin}/health`)).status]).toEqual([404, 404]);
});
