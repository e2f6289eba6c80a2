import type { Access, Call } from '../../../api/route.js';
import { unknownBattle } from '../../../battles/moves/referee.js';
import { seatOf } from '../../../battles/moves/situation.js';
import type { Battle } from '../../../db/queries/battles.js';
import { Refusal } from '../../../lib/refusal.js';

export const UUID = /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/;

/** The id that the path names. */
export function battleIdOf({ param }: Call<Access>): string {
  const id = param.toLowerCase();
  if (!UUID.test(id)) throw unknownBattle(param);
  return id;
}

/** A tournament's battles are open to all, and the others to their players and the admin. `--public` opens all but tries. */
export async function watchedBattleOf(call: Call<'anyone' | 'player'>, known?: Battle): Promise<Battle> {
  const { app, caller, param } = call;
  const id = param.toLowerCase();
  const battle = known ?? (UUID.test(id) ? await app.history.find(id) : undefined);
  const isOpen = (app.settings.public && !battle?.botTerms?.isTry) || battle?.place !== undefined;
  if (!caller && !isOpen) await app.tokens.callerOf(undefined);
  if (!battle) throw unknownBattle(param);
  if (
    isOpen ||
    caller?.isAdmin ||
    seatOf({ battle, serverSeat: battle.practiceSeat ?? null }, caller?.id) !== null
  )
    return battle;
  throw new Refusal('not_your_battle', `You did not play in battle ${id}.`);
}
