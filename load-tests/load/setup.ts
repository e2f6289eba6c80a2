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

interface Account {
  Username: string;
  Password: string;
}

/** The players of one run. It notes each before it is registered, so that it can delete them whatever goes wrong. */
export class Crowd {
  readonly #accounts: Account[] = [];

  constructor(
    private readonly urls: readonly string[],
    private readonly adminToken: string | undefined,
  ) {}

  /** Registers players under new names, who take turns among the servers. For a deck, each buys one package. */
  async setUp(count: number, signal: AbortSignal, { withDecks = true } = {}): Promise<Player[]> {
    const prefix = `load-${randomUUID().slice(0, 8)}`;
    const players: Player[] = [];
    const work = this.#inParallel(count, async (connection, index) => {
      signal.throwIfAborted();
      const account = { Username: `${prefix}-${index}`, Password: randomUUID() };
      this.#accounts.push(account);
      await connection.json({ method: 'POST', path: '/users', token: this.adminToken, body: account });
      const token = await connection.json({ method: 'POST', path: '/sessions', body: account });
      if (withDecks) await getDeck(connection, token, this.adminToken ?? CLASSIC_ADMIN);
      players.push({ name: account.Username, url: this.urls[index % this.urls.length], token, battles: 0 });
    });
    await withProgress(() => `Setting up players: ${players.length} of ${count}`, work);
    return players;
  }

  /** Their deals go with them. */
  async delete(): Promise<void> {
    const left = new Set(this.#accounts);
    const work = this.#inParallel(left.size, async (connection, index) => {
      await deleteAccount(connection, this.#accounts[index]);
      left.delete(this.#accounts[index]);
    });
    await withProgress(() => `Deleting players: ${left.size} left`, work).catch((error) => {
      const [{ Username }] = left;
      throw new Error(`${left.size} players such as ${Username} could not be deleted: ${error.message}`);
    });
  }

  /** After a failure it starts no more steps, and throws once those under way have ended. */
  async #inParallel(
    count: number,
    step: (connection: Connection, index: number) => Promise<void>,
  ): Promise<void> {
    let next = 0;
    const failures: unknown[] = [];
    const work = () =>
      connected(this.urls[0], async (connection) => {
        while (next < count && failures.length === 0) await step(connection, next++);
      }).catch((error) => failures.push(error));
    await Promise.all(Array.from({ length: Math.min(CONNECTIONS, count) }, work));
    if (failures.length > 0) throw failures[0];
  }
}

async function getDeck(connection: Connection, token: string, adminToken: string): Promise<void> {
  const cards = await buyPackage(connection, token, adminToken);
  await connection.json({ method: 'PUT', path: '/deck', token, body: cards.slice(0, 4).map(({ Id }) => Id) });
}

async function deleteAccount(connection: Connection, body: Account): Promise<void> {
  const login = await connection.send({ method: 'POST', path: '/sessions', body });
  // Its registration was refused.
  if (codeOf(login) === 'invalid_credentials') return;
  if (login.status !== 200) throw new Error(login.body.trim());
  const token = JSON.parse(login.body);
  await connection.json({
    method: 'DELETE',
    path: `/users/${body.Username}`,
    token,
    body: { Password: body.Password },
  });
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
