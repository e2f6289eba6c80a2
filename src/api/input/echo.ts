import { isDeepStrictEqual } from 'node:util';
import { z } from 'zod';
import { nameKey } from '../../db/queries/players.js';
import { Refusal } from '../../lib/refusal.js';

/** A key of a route's answer that a body may repeat but not change, so that a client can fetch, edit and send. */
export const echo = z.unknown().optional().describe('Only as the answer has it.');

/** Names and ids are compared without case. */
export const comparable = (value: unknown) => (typeof value === 'string' ? nameKey(value) : value);

/** Call it before the change is committed. `place` comes before a key's name in the refusal. */
export function refuseFalseEchoes({ shape }: z.ZodObject, body: object, truth: object, place = ''): void {
  for (const [key, given] of Object.entries(body)) {
    const real = (truth as Record<string, unknown>)[key];
    if (shape[key] !== echo || isDeepStrictEqual(comparable(given), comparable(real))) continue;
    throw new Refusal(
      'invalid_field',
      `${place}${key} is ${JSON.stringify(real)}, and cannot be set here. Send it as it is, or leave it out.`,
    );
  }
}
