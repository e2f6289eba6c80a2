import { Refusal } from '../lib/refusal.js';
import { decodePathPart } from './input/target.js';
import type { Route } from './route.js';

export interface Resource {
  routes: Map<string, Route>;
  allow: string;
}

/** Finds the routes of a path. The variable part, if there is one, is always a path's second. */
export class Router {
  readonly #resources = new Map<string, Resource>();

  constructor(routes: readonly Route[]) {
    for (const route of routes) {
      const pattern = route.path.replace(/\{\w+\}/, '{}');
      const byMethod = this.#resources.get(pattern)?.routes ?? new Map<string, Route>();
      byMethod.set(route.method, route);
      if (route.method === 'GET') byMethod.set('HEAD', route);
      this.#resources.set(pattern, { routes: byMethod, allow: [...byMethod.keys(), 'OPTIONS'].join(', ') });
    }
  }

  /** The variable part comes back as it was sent: a fault in it is reported after one in the token. */
  find(path: string): { resource: Resource; rawParam: string } {
    const exact = this.#resources.get(path);
    if (exact && !path.includes('{')) return { resource: exact, rawParam: '' };

    const parts = path.replace(/(?<=.)\/$/, '').split('/');
    const rawParam = parts[2] ?? '';
    const resource =
      (rawParam && this.#resources.get(parts.with(2, '').map(canonical).with(2, '{}').join('/'))) ||
      this.#resources.get(parts.map(canonical).join('/'));
    if (!resource)
      throw new Refusal('unknown_route', 'Nothing is served at this path. /docs lists the routes.');
    return { resource, rawParam };
  }
}

/** Encoded again, so that a decoded slash or brace cannot pass for part of a pattern. */
function canonical(part: string): string {
  return encodeURIComponent(decodePathPart(part));
}
