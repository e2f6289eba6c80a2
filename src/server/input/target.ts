import { Refusal } from '../../lib/refusal.js';
import { decodeText } from '../http/text.js';

const ESCAPED_BYTES = /(?:%[\da-f]{2})+/gi;
const ESCAPED_SURROGATE = /%ed%[ab][\da-f]%[89ab][\da-f]/i;
const STRAY_PERCENT = /%(?![\da-f]{2})/i;

export function decodePathPart(part: string): string {
  if (STRAY_PERCENT.test(part))
    throw new Refusal(
      'bad_path',
      'The path has a % without two hex digits after it. Write a % itself as %25.',
    );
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

/** Reads the bytes as a body's are read, since curl on Windows escapes those of its code page. */
function decodePercent(text: string, place: 'path' | 'query'): string {
  if (!text.includes('%')) return text;
  if (text.includes('%00')) throw new Refusal('nul_character', `The ${place} has an encoded NUL.`);
  if (ESCAPED_SURROGATE.test(text))
    throw new Refusal('lone_surrogate', `The ${place} has half a surrogate pair.`);
  return text.replace(ESCAPED_BYTES, (run) => decodeText(Buffer.from(run.replaceAll('%', ''), 'hex')));
}
