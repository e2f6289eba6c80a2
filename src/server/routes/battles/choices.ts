import { z } from 'zod';
import { comparable } from '../../../api/input/echo.js';
import * as field from '../../../api/input/fields.js';
import { MAX_WAIT_SECONDS } from '../../../api/settings.js';
import { entryChoices } from '../../../economy/routes/cards.js';
import type { GameList } from '../../../games/game-list.js';
import { Refusal } from '../../../lib/refusal.js';

/** What a request for a battle may say, in its query or in its body. No choice has a default, so that a clash shows. */
export function choiceSchemas(games: GameList, defaultGame: string) {
  const shape = {
    game: field.oneOf(games.names).optional().describe(`Without it, ${defaultGame}.`),
    opponent: field.anyUsername
      .optional()
      .describe("A friend's name. Pairs only with that friend's request that names you."),
    pool: field.id
      .optional()
      .describe('A region, a mode or a room code. Pairs only with a request that names the same pool.'),
    ...entryChoices,
    wait: field.numberFrom(0, MAX_WAIT_SECONDS).optional().describe('Seconds. 0 pairs now or refuses.'),
    format: field.format.describe(
      'The log or the board as text, or else JSON. Without it, `Accept` decides.',
    ),
    rated: field.yesOrNo
      .optional()
      .describe('False asks for a friendly battle, and pairs only with a request that does so too.'),
    computer: field
      .oneOf(['now', 'fallback'])
      .optional()
      .describe('Practice against the computer: at once, or if no rival comes within `wait`.'),
    ladder: field.id
      .optional()
      .describe("With `computer=now`: practice against `opponent`'s entry on this ladder, or a neighbour's."),
  };
  const nullable = Object.entries(shape).map(([key, schema]) => [key, schema.nullable()]);
  return {
    query: z.object(shape),
    body: z.object({
      ...(Object.fromEntries(nullable) as {
        [Key in keyof typeof shape]: z.ZodNullable<(typeof shape)[Key]>;
      }),
      Entry: field.entry.optional(),
    }),
  };
}

type Query = z.output<ReturnType<typeof choiceSchemas>['query']>;
type Body = z.output<ReturnType<typeof choiceSchemas>['body']>;

export type Choices = Query & { game: string; Entry?: unknown };

export function choicesOf(query: Query, body: Body, defaultGame: string): Choices {
  const merged: Record<string, unknown> = { game: defaultGame, ...query };
  for (const [key, value] of Object.entries(body)) {
    if (value === null && key !== 'Entry') continue;
    if (key in query && comparable(merged[key]) !== comparable(value))
      throw new Refusal('invalid_field', `The body's ${key} is not the query's. Give it once.`);
    merged[key] = value;
  }
  const choices = merged as Choices;
  refuseClashes(choices);
  return choices;
}

/** All that must be the same when an `Idempotency-Key` comes again. Stored keys rest on this list's form. */
export function meaningOf(choices: Choices): unknown[] {
  const { game, opponent, pool, boost, rated, computer, ladder, Entry } = choices;
  const isRated = rated ?? computer !== 'now';
  return [
    'battle',
    game,
    comparable(opponent),
    comparable(boost),
    isRated,
    computer,
    Entry,
    ...(ladder ? [comparable(ladder)] : []),
    ...(pool ? ['pool', comparable(pool)] : []),
  ];
}

function refuseClashes({ opponent, pool, rated, computer, ladder }: Choices): void {
  const clash = (detail: string) => new Refusal('invalid_parameter', detail);
  if (ladder !== undefined && computer !== 'now')
    throw clash('ladder is for practice, so it needs computer=now.');
  if (computer === 'now') {
    if (opponent !== undefined && ladder === undefined)
      throw clash('computer=now plays no opponent. Did you mean computer=fallback?');
    if (rated) throw clash('A battle against the computer is never rated.');
    if (pool !== undefined) throw clash('computer=now waits in no pool. Did you mean computer=fallback?');
  }
  // A challenge does not tell the friend of a pool, so they could not accept it.
  if (pool !== undefined && opponent !== undefined)
    throw clash('A challenge to a friend waits in no pool. Give either pool or opponent.');
}
