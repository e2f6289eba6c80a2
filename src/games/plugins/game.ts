import { z } from 'zod';
import { messageOf } from '../../lib/errors.js';
import type { Game, PluginId } from '../game.js';
import { type Roll, seededRoll } from '../random.js';
import { mapPair } from '../sides.js';
import { type SubmittedEntry, submittedSchema, whyUnstorable } from './entry.js';
import { compileEntrySchema } from './entry-schema.js';
import { outcomeOf } from './outcome.js';
import { aFunction, checkShape, oneLine, textLike } from './shapes.js';
import type { PluginGame } from './types.js';

const MAX_SIDES = 2 ** 32;

const gameSchema = z.object({
  name: textLike(
    /^[a-z][a-z\d_-]{0,31}$/,
    'must be 1 to 32 lower-case letters, digits, _ or -, and start with a letter',
  ),
  description: oneLine,
  entry: z.record(z.string(), z.unknown(), 'must be a JSON Schema, as an object').optional(),
  check: aFunction.optional(),
  computerEntry: aFunction.optional(),
  play: aFunction,
  log: aFunction.optional(),
  rankBy: z.enum(['points', 'score'], 'must be points or score').optional(),
});

/** Checks a plugin's games, and makes each one a game like the built-in ones. */
export function gamesOf(games: readonly PluginGame[], plugin: PluginId): Game[] {
  if (!Array.isArray(games) || games.length === 0 || !games.every((game) => game instanceof Object))
    throw new Error('its "games" must be a list of one or more objects');
  return games.map((game, index) => {
    const owner = `${typeof game.name === 'string' ? `the game ${game.name}` : `game ${index + 1}`}'s`;
    checkShape(gameSchema, game, owner);
    try {
      return adopt(game, plugin);
    } catch (error) {
      throw new Error(`${owner} "entry" is not a valid JSON Schema: ${messageOf(error)}`);
    }
  });
}

function adopt(game: PluginGame, plugin: PluginId): Game<SubmittedEntry> {
  const entrySchema: object | undefined = game.entry && JSON.parse(JSON.stringify(game.entry));
  const misfitOf = entrySchema && compileEntrySchema(entrySchema);

  function refusalOf({ Entry }: SubmittedEntry): string | undefined {
    if (!misfitOf) return Entry === null ? undefined : `${game.name} takes no Entry.`;
    const refusal = misfitOf(Entry) ?? game.check?.(frozen(Entry)) ?? undefined;
    if (refusal === undefined || (typeof refusal === 'string' && refusal !== '')) return refusal;
    throw new Error(`check() of ${game.name} must return a sentence or nothing`);
  }

  return {
    name: game.name,
    description: game.description,
    // Of all that we add: the dice, the checksum and what counts as a result.
    rulesVersion: 1,
    hasComputer: game.computerEntry !== undefined,
    plugin,
    entrySchema,
    rankBy: game.rankBy,
    seatSchema: submittedSchema,
    roundSchema: z.looseObject({}),
    refusalOf,
    warnings() {
      const unused = Object.keys(game).filter((key) => !(key in gameSchema.shape));
      const [example] = (entrySchema as { examples?: unknown[] } | undefined)?.examples ?? [];
      const refusal = example === undefined ? undefined : refusalOf({ Entry: example });
      return [
        ...unused.map((key) => `"${key}" is none of ${Object.keys(gameSchema.shape).join(', ')}.`),
        ...(refusal ? [`The schema's example is refused: ${refusal}`] : []),
      ];
    },
    play(seats, seed) {
      const entries = frozen(mapPair(seats, ({ Entry }) => Entry ?? null));
      const result = game.play({ entries, roll: checkedRoll(seed) });
      return outcomeOf(
        game,
        plugin,
        mapPair(seats, ({ Username }) => Username),
        entries,
        result,
      );
    },
    computerEntry({ Entry }, roll) {
      const chosen =
        game.computerEntry?.({ roll: (sides) => roll(checkedSides(sides)), rival: frozen(Entry) }) ?? null;
      const entry = { Entry: JSON.parse(JSON.stringify(chosen)) };
      const refusal = whyUnstorable(chosen) ?? refusalOf(entry);
      if (refusal) throw new Error(`computerEntry() of ${game.name} gave an unfit entry: ${refusal}`);
      return entry;
    },
  };
}

/** Many games never roll, and setting the dice up can cost more than their whole battle. */
function checkedRoll(seed: string): Roll {
  let roll: Roll | undefined;
  return (sides) => {
    roll ??= seededRoll(seed);
    return roll(checkedSides(sides));
  };
}

function checkedSides(sides: number): number {
  if (Number.isInteger(sides) && sides >= 1 && sides <= MAX_SIDES) return sides;
  throw new RangeError(`roll() takes a whole number from 1 to ${MAX_SIDES}, not ${sides}`);
}

/** An entry is used for many battles, so none may change it. */
function frozen<T>(value: T): T {
  if (Object.isFrozen(value)) return value;
  for (const part of Object.values(value as object)) frozen(part);
  return Object.freeze(value);
}
