// Between the form's fields and the API's settings. Each field is named as its key is.
import { LANGUAGES } from '../../lib/languages.js';
import { Problem } from '../../lib/problems.js';
import type { Body, Tournament } from '../../lib/types.js';
import { counted } from '../../lib/words.js';
import type { Fields } from '../../parts/actions.js';

export type Settings = Omit<Body<'POST /tournaments'>, 'Id' | 'Game'>;

/** As a field of the type `datetime-local` holds it. */
export function localTime(time: string | null | undefined): string | undefined {
  if (!time) return undefined;
  const date = new Date(time);
  return new Date(date.getTime() - date.getTimezoneOffset() * 60_000).toISOString().slice(0, 16);
}

/** A field that is empty, or not shown, gets its default. */
export function settingsIn(fields: Fields, now: Tournament | undefined): Settings {
  const number = (name: string) => (fields[name] === undefined ? null : Number(fields[name]));
  const clock = (name: string) =>
    fields[`${name}.Seconds`]
      ? { Seconds: number(`${name}.Seconds`), Increment: number(`${name}.Increment`) ?? 0 }
      : null;
  // The field has no seconds, so a time that was not touched is sent as it is stored.
  const time = (name: 'ClosesAt' | 'StartsAt', given = fields[name]) =>
    !given ? null : given === localTime(now?.[name]) ? now?.[name] : new Date(given).toISOString();
  const hasBots = fields['BotClock.Seconds'] !== undefined;
  return {
    Name: fields.Name,
    Format: fields.Format,
    Battles: number('Battles'),
    Rounds: number('Rounds'),
    RankBy: fields.RankBy ?? null,
    ClosesAt: time('ClosesAt'),
    StartsAt: time('StartsAt'),
    RoundSeconds: number('RoundSeconds'),
    Ladder: fields.Ladder !== undefined,
    Bots: fields.Bots ?? null,
    Clock: clock('Clock'),
    BotClock: clock('BotClock'),
    Opening: number('Opening'),
    Languages: hasBots ? Object.keys(LANGUAGES).filter((language) => fields[language]) : null,
    ReferenceBattles: number('ReferenceBattles'),
    From: fields.From ?? null,
    Top: number('Top'),
  } as Settings;
}

export function refuseNoLanguage({ Languages }: Settings): void {
  if (Languages?.length === 0) throw new Problem('Choose at least one language.', 'javascript');
}

/** What saving would do that cannot be undone. */
export function lossesBy(
  next: Settings,
  now: Tournament | undefined,
  source: Tournament | undefined,
): string[] {
  const differs = (key: 'Battles' | 'Opening' | 'BotClock') =>
    JSON.stringify(next[key]) !== JSON.stringify(now?.[key]);
  const hasLadder = now?.Ladder && now.Players > 0;
  const takesNow = source?.Stage === 'over' && next.From !== now?.From;
  return [
    hasLadder && !next.Ladder && "The ladder's table and its matches will be deleted. The entries stay.",
    hasLadder &&
      next.Ladder &&
      (differs('Battles') || differs('Opening') || differs('BotClock')) &&
      `The ladder's table will be emptied, and its ${counted(now.Players, 'entry', 'entries')} played anew.`,
    hasLadder &&
      next.Ladder &&
      now.References.length > 0 &&
      next.ReferenceBattles !== now.ReferenceBattles &&
      'All battles against the references will be played anew.',
    takesNow && `The entries of ${source.Name} will be taken at once, and that choice is then fixed.`,
    next.Top &&
      next.Top !== now?.Top &&
      now?.Players &&
      `Whoever has entered and is not among the best ${next.Top} will be dropped.`,
  ].filter((loss) => typeof loss === 'string');
}
