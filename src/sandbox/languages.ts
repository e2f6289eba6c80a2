import { hash } from 'node:crypto';
import { extname } from 'node:path';
import { excerpt, Refusal } from '../lib/refusal.js';
import { decodeText } from '../lib/text.js';
import { KIB, MIB } from './limits.js';

export const LANGUAGE_NAMES = ['javascript', 'python', 'wasm'] as const;
export type Language = (typeof LANGUAGE_NAMES)[number];

export const LANGUAGES: Record<Language, { endings: string[]; maxBytes: number; isText: boolean }> = {
  javascript: { endings: ['.js', '.mjs'], maxBytes: 256 * KIB, isText: true },
  python: { endings: ['.py'], maxBytes: 256 * KIB, isText: true },
  wasm: { endings: ['.wasm'], maxBytes: 4 * MIB, isText: false },
};

/** A bot's file. A text is in UTF-8. */
export interface Source {
  language: Language;
  bytes: Uint8Array;
  /** The SHA-256 of the bytes, in hex. */
  hash: string;
}

/** Nothing is guessed from a file's contents, so its name has to tell. */
export function languageOfFile(name: string): Language {
  const ending = extname(name).toLowerCase();
  const language = LANGUAGE_NAMES.find((known) => LANGUAGES[known].endings.includes(ending));
  if (language) return language;
  throw new Refusal(
    'invalid_bot',
    `The name of a bot's file must end in .js, .mjs, .py or .wasm, and ${excerpt(name)} does not. Compile other languages to .wasm first.`,
  );
}

/** A text may come in any encoding that has a byte order mark, or in `charset`. */
export function sourceOf(language: Language, file: Uint8Array, name = 'The file', charset?: string): Source {
  const { isText, maxBytes } = LANGUAGES[language];
  const bytes = isText && file.length <= 2 * maxBytes ? Buffer.from(decodeText(file, name, charset)) : file;
  if (bytes.length > maxBytes)
    throw new Refusal('invalid_bot', `A bot in ${language} may have ${maxBytes / KIB} KiB at most.`);
  if (isText && bytes.includes(0))
    throw new Refusal('nul_character', 'The file has a NUL, so it is no text in UTF-8. Save it as that.');
  return { language, bytes, hash: hash('sha256', bytes) };
}
