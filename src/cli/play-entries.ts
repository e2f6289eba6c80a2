import type { Game, Pair } from '../games/game.js';
import { whyUnstorable } from '../games/plugins/entry.js';
import { seededRoll } from '../games/random.js';
import { UserError } from '../lib/errors.js';
import { parseInput } from '../lib/json.js';
import { guarded } from '../workers/guards.js';

/** Checks the entries as they were typed. With one, the computer brings the second. */
export function entriesOf(game: Game, [first, second, ...more]: string[], seed: string): Pair<object> {
  if (more.length > 0)
    throw new UserError('play takes two entries at most. In a shell, put JSON in single quotes.');
  if (game.entrySchema === undefined && !game.parseEntry) {
    if (first !== undefined) throw new UserError(`${game.name} takes no entries.`);
    return [{ Entry: null }, { Entry: null }];
  }
  if (first === undefined || (second === undefined && !game.hasComputer))
    throw new UserError(`${game.name} takes two entries, one for each player.`);
  const own = readEntry(game, first, 'first');
  if (second !== undefined) return [own, readEntry(game, second, 'second')];
  const choose = () => ({ entry: game.computerEntry(own, seededRoll(seed)) });
  return [own, (game.plugin ? asOnServer(game, `with --seed ${seed}`, choose) : choose()).entry];
}

function readEntry(game: Game, text: string, which: string): object {
  if (game.parseEntry) return game.parseEntry(text, which);
  const entry = { Entry: parseTyped(text, `The ${which} entry`) };
  const unstorable = whyUnstorable(entry.Entry);
  const { refusal } = unstorable
    ? { refusal: `Entry ${unstorable}.` }
    : asOnServer(game, `checking the ${which} entry`, () => ({ refusal: game.refusalOf?.(entry) }));
  if (refusal) throw new UserError(`The ${which} entry is refused: ${refusal}`);
  return entry;
}

/** JSON, or else a bare word for a string. `subject` names it in an error. */
export function parseTyped(text: string, subject: string): unknown {
  const isBareWord = !/^\s*(["[{]|-?\d[\d.e+-]*\s*$|(true|false|null)\s*$)/i.test(text);
  return isBareWord ? text : parseInput(text, subject);
}

export function asOnServer<Result extends object>({ name }: Game, when: string, work: () => Result): Result {
  const result = guarded(work);
  if ('error' in result) throw new UserError(`${name} failed ${when}: ${result.error}`);
  return result;
}
