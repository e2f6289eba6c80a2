// A whole game, with every path, body and answer typed from the server's OpenAPI file. README.md says how to run it.
import createClient from 'openapi-fetch';
import type { components, paths } from './api.js';

type Problem = components['schemas']['Problem'];

const baseUrl = process.argv[2] ?? 'http://localhost:10001';

/** Every refusal has the same shape. A front end would switch on its `code`. */
async function answer<Data>(call: Promise<{ data?: Data; error?: Problem }>): Promise<Data> {
  const { data, error } = await call;
  if (data === undefined) throw new Error(`${error?.code}: ${error?.detail}`);
  return data;
}

/** Sends a call again after a lost connection or a server's fault. Only for reads, and calls with a key. */
async function retrying<Result extends { response: Response }>(call: () => Promise<Result>): Promise<Result> {
  for (let tries = 1; tries < 10; tries++) {
    const result = await call().catch(() => undefined);
    if (result && result.response.status < 500) return result;
    await new Promise((resume) => setTimeout(resume, 100 * tries));
  }
  return call();
}

async function joinAs(colour: string) {
  const body = { Username: `${colour}-${crypto.randomUUID().slice(0, 6)}`, Password: crypto.randomUUID() };
  const guest = createClient<paths>({ baseUrl });
  await answer(guest.POST('/users', { body }));
  const token = await answer(guest.POST('/sessions', { body }));
  const api = createClient<paths>({ baseUrl, headers: { Authorization: `Bearer ${token}` } });

  // With a key, a purchase whose answer got lost is safe to send again.
  const header = { 'Idempotency-Key': crypto.randomUUID() };
  const cards = await answer(retrying(() => api.POST('/transactions/packages', { params: { header } })));
  const [spare, ...deck] = cards.toSorted((one, other) => one.Damage - other.Damage);
  await answer(api.PUT('/deck', { body: deck.map((card) => card.Id) }));
  console.log(`${body.Username} picks ${deck.map((card) => card.Name).join(', ')}`);
  return { api, name: body.Username, spare, strongest: deck[deck.length - 1] };
}

type Player = Awaited<ReturnType<typeof joinAs>>;

/** Resolves once the other side has asked too, and the battle is stored. */
async function challenge({ api, strongest }: Player, opponent: string) {
  const query = { opponent, boost: strongest.Id, format: 'json' } as const;
  // Every try has the same key, so they give one battle, whatever became of the earlier ones.
  const header = { 'Idempotency-Key': crypto.randomUUID() };
  const record = await answer(retrying(() => api.POST('/battles', { params: { query, header } })));
  if (typeof record === 'string' || !('Id' in record))
    throw new Error('Only text and games with moves give no record.');
  return record;
}

/** Reads the player's events until a friend challenges them, and takes that on. */
async function answerChallenge(player: Player) {
  for (let after = 0; ; ) {
    const query = { after, wait: 60 };
    for (const { Id, Kind, From } of await answer(
      retrying(() => player.api.GET('/events', { params: { query } })),
    )) {
      after = Id;
      if (Kind !== 'challenge' || !From) continue;
      console.log(`${player.name} hears of a challenge from ${From}`);
      return challenge(player, From);
    }
  }
}

const red = await joinAs('red');
const blue = await joinAs('blue');

const deal = await answer(red.api.POST('/tradings', { body: { CardToTrade: red.spare.Id, Price: 2 } }));
const bought = await answer(
  blue.api.POST('/tradings/{id}', { params: { path: { id: deal.Id } }, body: { Price: deal.Price } }),
);
console.log(`${blue.name} buys ${bought.Name} for ${deal.Price} coins`);

await answer(red.api.PUT('/friends/{name}', { params: { path: { name: blue.name } } }));
await answer(blue.api.PUT('/friends/{name}', { params: { path: { name: red.name } } }));
const [record] = await Promise.all([challenge(red, blue.name), answerChallenge(blue)]);
console.log(`${record.Winner ?? 'Nobody'} wins after ${record.Rounds?.length} rounds`);

const board = await answer(red.api.GET('/scoreboard', { params: { query: { around: 'me', limit: 5 } } }));
// The route's type also allows text, which only `format=csv` gives.
if (typeof board === 'string') throw new Error('The scoreboard came as text.');
for (const { Rank, Name, Elo } of board) console.log(`${Rank}. ${Name}, Elo ${Elo}`);
