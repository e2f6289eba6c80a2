import { messageOf } from '../../lib/errors.js';
import type { Game, PluginId } from '../game.js';
import { withMoves } from '../moves/game.js';
import { checkedSides, type Roll, seededRoll } from '../random.js';
import { mapPair } from '../sides.js';
import { type SubmittedEntry, submittedSchema, whyUnstorable } from './entry.js';
import { compileSchema } from './json-schema.js';
import { isMeantForMoves, MOVE_MEMBERS, PLAY_MEMBERS } from './members.js';
import { outcomeOf } from './outcome.js';
import { checkShape } from './shapes.js';
import type { GamePlugin, PluginGame, PluginGameBase, PluginMoveGame } from './types.js';

type Judge = ReturnType<typeof compileSchema>;

/** Checks a plugin's games, and makes each one a game like the built-in ones. */
export function gamesOf(games: GamePlugin['games'], plugin: PluginId): Game[] {
  if (!Array.isArray(games) || games.length === 0 || !games.every((game) => game instanceof Object))
    throw new Error('its "games" must be a list of one or more objects');
  return games.map((game: PluginGame | PluginMoveGame, index): Game => {
    const owner = `${typeof game.name === 'string' ? `the game ${game.name}` : `game ${index + 1}`}'s`;
    const members = isMeantForMoves(game) ? MOVE_MEMBERS : PLAY_MEMBERS;
    checkShape(members, game, owner);
    function judgeOf(subject: 'Entry' | 'Move', schema: object | undefined): Judge | undefined {
      try {
        return schema && compileSchema(JSON.parse(JSON.stringify(schema)), subject);
      } catch (error) {
        throw new Error(
          `${owner} "${subject.toLowerCase()}" is not a valid JSON Schema: ${messageOf(error)}`,
        );
      }
    }
    const base = baseOf(game, plugin, Object.keys(members.shape), judgeOf('Entry', game.entry));
    if ('play' in game) return { ...base, play: playOf(game, plugin) };
    const hasComputer = Boolean((game.moves || game.computerMove) && (base.hasComputer || !game.entry));
    return withMoves({ ...base, hasComputer }, game, judgeOf('Move', game.move));
  });
}

function playOf(game: PluginGame, plugin: PluginId): Game<SubmittedEntry>['play'] {
  return (seats, seed) => {
    const entries = frozen(mapPair(seats, ({ Entry }) => Entry ?? null));
    const result = game.play({ entries, roll: checkedRoll(seed) });
    return outcomeOf(
      game,
      plugin,
      mapPair(seats, ({ Username }) => Username),
      entries,
      result,
    );
  };
}

function baseOf(
  game: PluginGameBase,
  plugin: PluginId,
  members: readonly string[],
  misfitOf: Judge | undefined,
): Omit<Game<SubmittedEntry>, 'play'> {
  const entrySchema: object | undefined = game.entry && JSON.parse(JSON.stringify(game.entry));

  function refusalOf({ Entry }: SubmittedEntry): string | undefined {
    if (!misfitOf) return Entry === null ? undefined : `${game.name} takes no Entry.`;
    const refusal = misfitOf(Entry) ?? game.check?.(frozen(Entry)) ?? undefined;
    if (refusal === undefined || (typeof refusal === 'string' && refusal !== '')) return refusal;
    throw new Error(`check() of ${game.name} must return a sentence or nothing`);
  }

  return {
    name: game.name,
    description: game.description,
    // The plugin has its own version. This one covers our part: the dice, the checksum and what counts as a result.
    rulesVersion: 1,
    hasComputer: game.computerEntry !== undefined,
    plugin,
    entrySchema,
    rankBy: game.rankBy,
    seatSchema: submittedSchema,
    refusalOf,
    warnings() {
      const unused = Object.keys(game).filter((key) => !members.includes(key));
      const [example] = (entrySchema as { examples?: unknown[] } | undefined)?.examples ?? [];
      const refusal = example === undefined ? undefined : refusalOf({ Entry: example });
      return [
        ...unused.map((key) => `"${key}" is none of ${members.join(', ')}.`),
        ...(refusal ? [`The schema's example is refused: ${refusal}`] : []),
      ];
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

/** An entry is used for many battles, so none may change it. */
function frozen<T>(value: T): T {
  if (Object.isFrozen(value)) return value;
  for (const part of Object.values(value as object)) frozen(part);
  return Object.freeze(value);
}
