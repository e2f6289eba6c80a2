import { Refusal } from '../../lib/refusal.js';

export function decodePathPart(part: string): string {
  return decodePercent(part, 'path');
}

/** Not `URLSearchParams`, which turns bytes that are not UTF-8 into U+FFFD. */
export function decodeQuery(query: string): [string, string][] {
  const decode = (text: string) => decodePercent(text.replaceAll('+', ' '), 'query');
  return query
    .split('&')
    .filter(Boolean)
    .map((pair) => {
      const [key = '', ...value] = pair.split('=');
      return [decode(key), decode(value.join('='))];
    });
}

function decodePercent(text: string, place: 'path' | 'query'): string {
  if (!text.includes('%')) return text;
  if (text.includes('%00')) throw new Refusal('nul_character', `The ${place} has an encoded NUL.`);
  try {
    return decodeURIComponent(text);
  } catch {
    throw new Refusal(
      'bad_path',
      `The ${place} is not percent-encoded UTF-8. Write ä as %C3%A4, and a % itself as %25.`,
    );
  }
}
