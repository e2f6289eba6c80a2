import { PlayFailed } from '../../lib/errors.js';
import type { BattlePool } from '../../workers/pool.js';
import type { Turned, TurnJob } from '../../workers/tasks.js';

const USUAL_LENGTH = 2;
const SEEDS = [...'0123456789abcdef'];

/**
 * How many random moves begin a battle of two bots, if the organiser does not choose. If the game names no number either,
 * this tries some battles out. It gives 0 if they begin with dice or a secret, so that no secret choice is made for a bot.
 */
export async function defaultOpening(
  pool: Pick<BattlePool, 'games' | 'turn'>,
  name: string,
): Promise<number> {
  const { opening, listsMoves, entrySchema } = pool.games.current(name);
  if (opening !== undefined) return opening;
  // A game with entries cannot be tried out here, and its entries may be secret.
  if (!listsMoves || entrySchema) return 0;
  const turn = (seed: string, job: Pick<TurnJob, 'from' | 'move'>) =>
    pool.turn({ rules: pool.games.rulesOf(name), seed, viewers: [0, 1], ...job }, 0) as Promise<Turned>;
  const states = new Set<string>();
  try {
    for (const [index, seed] of SEEDS.entries()) {
      let now = await turn(seed, { from: [{}, {}] });
      if (states.add(now.position.state).size > 1) return 0;
      for (let made = 0; now.position.toMove !== null; made++) {
        if (now.sights[0]?.view !== now.sights[1]?.view) return 0;
        if (made === USUAL_LENGTH) break;
        const legal: unknown[] = JSON.parse(now.sights[now.position.toMove]?.moves as string);
        now = await turn(seed, { from: now.position, move: JSON.stringify(legal[index % legal.length]) });
      }
    }
  } catch (error) {
    if (error instanceof PlayFailed) return 0;
    throw error;
  }
  return USUAL_LENGTH;
}
