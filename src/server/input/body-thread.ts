import { workerData } from 'node:worker_threads';
import { Registry } from '../../games/registry.js';
import { Refusal } from '../../lib/refusal.js';
import type { Route } from '../route.js';
import { routesFor } from '../routes/index.js';
import { DEFAULTS } from '../settings.js';
import { Ignored } from './ignored.js';
import type { BodyOutcome, BodyTask } from './large-bodies.js';
import { readBody } from './read.js';

// No setting changes what a body may hold.
const routes = new Map(routesFor(DEFAULTS, new Registry(workerData, [])).map((route) => [route.name, route]));

export default function read({ routeName, bytes, contentType }: BodyTask): BodyOutcome {
  try {
    const ignored = new Ignored();
    const body = readBody(routes.get(routeName) as Route, Buffer.from(bytes.buffer), contentType, ignored);
    return { body, ignored: ignored.header };
  } catch (error) {
    if (error instanceof Refusal) return { code: error.code, detail: error.message };
    throw error;
  }
}
