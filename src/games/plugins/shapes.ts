import { z } from 'zod';

// Plugins are plain JavaScript, so their types are checked as they load.
export const textLike = (pattern: RegExp, error: string) => z.string({ error }).regex(pattern, error);
export const label = textLike(/^[!-~]{1,100}$/, 'must be 1 to 100 ASCII characters with no space');
export const oneLine = textLike(/^[^\p{Cc}\p{Cs}]{1,2000}$/u, 'must be one line of 1 to 2,000 characters');
export const aFunction = z.custom((value) => typeof value === 'function', 'must be a function');

/** Throws a phrase such as `its "version" must be …`, where `owner` is `its`. */
export function checkShape(schema: z.ZodType, value: unknown, owner: string): void {
  const issue = schema.safeParse(value).error?.issues[0];
  if (issue) throw new Error(`${owner} "${issue.path.join('.')}" ${issue.message}`);
}
