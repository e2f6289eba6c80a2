import { randomInt, randomUUID } from 'node:crypto';
import type { Player } from '../support/battling.js';
import { type Connection, codeOf, connected } from '../support/connection.js';
import { withProgress } from '../support/text.js';

const CLASSIC_ADMIN = 'admin-mtcgToken';
const CARD_NAMES = [
  'WaterGoblin',
  'Dragon',
  'WaterSpell',
  'Ork',
  'FireSpell',
  'Knight',
  'FireElf',
  'IceTroll',
  'WindTrap',
  'Kraken',
  'Wizzard',
];
/** The server hashes only a few passwords at a time, so more connections would only queue. */
const CONNECTIONS = 8;

/** Registers players under new names, each with one package and a deck. They take turns among the `urls`. */
export async function setUpPlayers(
  urls: readonly string[],
  count: number,
  adminToken = CLASSIC_ADMIN,
): Promise<Player[]> {
  const prefix = `load-${randomUUID().slice(0, 8)}`;
  const players: Player[] = [];
  let next = 0;
  const work = () =>
    connected(urls[0], async (connection) => {
      while (next < count) {
        const url = urls[next % urls.length];
        const name = `${prefix}-${next++}`;
        players.push({ name, url, token: await setUpPlayer(connection, name, adminToken), battles: 0 });
      }
    });
  const working = Promise.all(Array.from({ length: Math.min(CONNECTIONS, count) }, work));
  await withProgress(() => `Setting up players: ${players.length} of ${count}`, working);
  return players;
}

async function setUpPlayer(connection: Connection, name: string, adminToken: string): Promise<string> {
  const body = { Username: name, Password: randomUUID() };
  await connection.json({ method: 'POST', path: '/users', body });
  const token = await connection.json({ method: 'POST', path: '/sessions', body });
  const cards = await buyPackage(connection, token, adminToken);
  await connection.json({ method: 'PUT', path: '/deck', token, body: cards.slice(0, 4).map(({ Id }) => Id) });
  return token;
}

async function buyPackage(
  connection: Connection,
  token: string,
  adminToken: string,
): Promise<{ Id: string }[]> {
  // Another of our players may be quicker to the package that this one added.
  for (let tries = 0; tries < 100; tries++) {
    const answer = await connection.send({ method: 'POST', path: '/transactions/packages', token });
    if (answer.status === 201) return JSON.parse(answer.body);
    if (codeOf(answer) !== 'shop_empty') throw new Error(`Buying a package gave ${answer.body.trim()}`);
    await stockShop(connection, adminToken);
  }
  throw new Error('The shop stays empty, although packages were added.');
}

async function stockShop(connection: Connection, token: string): Promise<void> {
  const body = Array.from({ length: 5 }, () => ({
    Name: CARD_NAMES[randomInt(CARD_NAMES.length)],
    Damage: randomInt(10, 61),
  }));
  const stock = () => connection.send({ method: 'POST', path: '/packages', token, body });
  let { status } = await stock();
  if (status === 401 && token === CLASSIC_ADMIN) {
    await connection.send({
      method: 'POST',
      path: '/users',
      body: { Username: 'admin', Password: randomUUID() },
    });
    ({ status } = await stock());
  }
  if (status !== 201)
    throw new Error(
      `The shop is empty, and adding a package gave ${status}. Give --admin-token, or start the server with --restock.`,
    );
}
