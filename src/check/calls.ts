import type { CourseCard } from './cards.js';
import type { Edition } from './editions.js';
import type { Asked } from './exchange.js';
import type { CoursePath, OwnPaths } from './paths.js';

const JSON_TYPE = 'Content-Type: application/json';

export type Calls = ReturnType<typeof callsOf>;

/** The requests of one edition. Bodies are spelt as in its script, since a server may parse them by hand. */
export function callsOf({ scheme, scoreboard, isFirst }: Edition, ownPaths: OwnPaths) {
  const pathOf = (path: CoursePath) => ownPaths[path] ?? (path === '/scoreboard' ? scoreboard : path);

  /** `rest` follows the path, and is a query or one more step. */
  function call(player: string | null, method: string, path: CoursePath, body?: string, rest = ''): Asked {
    const headers = body !== undefined || (isFirst && player) ? [JSON_TYPE] : [];
    if (player) headers.push(`Authorization: ${scheme} ${tokenOf(player)}`);
    const route = rest.startsWith('/') ? `${path}/*` : path;
    return { method, path: pathOf(path) + rest, headers, body, route, player };
  }

  function cardJson({ id, name, damage }: CourseCard): string {
    const weakness = isFirst && name.endsWith('Spell') ? '"Weakness": 45.0, ' : '';
    return `{"Id":"${id}", "Name":"${name}", ${weakness}"Damage": ${damage}}`;
  }

  const credentials = (player: string, password: string) =>
    `{"Username":"${player}", "Password":"${password}"}`;
  const list = (items: string[]) => `[${items.join(', ')}]`;

  return {
    pathOf,
    get: (player: string | null, path: CoursePath, rest = '') => call(player, 'GET', path, undefined, rest),
    register: (player: string, password: string) =>
      call(null, 'POST', '/users', credentials(player, password)),
    logIn: (player: string, password: string) =>
      call(null, 'POST', '/sessions', credentials(player, password)),
    stock: (cards: CourseCard[]) =>
      call(isFirst ? null : 'admin', 'POST', '/packages', list(cards.map(cardJson))),
    buy: (player: string) => call(player, 'POST', '/transactions/packages', ''),
    setDeck: (player: string, cards: CourseCard[]) =>
      call(player, 'PUT', '/deck', list(cards.map(({ id }) => `"${id}"`))),
    setProfile: (player: string, owner: string, [name, bio, image]: string[]) =>
      call(player, 'PUT', '/users', `{"Name": "${name}", "Bio": "${bio}", "Image": "${image}"}`, `/${owner}`),
    battle: (player: string) => call(player, 'POST', '/battles'),
    offer: (player: string, deal: string, { id }: CourseCard) =>
      call(
        player,
        'POST',
        '/tradings',
        `{"Id": "${deal}", "CardToTrade": "${id}", "Type": "monster", "MinimumDamage": 15}`,
      ),
    withdraw: (player: string, deal: string) => call(player, 'DELETE', '/tradings', undefined, `/${deal}`),
    take: (player: string, deal: string, { id }: CourseCard) =>
      call(player, 'POST', '/tradings', `"${id}"`, `/${deal}`),
  };
}

export function tokenOf(player: string): string {
  return `${player}-mtcgToken`;
}

export function withoutType(request: Asked): Asked {
  return { ...request, headers: request.headers.filter((header) => header !== JSON_TYPE) };
}
