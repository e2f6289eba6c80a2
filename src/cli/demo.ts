import { Command } from 'commander';
import { type CardData, DECK_SIZE } from '../games/mtcg/card-data.js';

const PLAYERS = ['red', 'blue'];

export const demoCommand = new Command('demo')
  .description('watch two players register, buy cards and battle on a throwaway server')
  .action(async () => {
    console.log('Starting a server with its data in memory...\n');
    const { startServer } = await import('../server/start.js');
    const server = await startServer({
      port: 0,
      storage: { ephemeral: true },
      restock: true,
      logLevel: 'silent',
    });
    try {
      const players = [];
      for (const name of PLAYERS) players.push(await getReady(server.url, name));
      const [log] = await Promise.all(players.map((call) => call('POST', '/battles')));
      console.log(`\n${log}`);
    } finally {
      await server.close();
    }
  });

async function getReady(url: string, name: string) {
  const headers: Record<string, string> = {};

  async function call(method: string, path: string, body?: unknown): Promise<string> {
    const response = await fetch(url + path, { method, headers, body: JSON.stringify(body) });
    const text = await response.text();
    console.log(`${name.padEnd(5)}${`${method} ${path}`.padEnd(29)}${response.status}`);
    if (!response.ok) throw new Error(text);
    return text;
  }

  const credentials = { Username: name, Password: `the password of ${name}` };
  await call('POST', '/users', credentials);
  headers.Authorization = `Bearer ${JSON.parse(await call('POST', '/sessions', credentials))}`;
  const cards: CardData[] = JSON.parse(await call('POST', '/transactions/packages'));
  const strongest = cards.toSorted((one, other) => other.Damage - one.Damage).slice(0, DECK_SIZE);
  await call(
    'PUT',
    '/deck',
    strongest.map(({ Id }) => Id),
  );
  return call;
}
