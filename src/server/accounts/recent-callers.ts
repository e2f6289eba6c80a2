import { LRUCache } from 'lru-cache';
import type { Caller } from '../../db/callers.js';
import type { Standing } from '../../games/ratings.js';
import { awakeMs } from '../../lib/awake-clock.js';

const MAX_CALLERS = 10_000;
/** Long enough for a bot's next request. The older a memory, the likelier that a battle is played in vain. */
const RECALLED_MS = 500;

/**
 * Who was behind the tokens that have just had a battle, by what each token is stored under. It is only a guess:
 * the commit of the next battle checks it.
 */
export class RecentCallers {
  readonly #byToken = new LRUCache<string, { caller: Caller; untilMs: number }>({ max: MAX_CALLERS });

  noteRequest(caller: Caller): void {
    const copy = { ...caller, inGame: caller.inGame && { ...caller.inGame }, isRecalled: true };
    this.#byToken.set(caller.key, { caller: copy, untilMs: 0 });
  }

  /** Without the standing that the battle left, there is nothing to go on. */
  noteBattle(key: string, game: string, standing: Standing | undefined): void {
    const noted = this.#byToken.peek(key);
    const inGame = noted?.caller.inGame;
    if (!noted || !standing || inGame?.game !== game) return void this.forget(key);
    inGame.standing = standing;
    noted.untilMs = awakeMs() + RECALLED_MS;
  }

  forget(key: string): void {
    this.#byToken.delete(key);
  }

  recall(key: string): Caller | undefined {
    const noted = this.#byToken.get(key);
    return noted && noted.untilMs > awakeMs() ? noted.caller : undefined;
  }
}
