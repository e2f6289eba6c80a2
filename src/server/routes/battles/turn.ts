import { z } from 'zod';
import { VARIES } from '../../../api/accept.js';
import type { App } from '../../../api/app.js';
import { Reply, TYPE_OF_FORMAT } from '../../../api/route.js';
import {
  clocksNow,
  isServersTurn,
  type Situation,
  seatOf,
  toMoveIn,
} from '../../../battles/moves/situation.js';
import type { Format } from '../../../battles/report.js';
import type { Side } from '../../../games/game.js';
import { boardSchema, pictureText } from '../../../games/moves/board.js';
import { endingText } from '../../../games/moves/replay.js';
import { REASONS, type Sight } from '../../../games/moves/types.js';
import { mapPair } from '../../../games/sides.js';
import { PlayFailed } from '../../../lib/errors.js';
import { printableLine } from '../../../lib/printable.js';
import { Refusal } from '../../../lib/refusal.js';

/** One Turn can have over half a megabyte. */
const TURNS_AT_ONCE = 16;
export const MAX_LIST_CHARACTERS = 4_000_000;

const seat = z.literal([0, 1]).nullable();

export const turnSchema = z
  .object({
    Battle: z.string(),
    Game: z.string(),
    Players: z.tuple([z.string(), z.string()]).describe('By seat.'),
    Seat: seat.describe('Yours, or null for a spectator.'),
    Number: z.int().describe('That of the next move, from 1.'),
    ToMove: seat.describe('Null after the end.'),
    Clocks: z
      .tuple([z.number(), z.number()])
      .nullable()
      .describe('Seconds left, by seat. Null for a past move, and between two bots.'),
    ClockRuns: z.boolean().describe("False after the end, and while it is the computer's or a bot's move."),
    Result: z.object({ Winner: z.string().nullable(), Reason: z.enum(REASONS) }).nullable(),
    View: z.unknown().describe('All that your seat may know.'),
    Moves: z
      .array(z.unknown())
      .nullable()
      .describe('The legal moves, if it is your turn and the game lists them.'),
    Board: boardSchema.nullable(),
  })
  .meta({ id: 'Turn' });

/** Who a Turn is for, and how they want it. */
export interface Viewer {
  player: number | undefined;
  format: Format;
}

/** The Turn as JSON or as lines of text. Nothing but a sight goes into it, so it holds no secret. */
export async function turnText(
  { situations }: App,
  situation: Situation,
  { player, format }: Viewer,
): Promise<string> {
  const own = seatOf(situation, player);
  const sight = await situations.sightOf(situation, own);
  const seen = situation.ending ? { ...sight, moves: 'null' } : sight;
  return format === 'json' ? asJson(situation, own, seen) : asLines(situation, own, seen);
}

export async function turnReply(
  app: App,
  situation: Situation,
  viewer: Viewer,
  status?: 201,
): Promise<Reply> {
  const headers = status ? { Location: `/battles/${situation.battle.id}/turn`, ...VARIES } : VARIES;
  const text = await turnText(app, situation, viewer);
  const body = viewer.format === 'json' ? `${text}\n` : text;
  return new Reply(TYPE_OF_FORMAT[viewer.format], body, headers, status);
}

export function refuseEarlierTurns(): never {
  throw new Refusal('battle_running', 'Earlier turns are shown once the battle has ended.');
}

/**
 * The Turns of those battles that are wanted. A battle that this server cannot show is left out, so that it does not hide
 * the others. If the list grows too long, it stops after the battle `endsEarlyAt`.
 */
export async function turnsOf(
  app: App,
  ids: readonly string[],
  viewer: Viewer,
  isWanted: (situation: Situation) => boolean,
): Promise<{ texts: string[]; endsEarlyAt?: string | undefined }> {
  async function textsOf(id: string): Promise<string[]> {
    try {
      const situation = await app.situations.read(id);
      return situation && isWanted(situation) ? [await turnText(app, situation, viewer)] : [];
    } catch (error) {
      if (error instanceof PlayFailed || error instanceof Refusal) return [];
      throw error;
    }
  }
  const texts: string[] = [];
  let characters = 0;
  for (let first = 0; first < ids.length; first += TURNS_AT_ONCE) {
    const found = await Promise.all(ids.slice(first, first + TURNS_AT_ONCE).map(textsOf));
    for (const [index, own] of found.entries()) {
      if (characters > MAX_LIST_CHARACTERS) return { texts, endsEarlyAt: ids[first + index - 1] };
      texts.push(...own);
      characters += own[0]?.length ?? 0;
    }
  }
  return { texts };
}

export function turnsReply(texts: readonly string[], format: Format, headers: object = {}): Reply {
  const body =
    format === 'json' ? `[${texts}]\n` : texts.join('\n') || 'It is not your move in any battle.\n';
  return new Reply(TYPE_OF_FORMAT[format], body, { ...headers, ...VARIES });
}

function asJson(situation: Situation, own: Side | null, { view, moves, board }: Sight): string {
  const { battle, position, ending } = situation;
  const clocks = clocksNow(situation);
  const head: Omit<z.output<typeof turnSchema>, 'View' | 'Moves' | 'Board'> = {
    Battle: battle.id,
    Game: battle.game,
    Players: mapPair(battle.players, ({ name }) => name),
    Seat: own,
    Number: position.number,
    ToMove: toMoveIn(situation),
    Clocks: clocks && mapPair(clocks, (ms) => Math.round(ms) / 1000),
    ClockRuns: clocks !== null && !ending && !isServersTurn(situation),
    Result: ending && {
      Winner: ending.winner === null ? null : battle.players[ending.winner].name,
      Reason: ending.reason,
    },
  };
  return `${JSON.stringify(head).slice(0, -1)},"View":${view},"Moves":${moves},"Board":${board}}`;
}

function asLines(situation: Situation, own: Side | null, sight: Sight): string {
  const { battle, position, ending } = situation;
  const names = mapPair(battle.players, ({ name }) => name);
  const clocks = clocksNow(situation);
  const seats = mapPair(
    names,
    (name, side) => `${name}${clocks ? ` (${Math.ceil(clocks[side] / 1000)} s)` : ''}`,
  );
  const legal = sight.moves === 'null' ? '' : `, one of ${printableLine(sight.moves)}`;
  const next = `Move ${position.number} is ${position.toMove === own ? `yours${legal}` : `${names[position.toMove as Side]}'s`}.`;
  return `${battle.game}: ${seats[0]} vs ${seats[1]}\nBattle id: ${battle.id}\n\n${pictureText(sight)}\n${ending ? endingText(names, ending) : next}\n`;
}
