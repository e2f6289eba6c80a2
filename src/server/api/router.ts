import { decodePathPart } from '../../api/input/target.js';
import type { Route } from '../../api/route.js';
import { Refusal } from '../../lib/refusal.js';

const NONE: readonly string[] = [];
const VARIABLE_PLACES = [[2, 4], [2], []];

interface Resource {
  routes: Map<string, Route>;
  allow: string;
}

/** Finds the routes of a path. Only a path's second and fourth parts can be variable. */
export class Router {
  readonly #resources = new Map<string, Resource>();

  constructor(routes: readonly Route[]) {
    for (const route of routes) {
      const pattern = route.path.replace(/\{\w+\}/g, '{}');
      const byMethod = this.#resources.get(pattern)?.routes ?? new Map<string, Route>();
      byMethod.set(route.method, route);
      if (route.method === 'GET') byMethod.set('HEAD', route);
      this.#resources.set(pattern, { routes: byMethod, allow: [...byMethod.keys(), 'OPTIONS'].join(', ') });
    }
  }

  /** The variable parts come back as they were sent: a fault in one is reported after one in the token. */
  find(path: string): { resource: Resource; rawParams: readonly string[] } | undefined {
    const exact = this.#resources.get(path);
    if (exact && !path.includes('{')) return { resource: exact, rawParams: NONE };

    const parts = path.replace(/(?<=.)\/$/, '').split('/');
    for (const variable of VARIABLE_PLACES) {
      const rawParams = variable.map((place) => parts[place] ?? '');
      if (rawParams.includes('')) continue;
      const resource = this.#resources.get(
        parts.map((part, place) => (variable.includes(place) ? '{}' : canonical(part))).join('/'),
      );
      if (resource) return { resource, rawParams };
    }
    return undefined;
  }
}

export function refuseUnknownPath(path: string): never {
  decodePathPart(path);
  throw new Refusal('unknown_route', 'Nothing is served at this path. /docs lists the routes.');
}

/** The fixed parts of our paths have only these characters, which a client may escape all the same. */
function canonical(part: string): string {
  return part.replace(/%(?:2[de]|[46][1-9a-f]|[57][\da])/gi, decodeURIComponent).replaceAll('{', '%7B');
}
