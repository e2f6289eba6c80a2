import { Refusal } from './errors.js';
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

  find(path: string): { resource: Resource; param: string } {
    const exact = this.#resources.get(path);
    if (exact && !path.includes('{')) return { resource: exact, param: '' };

    const parts = path
      .replace(/(?<=.)\/$/, '')
      .split('/')
      .map(decode);
    const param = parts[2] ?? '';
    // Encoded again, so that a decoded slash or brace cannot pass for part of a pattern.
    const encoded = parts.map(encodeURIComponent);
    const resource =
      this.#resources.get(encoded.join('/')) ??
      (param && this.#resources.get(encoded.with(2, '{}').join('/')));
    if (!resource)
      throw new Refusal('unknown_route', 'Nothing is served at this path. /docs lists the routes.');
    return { resource, param };
  }
}

function decode(part: string): string {
  let decoded: string;
  try {
    decoded = decodeURIComponent(part);
  } catch {
    throw new Refusal('bad_path', 'The path has a % that does not start percent-encoded UTF-8.');
  }
  if (decoded.includes('\0')) throw new Refusal('nul_character', 'The path has an encoded NUL.');
  return decoded;
}
