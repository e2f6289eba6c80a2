import type { BattleSummary, Card, Game, Tournament } from './types.js';

export const CARD_GAME = 'mtcg';

const TITLES = new Map([
  [CARD_GAME, 'Monster Trading Cards'],
  ['war', 'WAR'],
  ['connect4', 'Connect Four'],
]);

export const FORMATS: Record<Tournament['Format'], string> = {
  'round-robin': 'Round robin',
  swiss: 'Swiss',
  knockout: 'Knockout',
};

const DATE = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'short' });
const DECIMAL = new Intl.NumberFormat('en', { maximumFractionDigits: 3 });

export function capitalised(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

export function gameTitle(name: string): string {
  return TITLES.get(name) ?? capitalised(name);
}

/** A description without the title that it may begin with. */
export function aboutGame({ Name, Description }: Game): string {
  const lead = `${gameTitle(Name)}: `;
  return Description.startsWith(lead) ? capitalised(Description.slice(lead.length)) : Description;
}

export function when(time: string): string {
  return DATE.format(new Date(time));
}

export function decimal(number: number): string {
  return DECIMAL.format(number);
}

export function counted(count: number, noun: string, plural = `${noun}s`): string {
  return `${decimal(count)} ${count === 1 ? noun : plural}`;
}

export function signed(number: number): string {
  return `${number < 0 ? '−' : '+'}${Math.abs(number)}`;
}

/** A move or another piece of a game's JSON, as a person would write it. */
export function plainly(value: unknown): string {
  return typeof value === 'string' ? value : JSON.stringify(value);
}

/** Any JSON without its quotes and braces: `{"Bid":[1,2]}` is `Bid: 1, 2`. */
export function inWords(value: unknown): string {
  if (value === null || value === undefined) return '–';
  if (typeof value === 'boolean') return value ? 'yes' : 'no';
  if (typeof value !== 'object') return String(value);
  const nested = (part: unknown) => (part instanceof Object ? `(${inWords(part)})` : inWords(part));
  const parts = Array.isArray(value)
    ? value.map(nested)
    : Object.entries(value).map(([key, part]) => `${key}: ${nested(part)}`);
  return parts.join(', ') || 'none';
}

export function cardName({ Name }: Pick<Card, 'Name'>): string {
  return Name.replace(/(?<=\p{Ll})(?=\p{Lu})/gu, ' ');
}

/** The computer, or a ladder's entry that somebody practises against. */
export function isPracticeRival(name: string): boolean {
  return name === '(computer)' || name.startsWith('(entry of ');
}

export const REASONS: Record<NonNullable<BattleSummary['Reason']>, string> = {
  rules: '',
  resigned: 'by resignation',
  time: 'on time',
  forfeit: 'by forfeit',
  length: 'at the limit of moves',
  void: '',
};
