// TOKEN=... npx tsx player.mts URL [QUERY]. See README.md.
import { setTimeout as sleep } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';

type Turn = { Battle: string; Seat: number; ToMove: number | null; Number: number } & Sight;
type Sight = { View: unknown; Moves: unknown[]; Result: object | null };
const [url, query] = process.argv.slice(2);

// Your strategy goes here. turn.View is what you may know.
const choose = (turn: Turn) => turn.Moves[Math.floor(Math.random() * turn.Moves.length)];

/** The game failed on a move, and would fail on the same move again. */
class GameFailed extends Error {}

/** Asks until the server answers, which is safe for every call here. Nothing means: look again. */
async function call<Answer = Turn>(path: string, body?: object, more = {}): Promise<Answer | undefined> {
  const headers = { Authorization: `Bearer ${process.env.TOKEN}`, ...more };
  const request = new Request(new URL(path, url), { method: body ? 'POST' : 'GET', headers });
  for (; ; await sleep(1_000)) {
    try {
      const answer = await fetch(request, {
        body: JSON.stringify(body),
        signal: AbortSignal.timeout(70_000),
      });
      if (answer.ok) return (await answer.json()) as Answer;
      const { code, detail } = (await answer.json()) as { code: string; detail: string };
      if (code === 'play_failed' && body && 'Move' in body) throw new GameFailed(detail);
      if (answer.status >= 500 || answer.status === 429) throw new Error(detail);
      if (['no_opponent', 'stale_move', 'battle_over'].includes(code)) return undefined;
      console.error(detail);
      process.exit(1);
    } catch (error) {
      if (error instanceof GameFailed) throw error;
      console.error(`Trying again: ${error}`);
    }
  }
}

/** Makes the chosen move, or if the game fails on that, the first of the others that it takes. */
async function move(turn: Turn, wait: number): Promise<Turn | undefined> {
  const chosen = choose(turn);
  const others = (turn.Moves ?? []).filter((other) => !isDeepStrictEqual(other, chosen));
  for (const Move of [chosen, ...others]) {
    try {
      return await call(`/battles/${turn.Battle}/moves?wait=${wait}`, { Number: turn.Number, Move });
    } catch {
      console.error(`The game failed on the move ${JSON.stringify(Move)}.`);
    }
  }
  // If it fails on every move, its plugin may only be down for a while.
  return sleep(1_000, undefined);
}

while (!query) for (const turn of (await call<Turn[]>('/turns?wait=50')) ?? []) await move(turn, 0);

const key = { 'Idempotency-Key': crypto.randomUUID() };
let turn: Turn | undefined;
while (!turn) turn = await call(`/battles?${query}&wait=50`, {}, key);
while (!turn.Result) {
  const isOwn: boolean = turn.ToMove === turn.Seat;
  const moved: Turn | undefined = isOwn ? await move(turn, 50) : undefined;
  turn =
    moved ??
    ((await call(`/battles/${turn.Battle}/turn?after=${turn.Number}&wait=${isOwn ? 0 : 50}`)) as Turn);
}
console.log(JSON.stringify(turn.Result));
