import type { StandingKey } from '../db/queries/standings.js';

/** A value for each player in each game. Joining the two into one key would cost a string at every use. */
export class StandingMap<T> {
  readonly #games = new Map<string, Map<number, T>>();

  get({ player, game }: StandingKey): T | undefined {
    return this.#games.get(game)?.get(player);
  }

  set({ player, game }: StandingKey, value: T): this {
    if (!this.#games.get(game)?.set(player, value)) this.#games.set(game, new Map([[player, value]]));
    return this;
  }

  values(): T[] {
    return ([] as T[]).concat(...Array.from(this.#games.values(), (players) => [...players.values()]));
  }
}
