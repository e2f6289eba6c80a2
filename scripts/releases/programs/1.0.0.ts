// What a user of release 1.0.0 may have written. Never edit it to suit a later release.
import { fileURLToPath } from 'node:url';
import { isMainThread } from 'node:worker_threads';
import type {
  BaseClasses,
  Card,
  CardData,
  CardType,
  Effect,
  Element,
  Game,
  Monster,
  Outcome,
  Plugin,
  Role,
  RunningServer,
  Seat,
  ServerOptions,
  SpeciesClass,
  Spell,
  Storage,
} from 'mtcg';
import { mtcg, startServer, war } from 'mtcg';
import { z } from 'zod';

function swampSpecies(bases: BaseClasses): SpeciesClass[] {
  class Toad extends bases.Monster {
    static species = 'toad';
    static aliases = ['frog'];
    static description = 'Halves the damage of fire.';
    override foeEffect(foe: Card, role: Role): Effect | undefined {
      return foe.element === 'fire' ? { code: 'damp', text: `the ${role} is damp`, factor: 0.5 } : undefined;
    }
  }
  class Mist extends bases.Spell {
    static species = 'mist';
    static description = 'Lifts before a stronger monster.';
    override ownEffect(foe: Monster | Spell): Effect | undefined {
      const loses = foe.type === 'monster' && foe.damage > this.damage;
      return loses ? { code: 'lifts', text: `${this.name} meets a ${foe.species}`, loses } : undefined;
    }
    override isPassive(): boolean {
      return true;
    }
  }
  return [Toad, Mist];
}

export default { name: 'swamp', version: '1.0.0', species: swampSpecies } satisfies Plugin;

const heavierDeck: Game = {
  name: 'heavier',
  rulesVersion: 1,
  needsDeck: true,
  roundSchema: z.object({ Weights: z.array(z.number()) }),
  play(seats, seed): Outcome {
    const weigh = ({ Deck, Boost }: Seat) =>
      Deck.reduce((sum, { Id, Damage }) => sum + (Id === Boost ? 2 : 1) * Damage, 0);
    const [first, second] = [weigh(seats[0]), weigh(seats[1])];
    return {
      winner: first === second ? null : first > second ? 0 : 1,
      checksum: seed.length,
      plugins: [{ Name: 'scales', Version: '1' }],
      rounds: () => [{ Weights: [first, second] }],
      log: () => `${seats[0].Username} ${first}, ${seats[1].Username} ${second}\n`,
    };
  },
};

function deckOf(Species: string, Type: CardType, Element: Element): CardData[] {
  const kind = { Name: Species, Type, Element, Species, Description: '' };
  return [10, 20, 30, 40].map((Damage) => ({ ...kind, Id: `${Species}-${Damage}`, Damage }));
}

function playOffline(game: Game): void {
  const { name, rulesVersion, needsDeck, roundSchema } = game;
  const red: Seat = needsDeck
    ? { Username: 'red', Deck: deckOf('dragon', 'monster', 'fire'), Boost: 'dragon-10' }
    : { Username: 'red', Deck: [], Boost: null };
  const blue: Seat = {
    Username: 'blue',
    Deck: needsDeck ? deckOf('spell', 'spell', 'ice') : [],
    Boost: null,
  };
  const outcome: Outcome = game.play([red, blue], 'c0ffee');
  const winner: 0 | 1 | null = outcome.winner;
  const checksum: number = outcome.checksum;
  const plugins: string[] = outcome.plugins.map(({ Name, Version }) => `${Name} ${Version}`);
  const rounds: number = outcome.rounds().map((round) => roundSchema.parse(round)).length;
  const hasLog = outcome.log().endsWith('\n');
  console.log({ name, rulesVersion, needsDeck, winner, checksum, plugins, rounds, hasLog });
}

async function playOnline(): Promise<void> {
  const stores: Storage[] = [{ ephemeral: true }, { dataDir: 'unused' }, { databaseUrl: 'unused' }];
  const options: ServerOptions = {
    port: 0,
    host: '127.0.0.1',
    storage: stores[0],
    tokens: 'classic',
    adminPassword: undefined,
    openPackages: true,
    restock: true,
    workers: 1,
    wait: 30,
    matchPatience: 0,
    maxWaiting: 10,
    maxConnections: 100,
    maxRegistrations: 10,
    plugins: [fileURLToPath(import.meta.url)],
    corsOrigins: ['*'],
    trustProxy: false,
    metricsPort: 0,
    logLevel: 'silent',
  };
  const server: RunningServer = await startServer(options);

  async function call(name: string, method: string, path: string, body?: unknown): Promise<unknown> {
    const headers = { Authorization: `Bearer ${name}-mtcgToken` };
    const response = await fetch(server.url + path, { method, headers, body: JSON.stringify(body) });
    if (!response.ok) throw new Error(`${method} ${path}: ${await response.text()}`);
    return response.json();
  }

  async function battleWith(Name: string): Promise<unknown> {
    await call(Name, 'POST', '/users', { Username: Name, Password: 'secret' });
    await call(Name, 'POST', '/packages', Array(5).fill({ Name, Damage: 20 }));
    const cards = (await call(Name, 'POST', '/transactions/packages')) as CardData[];
    await call(
      Name,
      'PUT',
      '/deck',
      cards.slice(1).map(({ Id }) => Id),
    );
    return call(Name, 'POST', '/battles?format=json');
  }

  try {
    const [record] = await Promise.all(['FireFrog', 'WaterMist'].map(battleWith));
    console.log((record as { Plugins: unknown }).Plugins);
    console.log(server.url.endsWith(`:${server.port}`), server.store.length > 0);
    console.log((await fetch(`http://127.0.0.1:${server.metricsPort}/metrics`)).status);
  } finally {
    await server.close();
  }
}

// The server's threads import this file too, for its plugin.
if (isMainThread) {
  for (const game of [mtcg, war, heavierDeck]) playOffline(game);
  await playOnline();
}
