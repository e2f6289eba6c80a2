import { z } from 'zod';
import * as field from '../../../api/input/fields.js';
import { MAX_WAIT_SECONDS } from '../../../api/settings.js';
import { nameKey } from '../../../db/queries/players.js';
import { entryChoices } from '../../../economy/routes/cards.js';
import { DEFAULT_GAME } from '../../../games/built-in.js';
import type { GameList } from '../../../games/game-list.js';
import { Refusal } from '../../../lib/refusal.js';

/** What a request for a battle may say, in its query or in its body. None has a default, so that a clash shows. */
export function choiceSchemas(games: GameList) {
  const shape = {
    game: field.oneOf(games.names).optional().describe(`Without it, ${DEFAULT_GAME}.`),
    opponent: field.anyUsername
      .optional()
      .describe("A friend's name. Pairs only with that friend's request that names you."),
    ...entryChoices,
    wait: field.numberFrom(0, MAX_WAIT_SECONDS).optional().describe('Seconds. 0 pairs now or refuses.'),
    format: field.format.describe(
      'The log or the board as text, or else JSON. Without it, `Accept` decides.',
    ),
    rated: field.yesOrNo.optional().describe('With `opponent`, false asks for a friendly battle.'),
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

export function choicesOf(query: Query, body: Body): Choices {
  const merged: Record<string, unknown> = { game: DEFAULT_GAME, ...query };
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

/** All that must be the same when an `Idempotency-Key` comes again. */
export function meaningOf({ game, opponent, boost, rated, computer, ladder, Entry }: Choices): unknown[] {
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
  ];
}

function comparable(value: unknown): unknown {
  return typeof value === 'string' ? nameKey(value) : value;
}

function refuseClashes({ opponent, rated, computer, ladder }: Choices): void {
  const clash = (detail: string) => new Refusal('invalid_parameter', detail);
  if (ladder !== undefined && computer !== 'now')
    throw clash('ladder is for practice, so it needs computer=now.');
  if (computer === 'now') {
    if (opponent !== undefined && ladder === undefined)
      throw clash('computer=now plays no opponent. Did you mean computer=fallback?');
    if (rated) throw clash('A battle against the computer is never rated.');
  } else if (rated === false && opponent === undefined) {
    throw clash('rated=false asks a friend for a friendly battle, so it needs an opponent.');
  }
}
