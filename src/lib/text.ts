import { getBOMEncoding, normalizeEncoding, TextDecoder } from '@exodus/bytes/encoding.js';
import { Refusal } from './refusal.js';

/** Bytes as text: by their byte order mark, else by `charset`. A refusal calls them `subject`, of the media `type`. */
export function decodeText(
  bytes: Uint8Array,
  subject: string,
  charset = 'utf-8',
  type = 'text/plain',
): string {
  const encoding = getBOMEncoding(bytes) ?? normalizeEncoding(charset);
  if (!encoding || encoding === 'replacement')
    throw new Refusal('unsupported_charset', 'The charset in Content-Type is unknown here. Send UTF-8.');
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch {
    const format = type === 'text/csv' ? '"CSV UTF-8"' : 'UTF-8';
    throw new Refusal(
      'bad_text_encoding',
      `${subject} is not valid ${encoding.toUpperCase()}. Save it as ${format}, or name its encoding when you send it, as in "Content-Type: ${type}; charset=windows-1250".`,
    );
  }
}
