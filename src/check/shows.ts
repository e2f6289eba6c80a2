// The assignment says what an answer shows, and leaves its shape open. So these search the text, be it JSON or not.
import type { CourseCard } from './cards.js';
import { type Heard, mismatch, type Probe, quoteOf } from './probe.js';
import { Unfulfilled } from './report.js';

export function mentions({ body }: Heard, text: string): boolean {
  return body.toLowerCase().includes(text.toLowerCase());
}

export function expectMentions(reply: Heard, texts: readonly string[]): void {
  const missing = [...new Set(texts)].filter((text) => !mentions(reply, text));
  if (missing.length > 0)
    throw mismatch(`an answer that shows ${missing.map((text) => `"${text}"`).join(', ')}`, reply);
}

/** Those of `cards` whose id is in the answer. */
export function shownOf(reply: Heard, cards: readonly CourseCard[]): CourseCard[] {
  return cards.filter(({ id }) => mentions(reply, id));
}

/** Of all the cards `among`, the answer must show the `wanted` ones and no others. */
export function expectCards(
  probe: Probe,
  reply: Heard,
  wanted: readonly CourseCard[],
  among: readonly CourseCard[],
): void {
  const shown = shownOf(reply, among);
  const hasIds = shown.length > 0 || /[\da-f]{8}(-[\da-f]{4}){3}-/i.test(reply.body);
  if (!hasIds && wanted.length > 0 && wanted.every(({ name }) => mentions(reply, name))) {
    probe.report.note(`GET ${reply.request.path} shows no ids, so only the names of its cards are checked.`);
    return;
  }
  const missing = wanted.filter((card) => !shown.includes(card));
  const extra = shown.filter((card) => !wanted.includes(card));
  const faults = [...listed('without', missing), ...listed('with', extra)];
  if (faults.length === 0) return;
  const expected =
    wanted.length === 0
      ? 'no cards'
      : `the player's ${wanted.length === 1 ? 'card' : `${wanted.length} cards`}`;
  throw new Unfulfilled(expected, `an answer ${faults.join(', and ')}: ${quoteOf(reply)}`, [[reply.request]]);
}

function listed(word: string, [first, ...others]: CourseCard[]): string[] {
  if (!first) return [];
  return [`${word} ${first.name} ${first.id}${others.length > 0 ? ` and ${others.length} more` : ''}`];
}
