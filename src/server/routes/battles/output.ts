import { z } from 'zod';
import * as field from '../../../api/input/fields.js';
import { accountNamed } from '../../../api/lookups.js';
import { type Call, Reply, route, stopIfHungUp } from '../../../api/route.js';
import { courseOf } from '../../../battles/play.js';
import type { Battle } from '../../../db/queries/battles.js';
import { findBot } from '../../../db/queries/bots.js';
import type { Side } from '../../../games/game.js';
import { rulesOf } from '../../../games/game-list.js';
import { mapPair, opposite } from '../../../games/sides.js';
import { PlayFailed } from '../../../lib/errors.js';
import { Refusal } from '../../../lib/refusal.js';
import type { Source } from '../../../sandbox/languages.js';
import { DEFAULT_BOT_CLOCK } from '../../../sandbox/limits.js';
import { TooSlow } from '../../../workers/bots/last-resort.js';
import { watchedBattleOf } from './watching.js';

const outputSchema = z.array(
  z.object({
    Number: z.int().describe("That of the move, among all the battle's, from 1."),
    Text: z.string().describe('What the bot printed. At its first move, also what it printed as it loaded.'),
    Seconds: z.number().describe('What it used of its clock.'),
    Fault: z.string().optional().describe('Why it forfeited here.'),
  }),
);

export const outputRoute = route({
  method: 'GET',
  path: '/battles/{id}/output',
  name: 'getBotOutput',
  summary: 'What your bot printed at each of its moves in a finished battle',
  access: 'player',
  query: z.object({ player: field.anyUsername.optional().describe("For the admin: another player's.") }),
  parks: true,
  answer: outputSchema,
  errors: ['not_your_battle', 'battle_running', 'output_unavailable', 'unknown_player', 'not_your_account'],
  async handle(call) {
    const { app, query } = call;
    const player = await accountNamed(call, query.player);
    const battle = await watchedBattleOf(call);
    // If a player has tried a bot against their own entry, both seats are theirs, and the tried bot is the one they want.
    const first = battle.practiceSeat === 0 ? 1 : 0;
    const seat = [first as Side, opposite(first)].find(
      (side) => battle.players[side].id === player.id && botIn(battle, side),
    );
    if (seat === undefined)
      throw new Refusal('not_your_battle', `No bot of ${player.username} played in battle ${battle.id}.`);
    if (battle.reason === 'running') throw new Refusal('battle_running', 'This battle has not ended.');
    if (!app.pool.canPlay(battle))
      throw unavailable('Its game is not loaded in the version that it was played with.');
    const source = await findBot(app.db, player.id, botIn(battle, seat) as string);
    if (!source) throw unavailable('Its source is no longer kept.');
    return async () => Reply.json(await runAgain(call, battle, seat, source));
  },
});

const botIn = ({ players }: Battle, seat: Side) => (players[seat].entry as { Bot?: string }).Bot;

/** Nothing that a bot prints is stored, since it prints the same whenever it is run. */
async function runAgain(
  call: Call,
  battle: Battle,
  seat: Side,
  source: Source,
): Promise<z.output<typeof outputSchema>> {
  const { pool, history } = call.app;
  // Release 2.0.0 stored no terms.
  const { clock = DEFAULT_BOT_CLOCK, opening = 0, isReturn } = battle.botTerms ?? {};
  const terms = {
    rules: rulesOf(battle),
    seed: battle.seed,
    entries: mapPair(battle.players, ({ entry }) => ({ ...entry })),
    botClock: clock,
    hasForfeited: battle.reason === 'forfeit' && battle.winner === opposite(seat),
  };
  let moves: readonly string[] = [];
  async function readJob() {
    moves = await history.withMoves(battle, 'record', (whole) => courseOf(whole)?.moves ?? []);
    return { ...terms, seat, opening, isReturn, moves };
  }
  const notes = await pool
    .keepingSecrets(pool.bots.follow(call.caller.id, source, readJob, () => stopIfHungUp(call)))
    .catch((error: unknown) => {
      if (error instanceof TooSlow) throw unavailable(error.message);
      throw error instanceof PlayFailed
        ? unavailable("The game failed, and the server's log says why.")
        : error;
    });
  const strayed = notes.find(({ number, move }) => number <= moves.length && move !== moves[number - 1]);
  // A bot that fails as it loads forfeits only after the opening.
  if (strayed && !(strayed.fault && terms.hasForfeited && moves.length <= opening + 1 && notes.length === 1))
    throw unavailable(`It now does something else at move ${strayed.number}.`);
  // A bot also forfeits when its owner leaves, and was then never asked for that move.
  return notes
    .filter(({ number, fault }) => fault || number <= moves.length)
    .map(({ number, text, seconds, fault }) => ({
      Number: number,
      Text: text,
      Seconds: seconds,
      Fault: fault,
    }));
}

function unavailable(why: string): Refusal {
  return new Refusal('output_unavailable', `The bot cannot be run through this battle again. ${why}`);
}
