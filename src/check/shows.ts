// The assignment says what an answer shows, and leaves its shape open. So these search the text, be it JSON or not.
import type { CourseCard } from './cards.js';
import type { Heard } from './exchange.js';
import { mismatch, type Probe, quoteOf } from './probe.js';
import { Unfulfilled } from './verdicts.js';

// The course is taught in English and German. `"draw": false` tells of no draw, and `Wins: 2` of no win.
const DRAW =
  /(?:\b|_|is)(?:draw|tied?|unentschieden|remis)\b(?!"?\s*[:=]\s*(?:false|0))|\bno(?:body| ?one)? (?:wins|won|winner)|winner"?\s*[:=]\s*"?(?:null|none)/;
const WIN = /\b(?:wins(?!"?\s*[:=])|won|winner|beats|defeats|defeated|gewinnt|gewinner|gewonnen|sieger)\b/;
const ANY_RESULT = new RegExp(`(?<draw>${DRAW.source})|${WIN.source}`, 'g');

/** Single rounds can be draws too. So only a log's opening counts, and the last result that it names near its end. */
export function tellsOfDraw({ body }: Pick<Heard, 'body'>): boolean {
  const log = body.toLowerCase();
  const last = [...log.slice(-400).matchAll(ANY_RESULT)].at(-1);
  return last?.groups?.draw !== undefined || DRAW.test(log.slice(0, 80).split(/round|runde/)[0] ?? '');
}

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

export function hasIds({ body }: Heard): boolean {
  return /[\da-f]{8}(-[\da-f]{4}){3}-/i.test(body);
}

/** Of all the cards `among`, the answer must show the `wanted` ones and no others. */
export function expectCards(
  probe: Probe,
  reply: Heard,
  wanted: readonly CourseCard[],
  among: readonly CourseCard[],
): void {
  const shown = shownOf(reply, among);
  if (!hasIds(reply) && wanted.length > 0 && wanted.every(({ name }) => mentions(reply, name))) {
    probe.report.note(`GET ${reply.request.path} shows no ids, so only the names of its cards are checked.`);
    return;
  }
  const missing = wanted.filter((card) => !shown.includes(card));
  const extra = shown.filter((card) => !wanted.includes(card));
  const faults = [...listed('lacks', missing), ...listed('should not have', extra)];
  if (faults.length === 0) return;
  const expected =
    wanted.length === 0
      ? 'no cards'
      : `the player's ${wanted.length === 1 ? 'card' : `${wanted.length} cards`}`;
  throw new Unfulfilled(expected, `a list that ${faults.join(', and ')}: ${quoteOf(reply)}`, [
    [reply.request],
  ]).with({ reply });
}

function listed(word: string, [first, ...others]: CourseCard[]): string[] {
  if (!first) return [];
  return [`${word} ${first.name} ${first.id}${others.length > 0 ? ` and ${others.length} more` : ''}`];
}
